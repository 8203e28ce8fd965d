"""Each vector's closest others, without a matrix of all pairs."""

from math import isqrt

import numpy as np

from castviewer.faces.embedder import unit
from castviewer.people.auto.arrays import pooled

_BLOCK = 512
_MOST_EXACT = 3000  # rows; beyond that, only the nearest cells are searched
_PROBES = 8  # cells searched for each row
_TRAINING_ROWS = 40  # for each cell
_TRAINING_ROUNDS = 4


def nearest(vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows: each with the `count` others that give the highest dot products.

    Among very many rows the search is approximate, but the same on every run.
    """
    count = min(count, len(vectors) - 1)
    best, products = np.full((len(vectors), count), -1), np.full((len(vectors), count), -np.inf, np.float32)
    for rows, columns in _searches(vectors) if count else ():
        new = vectors[rows] @ vectors[columns].T
        new[rows[:, None] == columns] = -np.inf
        places, products[rows] = _highest(np.hstack([products[rows], new]), count)
        kept = np.take_along_axis(best[rows], np.minimum(places, count - 1), axis=1)
        best[rows] = np.where(places < count, kept, columns[np.maximum(places - count, 0)])
    rows, ranks = np.nonzero(products > -np.inf)
    return rows, best[rows, ranks]


def _highest(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of each row's highest, in no order."""
    places = np.argpartition(values, -count, axis=1)[:, -count:]
    return places, np.take_along_axis(values, places, axis=1)


def _searches(vectors: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Rows, with the rows to compare them to: all, or an inverted file's nearest cells."""
    every = np.arange(len(vectors))
    if len(vectors) <= _MOST_EXACT:
        return [(rows, every) for rows in _blocks(every)]
    cells = isqrt(len(vectors))
    sample = vectors[:: max(len(vectors) // (cells * _TRAINING_ROWS), 1)]
    centres = sample[np.linspace(0, len(sample) - 1, cells, dtype=int)]
    for _ in range(_TRAINING_ROUNDS):  # spherical k-means
        centres = unit(pooled(sample, (sample @ centres.T).argmax(axis=1), np.ones(len(sample)), cells))
    homes = np.concatenate([(vectors[rows] @ centres.T).argmax(axis=1) for rows in _blocks(every)])
    probes = np.vstack([_highest(vectors[rows] @ centres.T, _PROBES)[0] for rows in _blocks(every)])
    return [
        (rows, np.flatnonzero(homes == cell))
        for cell in np.unique(homes)
        for rows in _blocks(np.flatnonzero(probes == cell) // _PROBES)
    ]


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, len(rows) // _BLOCK + 1)
