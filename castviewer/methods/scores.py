"""How well a clustering matches the true labels. Labels and clusters may be numbers or strings.

Of the n items, nₑₖ have the label e and are in cluster k. Equations are those of Anoop et al. (2012).
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.special import entr


class BCubed(NamedTuple):
    """B-cubed precision, recall and their harmonic mean, each from 0 to 1."""

    precision: float
    recall: float
    f: float


def purity(labels: ArrayLike, clusters: ArrayLike) -> float:
    """P = Σₖ maxₑ nₑₖ / n, the share of items that have their cluster's commonest label (equations 10 and 11).

    Parameters
    ----------
    labels, clusters : array_like, shape (n,)
    """
    counts = _counts(labels, clusters)
    return float(counts.max(axis=0).sum() / counts.sum())


def maximum_purity(labels: ArrayLike, clusterings: Mapping[int, ArrayLike]) -> tuple[float, int]:
    """MC = maxₘ P(m), the best purity over numbers of clusters m, and the smallest m that reaches it (section 3.1).

    Parameters
    ----------
    labels : array_like, shape (n,)
    clusterings : mapping of int to array_like, shape (n,)
        The clusters for each m.
    """
    if not clusterings:
        raise ValueError("Maximum purity needs at least one clustering.")
    purities = {count: purity(labels, clusterings[count]) for count in sorted(clusterings)}
    best = max(purities, key=purities.__getitem__)
    return purities[best], best


def nmi(labels: ArrayLike, clusters: ArrayLike) -> float:
    """Normalised mutual information, 2 I(labels; clusters) / (H(labels) + H(clusters)).

    Parameters
    ----------
    labels, clusters : array_like, shape (n,)
    """
    shares = (counts := _counts(labels, clusters)) / counts.sum()
    apart = entr(shares.sum(axis=0)).sum() + entr(shares.sum(axis=1)).sum()
    return float(np.clip(2 - 2 * entr(shares).sum() / apart, 0, 1)) if apart else 1.0


def b_cubed(labels: ArrayLike, clusters: ArrayLike) -> BCubed:
    """Precision Σₑₖ nₑₖ² / (n nₖ) and recall Σₑₖ nₑₖ² / (n nₑ), for clusters of nₖ items and labels of nₑ.

    Parameters
    ----------
    labels, clusters : array_like, shape (n,)
    """
    counts = _counts(labels, clusters)
    precision = float((counts**2 / counts.sum(axis=0)).sum() / counts.sum())
    recall = float((counts**2 / counts.sum(axis=1, keepdims=True)).sum() / counts.sum())
    return BCubed(precision, recall, 2 * precision * recall / (precision + recall))


def _counts(labels: ArrayLike, clusters: ArrayLike) -> np.ndarray:
    """nₑₖ. scikit-learn has this and NMI, but loading it would add a second to the window's start."""
    labels, clusters = np.asarray(labels), np.asarray(clusters)
    if labels.ndim != 1 or labels.shape != clusters.shape or not labels.size:
        raise ValueError("Labels and clusters must be two lists of the same length, and not empty.")
    places = np.unique(labels, return_inverse=True)[1], np.unique(clusters, return_inverse=True)[1]
    return coo_array((np.ones(len(labels), int), places)).toarray()
