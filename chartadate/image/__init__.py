"""The written area of a page, its lines, and the features of its script."""
