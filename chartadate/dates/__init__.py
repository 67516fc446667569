"""Date ranges, their spellings, and distributions over years."""
