"""Find the clusters where the detector fired on scenery, which it does reliably (figure 4)."""

import numpy as np

_STILL = 0.2  # the image term, over the scale, below which nothing but the camera has moved
_OUTLIER_RANK = 0.7  # a cluster's mean rank by outlier score, from 0 to 1, above which it is unlike faces


def false_clusters(
    clusters: np.ndarray, outlier_scores: np.ndarray, step_clusters: np.ndarray, changes: np.ndarray
) -> np.ndarray:
    """Find the clusters that never change within a track and also look unlike the other faces (figure 4).

    In a film whose faces mostly keep still, stillness says nothing, and none is returned.

    Parameters
    ----------
    clusters, outlier_scores : ndarray, shape (n,)
        Each face's cluster, and how far it lies from faces in general.
    step_clusters, changes : ndarray, shape (m,)
        For each two consecutive faces of a track, their cluster and their image term over the scale.

    Returns
    -------
    false : ndarray of int, shape (k,)
    """
    moving = changes >= _STILL
    if 2 * moving.sum() <= len(moving):
        return np.empty(0, int)
    still = np.setdiff1d(step_clusters, step_clusters[moving])
    ranks = np.searchsorted(np.sort(outlier_scores), outlier_scores) / len(outlier_scores)
    return still[np.bincount(clusters, ranks)[still] > _OUTLIER_RANK * np.bincount(clusters)[still]]
