"""A project out to other tools, a file per format."""
