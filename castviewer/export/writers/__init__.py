"""A module for each file format. `formats.FORMATS` names their functions."""
