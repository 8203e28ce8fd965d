"""Weighted means by label. scipy's sparse matrices would do, but take longer to load than a film takes to group."""

import numpy as np


def pooled(values: np.ndarray, labels: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` labels, the weighted mean of its rows of `values`; 0 where it has none."""
    totals, sizes = np.bincount(labels, weights, count), np.bincount(labels, minlength=count)
    shares = (weights / totals[labels]).astype(np.float32)
    order, firsts = np.argsort(labels, kind="stable"), np.cumsum(sizes) - sizes
    means = np.zeros((count, *values.shape[1:]), np.float32)
    for size in np.unique(sizes[sizes > 0]):  # all the labels with as many rows, at once
        same_size = np.flatnonzero(sizes == size)
        rows = order[firsts[same_size, None] + np.arange(size)]
        means[same_size] = np.einsum("gr,gr...->g...", shares[rows], values[rows])
    return means
