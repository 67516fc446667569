"""Roles, credentials and rate limits."""
