"""How central each person is in a network. The figures are NetworkX's, which would take minutes over an archive."""

import numpy as np

_SOURCES_AT_ONCE = 256


def centralities(count: int, pairs: np.ndarray) -> np.ndarray:
    """(count, 2): the betweenness and the closeness of each node, from 0 to 1. Every tie is one step long."""
    from scipy.sparse import csr_array  # the other tables do not wait for it

    if not len(pairs):
        return np.zeros((count, 2))
    ties = csr_array((np.ones(len(pairs)), pairs.T), shape=(count, count))
    ties = ties + ties.T
    between, close = np.zeros(count), np.zeros(count)
    for first in range(0, count, _SOURCES_AT_ONCE):
        # Brandes's algorithm, with a column for each source.
        paths = np.eye(count, min(_SOURCES_AT_ONCE, count - first), -first)  # how many shortest ones reach each node
        rings = [paths > 0]  # the nodes at each distance
        while (arriving := (ties @ (paths * rings[-1])) * (paths == 0)).any():
            paths += arriving
            rings.append(arriving > 0)
        passing = np.zeros_like(paths)
        for distance in range(len(rings) - 1, 1, -1):
            passing += rings[distance - 1] * paths * (ties @ (rings[distance] * (1 + passing) / np.maximum(paths, 1)))
        between += passing.sum(axis=1)
        reached = (paths > 0).sum(axis=0) - 1
        steps = sum(distance * ring.sum(axis=0) for distance, ring in enumerate(rings))
        close[first : first + _SOURCES_AT_ONCE] = reached**2 / np.maximum(steps, 1) / (count - 1)
    return np.column_stack([between / max((count - 1) * (count - 2), 1), close])
