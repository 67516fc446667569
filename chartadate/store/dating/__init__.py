"""Models and their estimates."""
