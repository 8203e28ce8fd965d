"""The reel: selects joined into one film."""
