"""Array arithmetic over groups and pairs of rows."""

import numpy as np

_GATHERED = 1024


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


def paired_products(first: np.ndarray, second: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The dot product of `first[one]` and `second[other]`, row by row, gathering only a block at a time."""
    one, other = np.broadcast_arrays(one, other)
    products = np.empty(one.size, np.float32)
    for start in range(0, one.size, _GATHERED):
        rows = slice(start, start + _GATHERED)
        products[rows] = np.einsum("ij,ij->i", first[one.flat[rows]], second[other.flat[rows]])
    return products.reshape(one.shape)


def looked_up(keys: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The values of the wanted keys, or 0. `keys` are sorted."""
    if not len(keys):
        return np.zeros(wanted.shape)
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], 0.0)


def reduced(operation: np.ufunc, keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and `operation` over each one's values, which are not negative."""
    distinct, places = np.unique(keys, return_inverse=True)
    results = np.zeros(len(distinct))
    operation.at(results, places, values)
    return distinct, results
