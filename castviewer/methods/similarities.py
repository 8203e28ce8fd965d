"""From distances to similarities, and from those to how surely each item lies in its cluster."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

_MAX_RANK = 12  # in widths; the similarity at a later rank is negligible, and is not stored


def similarity(distances: ArrayLike, b: float) -> np.ndarray:
    """S = exp(−d / 2b), elementwise (equation 9).

    Parameters
    ----------
    distances : array_like, shape (...)
    b : float

    Returns
    -------
    similarities : ndarray, shape (...)
    """
    if not 0 < b < np.inf:
        raise ValueError("The width b must be a positive number.")
    return np.exp(np.asarray(distances, dtype=float) / (-2 * b))


def cluster_confidence(distances: ArrayLike, clusters: np.ndarray) -> np.ndarray:
    """Σⱼ Sᵢⱼ over the items j in i's cluster, divided by the sum over all j. S is the similarity by rank.

    Parameters
    ----------
    distances : array_like, shape (n, n)
    clusters : ndarray, shape (n,)

    Returns
    -------
    confidence : ndarray, shape (n,)
    """
    if len(clusters) < 2:
        return np.ones(len(clusters))
    edges = rank_similarity(checked_distances(distances)).tocoo()
    within = clusters[edges.row] == clusters[edges.col]
    return np.bincount(edges.row, edges.data * within) / np.bincount(edges.row, edges.data)


def checked_distances(distances: ArrayLike) -> np.ndarray:
    """The matrix as an array, or a ValueError that says what is wrong with it.

    Parameters
    ----------
    distances : array_like, shape (n, n)

    Returns
    -------
    distances : ndarray, shape (n, n)
    """
    matrix = np.asarray(distances)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"Distances must be a square matrix, but the shape is {matrix.shape}.")
    if matrix.size and not (matrix.min() >= 0 and matrix.max() < np.inf):
        raise ValueError("Distances must be finite and not negative.")
    return matrix


def rank_similarity(distances: np.ndarray) -> csr_array:
    """exp(-rank / 2b) from each item to its neighbours, summed over both directions.

    Parameters
    ----------
    distances : ndarray, shape (n, n)

    Returns
    -------
    similarities : csr_array, shape (n, n)
    """
    size = len(distances)
    width = max(1, np.sqrt(size / 100))
    k = min(size - 1, int(_MAX_RANK * width))
    # Some items (hubs) are near everything. Dividing by the mean distance stops them joining unrelated groups.
    mean_distance = distances.mean(axis=1, dtype=float) + np.finfo(float).tiny
    neighbours = np.empty((size, k), dtype=int)
    for item, row in enumerate(distances):
        relative = row / mean_distance
        relative[item] = np.inf
        nearest = np.argpartition(relative, k)[:k]
        neighbours[item] = nearest[np.argsort(relative[nearest], kind="stable")]
    weights = np.tile(similarity(np.arange(k), width / 2), size)
    graph = csr_array((weights, neighbours.ravel(), k * np.arange(size + 1)), shape=(size, size))
    return graph + graph.T
