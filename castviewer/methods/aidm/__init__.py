"""Affine invariant clustering (Fitzgibbon and Zisserman, 2002)."""
