"""Spectral clustering after Ng, Jordan and Weiss (2001), from a matrix of distances."""

import warnings
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MOST_CHOSEN = 40
"""The largest number of clusters that is tried when none is given."""

_DENSE_UP_TO = 600  # items; beyond this, only the leading eigenvectors are found, by iteration
_REACH = 12  # neighbours further than this many widths down the ranking weigh nothing worth storing


def similarity(distances: ArrayLike, b: float) -> np.ndarray:
    """S = exp(-d / 2b), elementwise."""
    if not 0 < b < np.inf:
        raise ValueError("The width b must be a positive number.")
    return np.exp(np.asarray(distances, dtype=float) / (-2 * b))


def spectral_clusters(
    distances: ArrayLike, count: int | None = None, *, b: float | None = None, seed: int = 0
) -> np.ndarray:
    """Group items by k-means on the unit rows of the leading eigenvectors of D^(-1/2) S D^(-1/2).

    Parameters
    ----------
    distances : shape (n, n)
        Symmetric, finite and not negative.
    count
        The number of clusters. None takes the one with the highest modularity, up to `MOST_CHOSEN`.
    b
        The width in S = exp(-d / 2b). None applies that formula to each item's ranking of its
        neighbours instead of the distances, which needs no scale.
    seed
        The same seed gives the same clusters.

    Returns
    -------
    clusters : shape (n,)
        Numbered from 0 in order of first appearance.
    """
    if count is not None:
        return clusterings(distances, [count], b=b, seed=seed)[count]
    distances = _checked(distances)
    if len(distances) < 2:
        return np.zeros(len(distances), dtype=int)
    counts = range(1, min(MOST_CHOSEN, len(distances)) + 1)
    graph = _rank_similarity(distances)
    return max(clusterings(distances, counts, b=b, seed=seed).values(), key=lambda c: _modularity(graph, c))


def clusterings(
    distances: ArrayLike, counts: Iterable[int], *, b: float | None = None, seed: int = 0
) -> dict[int, np.ndarray]:
    """`spectral_clusters` for each of several counts, such as K to 2K, from one eigendecomposition."""
    from scipy.sparse import csr_array

    distances, counts = _checked(distances), list(counts)
    if not counts or min(counts) < 1 or max(counts) > len(distances):
        raise ValueError(f"The number of clusters must be from 1 to the number of items, {len(distances)}.")
    graph = _rank_similarity(distances) if b is None else csr_array(similarity(distances, b))
    graph.setdiag(0)
    vectors = _leading_eigenvectors(graph, max(counts), seed)
    return {count: _k_means(vectors[:, :count], seed) for count in counts}


def loyalties(distances: ArrayLike, clusters: np.ndarray) -> np.ndarray:
    """Shape (n,), from 0 to 1: the share of each item's similarity that is to its own cluster."""
    if len(clusters) < 2:
        return np.ones(len(clusters))
    edges = _rank_similarity(_checked(distances)).tocoo()
    within = clusters[edges.row] == clusters[edges.col]
    return np.bincount(edges.row, edges.data * within) / np.bincount(edges.row, edges.data)


def _checked(distances: ArrayLike) -> np.ndarray:
    matrix = np.asarray(distances)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"Distances must be a square matrix, but the shape is {matrix.shape}.")
    if matrix.size and not (matrix.min() >= 0 and matrix.max() < np.inf):
        raise ValueError("Distances must be finite and not negative.")
    return matrix


def _rank_similarity(distances: np.ndarray) -> "csr_array":
    """exp(-rank / 2b) from each item to its neighbours, summed over both directions."""
    from scipy.sparse import csr_array

    size = len(distances)
    width = max(1, np.sqrt(size / 100))
    reach = min(size - 1, int(_REACH * width))
    # Some items are near everything. Dividing by the mean distance stops them joining unrelated groups.
    remoteness = distances.mean(axis=1, dtype=float) + np.finfo(float).tiny
    neighbours = np.empty((size, reach), dtype=int)
    for item, row in enumerate(distances):
        relative = row / remoteness
        relative[item] = np.inf
        nearest = np.argpartition(relative, reach)[:reach]
        neighbours[item] = nearest[np.argsort(relative[nearest], kind="stable")]
    weights = np.tile(similarity(np.arange(reach), width / 2), size)
    graph = csr_array((weights, neighbours.ravel(), reach * np.arange(size + 1)), shape=(size, size))
    return graph + graph.T


def _leading_eigenvectors(graph: "csr_array", count: int, seed: int) -> np.ndarray:
    from scipy.sparse.linalg import lobpcg

    size = graph.shape[0]
    scale = np.maximum(graph.sum(axis=1), np.finfo(float).tiny) ** -0.5
    normalised = (graph * scale * scale[:, None]).tocsr()
    if size <= max(_DENSE_UP_TO, 5 * count):
        values, vectors = np.linalg.eigh(normalised.toarray())
    else:
        # A block method, because well separated groups repeat the eigenvalue 1 and Lanczos misses repeats.
        start = np.random.default_rng(seed).standard_normal((size, count))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "(?s)Exited", UserWarning)  # k-means needs few digits
            values, vectors = lobpcg(normalised, start, tol=1e-4, maxiter=100)
    return vectors[:, np.argsort(-values)[:count]]


def _k_means(vectors: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize

    clusters = KMeans(vectors.shape[1], n_init=5, random_state=seed).fit_predict(normalize(vectors))
    _, first_seen, clusters = np.unique(clusters, return_index=True, return_inverse=True)
    return first_seen.argsort().argsort()[clusters]


def _modularity(graph: "csr_array", clusters: np.ndarray) -> float:
    """The share of similarity that lies within clusters, less the share that chance would put there."""
    edges = graph.tocoo()
    shares = edges.data / edges.data.sum()
    within = shares[clusters[edges.row] == clusters[edges.col]].sum()
    return float(within - np.square(np.bincount(clusters[edges.row], shares)).sum())
