"""Find the clusters where the detector fired on scenery, which it does reliably (figure 4)."""

import numpy as np

_STILL = 0.2  # the image term, over the scale, below which nothing but the camera has moved
_STRANGE = 0.7  # the share of faces that are more like the others


def false_clusters(
    clusters: np.ndarray, strangeness: np.ndarray, step_clusters: np.ndarray, changes: np.ndarray
) -> np.ndarray:
    """The clusters that never change within a track and also look unlike the other faces.

    In a film whose faces mostly keep still, stillness says nothing, and none is returned.

    clusters, strangeness: (n,), each face's cluster and how far it lies from faces in general.
    step_clusters, changes: (m,), of each step within a track, its cluster and its image term over the scale.
    """
    moving = changes >= _STILL
    if 2 * moving.sum() <= len(moving):
        return np.empty(0, int)
    still = np.setdiff1d(step_clusters, step_clusters[moving])
    ranks = np.searchsorted(np.sort(strangeness), strangeness) / len(strangeness)
    return still[np.bincount(clusters, ranks)[still] > _STRANGE * np.bincount(clusters)[still]]
