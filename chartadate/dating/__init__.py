"""Gaussian-process experts, their fusion, evaluation and explanation."""
