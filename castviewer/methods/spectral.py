"""Spectral clustering after Ng, Jordan and Weiss (2001), as in section 3.1 of Anoop et al. (2012)."""

import warnings
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.sparse.linalg import lobpcg
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from castviewer.methods.similarities import checked_distances, rank_similarity, similarity

MAX_CLUSTERS = 40
"""The largest number of clusters that is tried when none is given."""

_DENSE_UP_TO = 600  # items; beyond this, only the leading eigenvectors are found, by iteration


def spectral_clusters(
    distances: ArrayLike, count: int | None = None, *, b: float | None = None, seed: int = 0
) -> np.ndarray:
    """Group items by k-means on the unit rows of the leading eigenvectors of D^(−1/2) S D^(−1/2), D = diag(S1).

    Parameters
    ----------
    distances : array_like, shape (n, n)
        Symmetric, finite and not negative.
    count : int, optional
        The number of clusters. By default, the one with the highest modularity, up to `MAX_CLUSTERS`.
    b : float, optional
        The width in `similarity`. By default, neighbours' ranks replace the distances, which needs no scale.
    seed : int

    Returns
    -------
    clusters : ndarray, shape (n,)
        Numbered from 0 in order of first appearance.
    """
    if count is not None:
        return clusterings(distances, [count], b=b, seed=seed)[count]
    distances = checked_distances(distances)
    if len(distances) < 2:
        return np.zeros(len(distances), dtype=int)
    counts = range(1, min(MAX_CLUSTERS, len(distances)) + 1)
    graph = rank_similarity(distances)
    return max(clusterings(distances, counts, b=b, seed=seed).values(), key=lambda c: _modularity(graph, c))


def clusterings(
    distances: ArrayLike, counts: Iterable[int], *, b: float | None = None, seed: int = 0
) -> dict[int, np.ndarray]:
    """`spectral_clusters` for several counts, such as K to 2K (section 3.1.1), from one eigendecomposition.

    Parameters
    ----------
    distances, b, seed
        As for `spectral_clusters`.
    counts : iterable of int

    Returns
    -------
    clusters : dict of int to ndarray, shape (n,)
    """
    distances, counts = checked_distances(distances), list(counts)
    if not counts or min(counts) < 1 or max(counts) > len(distances):
        raise ValueError(f"The number of clusters must be from 1 to the number of items, {len(distances)}.")
    graph = rank_similarity(distances) if b is None else csr_array(similarity(distances, b))
    graph.setdiag(0)
    vectors = _leading_eigenvectors(graph, max(counts), seed)
    return {count: _k_means(vectors[:, :count], seed) for count in counts}


def _leading_eigenvectors(graph: csr_array, count: int, seed: int) -> np.ndarray:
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
    clusters = KMeans(vectors.shape[1], n_init=5, random_state=seed).fit_predict(normalize(vectors))
    _, first_seen, clusters = np.unique(clusters, return_index=True, return_inverse=True)
    return first_seen.argsort().argsort()[clusters]


def _modularity(graph: csr_array, clusters: np.ndarray) -> float:
    """The share of similarity that lies within clusters, less the share that chance would put there."""
    edges = graph.tocoo()
    shares = edges.data / edges.data.sum()
    within = shares[clusters[edges.row] == clusters[edges.col]].sum()
    return float(within - np.square(np.bincount(clusters[edges.row], shares)).sum())
