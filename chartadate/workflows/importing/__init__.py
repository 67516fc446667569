"""Bringing charters in."""
