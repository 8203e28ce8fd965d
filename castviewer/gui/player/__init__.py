"""Playing a film, with its boxes and sound."""
