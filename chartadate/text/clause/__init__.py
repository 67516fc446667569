"""The dating clause: its numerals, its year, and hiding it from the experts."""
