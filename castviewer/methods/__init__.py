"""The two papers as a library: arrays in, arrays out. docs/papers.md maps each equation to its function.

Public functions and classes have numpydoc. Modules whose names start with an underscore are private.
"""
