"""Texts as words, spellings and n-grams."""
