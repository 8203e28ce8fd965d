"""How well a clustering matches the true labels. Labels and clusters may be numbers or strings."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class BCubed(NamedTuple):
    """B-cubed precision, recall and their harmonic mean, each from 0 to 1."""

    precision: float
    recall: float
    f: float


def purity(labels: ArrayLike, clusters: ArrayLike) -> float:
    """The share of items that carry their cluster's commonest label: P = Σₖ maxₑ nₑₖ / N."""
    counts = _contingency(labels, clusters)
    return float(counts.max(axis=0).sum() / counts.sum())


def maximum_purity(labels: ArrayLike, clusterings: Mapping[int, ArrayLike]) -> tuple[float, int]:
    """The best purity among clusterings keyed by cluster count, and the smallest count that reaches it."""
    if not clusterings:
        raise ValueError("Maximum purity needs at least one clustering.")
    purities = {count: purity(labels, clusterings[count]) for count in sorted(clusterings)}
    best = max(purities, key=purities.__getitem__)
    return purities[best], best


def nmi(labels: ArrayLike, clusters: ArrayLike) -> float:
    """Normalised mutual information: 2 I(labels; clusters) / (H(labels) + H(clusters))."""
    from sklearn.metrics import normalized_mutual_info_score

    return float(normalized_mutual_info_score(*_codes(labels, clusters)))


def b_cubed(labels: ArrayLike, clusters: ArrayLike) -> BCubed:
    """Averaged over items: the share of its cluster with its label, and of its label in its cluster."""
    counts = _contingency(labels, clusters)
    precision = float((counts**2 / counts.sum(axis=0)).sum() / counts.sum())
    recall = float((counts**2 / counts.sum(axis=1, keepdims=True)).sum() / counts.sum())
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))


def _codes(labels: ArrayLike, clusters: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    labels, clusters = np.asarray(labels), np.asarray(clusters)
    if labels.ndim != 1 or labels.shape != clusters.shape or not labels.size:
        raise ValueError("Labels and clusters must be two lists of the same length, and not empty.")
    return np.unique(labels, return_inverse=True)[1], np.unique(clusters, return_inverse=True)[1]


def _contingency(labels: ArrayLike, clusters: ArrayLike) -> np.ndarray:
    """Counts with a row per label and a column per cluster."""
    rows, columns = _codes(labels, clusters)
    counts = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(counts, (rows, columns), 1)
    return counts
