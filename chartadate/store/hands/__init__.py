"""Palaeographers' work."""
