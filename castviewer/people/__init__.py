"""From tracks to people."""
