"""Finding people from photos."""
