"""Open a film and browse its cast."""
