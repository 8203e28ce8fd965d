"""The claims of Fitzgibbon and Zisserman (2002), measured."""
