"""The collection folder: its SQL, images and models."""
