"""Gaussian-process regression on distances between charters."""
