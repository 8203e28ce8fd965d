"""Each vector's closest others, without a matrix of all pairs."""

import numpy as np

_BLOCK = 512


def nearest(first: np.ndarray, second: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of rows: each row of `first` with the `count` other rows of `second` that give the highest products."""
    count = min(count, len(first) - 1)
    best = np.empty((len(first), count), int)
    for start in range(0, len(first), _BLOCK):
        products = first[start : start + _BLOCK] @ second.T
        rows = np.arange(len(products))
        products[rows, start + rows] = -np.inf
        for rank in range(count):  # quicker than a partition, for so few
            best[start + rows, rank] = products.argmax(axis=1)
            products[rows, best[start + rows, rank]] = -np.inf
    return np.repeat(np.arange(len(first)), count), best.ravel()
