"""Routes, sign-in and browser components."""
