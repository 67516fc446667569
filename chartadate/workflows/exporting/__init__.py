"""Giving charters and results back as files."""
