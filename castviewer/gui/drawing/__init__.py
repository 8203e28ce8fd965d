"""Drawing and adjusting boxes in the player."""
