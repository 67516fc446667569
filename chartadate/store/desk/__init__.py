"""Volunteers' tasks, texts and guesses."""
