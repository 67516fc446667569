"""Comparing, naming and clustering hands."""
