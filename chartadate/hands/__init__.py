"""Distances between scribal hands, their clusters, and letter-forms."""
