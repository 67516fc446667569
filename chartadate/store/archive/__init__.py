"""Decisions, lists and the search index."""
