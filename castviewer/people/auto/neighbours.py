"""Each vector's closest others, without a matrix of all pairs."""

import os
from concurrent.futures import ThreadPoolExecutor
from math import isqrt

import numpy as np

_BLOCK = 512
_MOST_EXACT = 8000  # rows; beyond that, an index is quicker than all the products
_PROBES = 8  # of the index's cells, searched for each row
_TRAINING_ROWS = 40  # for each cell
_TRAINING_ROUNDS = 4


def nearest(first: np.ndarray, second: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows: each row of `first` with the `count` other rows of `second` that give the highest products.

    Among very many rows the search is approximate, but the same on every run.
    """
    count = min(count, len(first) - 1)
    best = _exact(first, second, count) if len(first) <= _MOST_EXACT else _approximate(first, second, count)
    rows, ranks = np.nonzero(best >= 0)
    return rows, best[rows, ranks]


def _exact(first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    best = np.empty((len(first), count), int)
    for start in range(0, len(first), _BLOCK):
        products = first[start : start + _BLOCK] @ second.T
        rows = np.arange(len(products))
        products[rows, start + rows] = -np.inf
        for rank in range(count):  # quicker than a partition, for so few
            best[start + rows, rank] = products.argmax(axis=1)
            products[rows, best[start + rows, rank]] = -np.inf
    return best


def _approximate(first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    """-1 where the cells searched hold too few. Faiss gets one thread for each call, so no sum's order varies."""
    import faiss

    size, cells = second.shape[1], min(2 * isqrt(len(second)), len(second) // _TRAINING_ROWS)
    index = faiss.IndexIVFFlat(faiss.IndexFlatIP(size), size, cells, faiss.METRIC_INNER_PRODUCT)
    index.nprobe, index.cp.niter, index.cp.max_points_per_centroid = _PROBES, _TRAINING_ROUNDS, _TRAINING_ROWS

    def search(start: int) -> np.ndarray:
        found = index.search(first[start : start + _BLOCK], count + 1)[1]
        itself = found == np.arange(start, start + len(found))[:, None]
        return np.take_along_axis(found, np.argsort(itself, axis=1, kind="stable")[:, :count], axis=1)

    with ThreadPoolExecutor(os.cpu_count(), "neighbours", faiss.omp_set_num_threads, (1,)) as pool:
        pool.submit(index.train, second).result()
        pool.submit(index.add, second).result()
        return np.vstack(list(pool.map(search, range(0, len(first), _BLOCK))))
