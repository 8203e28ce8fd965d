"""Array arithmetic over groups and pairs of rows."""

import numpy as np
from scipy.sparse import csc_array

_GATHERED = 1024


def compact(labels: np.ndarray) -> np.ndarray:
    """The same groups, numbered from 0."""
    return np.unique(labels, return_inverse=True)[1]


def set_free(labels: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """With each of the rows that are marked true in a group of its own."""
    return compact(np.where(rows, -1 - np.arange(len(labels)), labels))


def summed(values: np.ndarray, labels: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` labels, the weighted sum of its rows of `values`."""
    return csc_array((weights, labels, np.arange(len(labels) + 1)), (count, len(labels))) @ values


def pooled(values: np.ndarray, labels: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` labels, the weighted mean of its rows of `values`; 0 where it has none."""
    shares = weights / np.bincount(labels, weights, count)[labels]
    return summed(values, labels, shares.astype(np.float32), count)


def highest(values: np.ndarray, labels: np.ndarray, count: int, least: float = 0.0) -> np.ndarray:
    """For each of `count` labels, the highest of its values and `least`."""
    results = np.full(count, least)
    np.maximum.at(results, labels, values)
    return results


def paired_products(first: np.ndarray, second: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The dot product of `first[one]` and `second[other]`, row by row, gathering only a block at a time."""
    products = np.empty(len(one))
    for start in range(0, len(one), _GATHERED):
        rows = slice(start, start + _GATHERED)
        products[rows] = np.einsum("ij,ij->i", first[one[rows]], second[other[rows]])
    return products


class PairTable:
    """A number for each pair of rows: the sum of the values given for it, and so 0 for most."""

    def __init__(self, one: np.ndarray, other: np.ndarray, values: np.ndarray, count: int) -> None:
        """`count` is more than any of `other`."""
        self._count = count
        self._keys, places = np.unique(one * count + other, return_inverse=True)
        self.one, self.other = np.divmod(self._keys, count)
        self.values = np.bincount(places, values)

    def at(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        if not len(self._keys):
            return np.zeros(len(one))
        wanted = one * self._count + other
        places = np.minimum(np.searchsorted(self._keys, wanted), len(self._keys) - 1)
        return np.where(self._keys[places] == wanted, self.values[places], 0.0)
