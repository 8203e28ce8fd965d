"""Affine invariant clustering and its two baselines, on a project's faces."""
