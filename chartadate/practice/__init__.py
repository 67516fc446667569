"""Generated charters, for practice and for timing. They say nothing of real accuracy."""
