"""Transcribing, guessing and reviewing."""
