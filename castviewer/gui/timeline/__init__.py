"""Who is on screen when, as a lane per person."""
