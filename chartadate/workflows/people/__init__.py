"""Accounts, signing in and who may join."""
