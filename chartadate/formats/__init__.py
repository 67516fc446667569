"""One file a format: bytes to plain records and back."""
