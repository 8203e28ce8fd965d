"""Makes the built-in network from heads that are drawn here, so that it has seen nobody's photograph."""
