"""The Shots workspace: search for shots, look through them, and leave with them."""
