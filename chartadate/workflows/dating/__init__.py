"""From stored charters to models and estimates."""
