"""The server around the pages: its guard, sessions and routes."""
