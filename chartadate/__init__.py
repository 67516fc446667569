"""A portal that dates medieval charters."""
