"""The two papers as a library: arrays in, arrays out."""
