"""The Cast workspace: people, player, timeline and gallery."""
