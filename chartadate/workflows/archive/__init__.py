"""Searching the collection and deciding on its dates."""
