"""The slow half of listing a cast: prune the faces, then align the pairs that matter."""

from typing import NamedTuple

import numpy as np

from castviewer.methods.aidm.distances import FaceDistances
from castviewer.methods.aidm.preprocessing import unit_vectors
from castviewer.methods.kernels import Progress, part
from castviewer.methods.medoids import prune

EXEMPLARS = 600

_CANDIDATES = 16  # exemplars that each face is aligned with


class Neighbours(NamedTuple):
    """Distances, over the scale, among the exemplars and from every face to the few likely to be nearest."""

    faces: np.ndarray  # (m,), those that are not flat
    exemplars: np.ndarray  # (e,), the faces that pruning kept
    matrix: np.ndarray  # (e, e)
    candidates: np.ndarray  # (m, c), places among the exemplars
    reach: np.ndarray  # (m, c), the distance to each


def find_neighbours(
    distances: FaceDistances, tracks: np.ndarray, keep: int = EXEMPLARS, progress: Progress | None = None
) -> Neighbours:
    """`tracks` (n,) is each face's track, and `keep` the number of exemplars."""
    faces = np.flatnonzero(distances.pyramids.any(axis=1))
    if not len(faces):
        return Neighbours(faces, faces, *np.empty((3, 0, 0)))
    exemplars, own = faces, np.arange(len(faces))
    if len(faces) > keep:
        pruned = prune(unit_vectors(distances.pyramids, faces), keep, progress=part(progress, 0, 0.15))
        exemplars, own = faces[pruned.medoids], pruned.labels
    count = len(exemplars)
    split = 0.15 + 0.85 * count**2 / (count**2 + 2 * _CANDIDATES * (len(faces) - count))
    matrix = distances.matrix(exemplars, part(progress, 0.15, split)).total

    # A face's candidates are its own exemplar and that one's nearest in other tracks.
    ranking = np.where(tracks[exemplars, None] == tracks[exemplars], np.inf, matrix)
    np.fill_diagonal(ranking, -np.inf)
    candidates = np.argsort(ranking, axis=1, kind="stable")[own, :_CANDIDATES]
    reach = matrix[own[:, None], candidates]
    dropped = faces != exemplars[own]
    pairs = np.stack(np.broadcast_arrays(faces[dropped, None], exemplars[candidates[dropped]]), -1)
    reach[dropped] = distances.pairs(pairs.reshape(-1, 2), part(progress, split, 1)).total.reshape(pairs.shape[:2])
    return Neighbours(faces, exemplars, matrix / distances.scale, candidates, reach / distances.scale)
