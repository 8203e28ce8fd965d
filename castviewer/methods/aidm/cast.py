"""From faces to a cast list (section 4): prune, measure, cluster, join duplicates and rank."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.aidm._graph import SET_ASIDE, Graph, Neighbours, ranked
from castviewer.methods.aidm._preprocessing import unit_vectors
from castviewer.methods.aidm.distances import FaceDistances, Settings
from castviewer.methods.aidm.sightings import Sightings
from castviewer.methods.kernels import Progress, sub_progress
from castviewer.methods.medoids import pam, prune

EXEMPLARS = 600

_TRACKS_PER_CLUSTER = 3
_MIN_CLUSTERS = 20
_CANDIDATES = 16  # exemplars that each face is aligned with


@dataclass(frozen=True)
class CastList:
    """The people among n faces, numbered from 0 by falling number of faces."""

    labels: np.ndarray  #: (n,), each face's person, the same throughout a track; −1 if it is set aside
    medoids: np.ndarray  #: (people,), the face at the centre of each person
    exemplars: np.ndarray  #: (e,), the faces that pruning kept
    confidence: np.ndarray  #: (n,), the share of its track's links to other tracks that stay within its person


def list_cast(
    crops: ArrayLike,
    sightings: Sightings | None = None,
    settings: Settings | None = None,
    *,
    people: int | None = None,
    exemplars: int = EXEMPLARS,
    suppress_duplicates: bool = True,
    drop_false_detections: bool = False,
    progress: Progress | None = None,
) -> CastList:
    """Group faces into people, in time and memory linear in their number (section 4, figures 9 to 11).

    Parameters
    ----------
    crops : array_like, shape (n, 81, 81)
        Grey. A track with only flat crops is set aside.
    sightings : Sightings, optional
        Without them, each face is a track of its own.
    settings : Settings, optional
    people : int, optional
        K, the most people to list; chosen by default.
    exemplars : int
        How many faces Euclidean pruning keeps. n or more turns pruning off.
    suppress_duplicates : bool
        Cluster finely and join the clusters of one actor. False is the paper's plain PAM.
    drop_false_detections : bool
        Set aside clusters that look like scenery, at the cost of a few real faces.
    progress : Progress, optional
    """
    for name, number in (("people", 1 if people is None else people), ("exemplars", exemplars)):
        if not isinstance(number, int | np.integer) or number < 1:
            raise ValueError(f"The number of {name} must be a whole number of at least 1, not {number}.")
    distances = FaceDistances(crops, sightings, settings)
    tracks = sightings.track if sightings else np.arange(len(distances))
    neighbours = find_neighbours(distances, tracks, exemplars, progress)
    changes = None
    if drop_false_detections and sightings:
        steps = sightings.track_steps
        changes = steps[:, 0], distances.pairs(steps).image / distances.scale
    return cluster_faces(neighbours, tracks, people, suppress_duplicates=suppress_duplicates, changes=changes)


def find_neighbours(
    distances: FaceDistances, tracks: np.ndarray, keep: int = EXEMPLARS, progress: Progress | None = None
) -> Neighbours:
    """Prune the faces to exemplars, and align the pairs that matter (section 4): the slow half of `list_cast`.

    Parameters
    ----------
    distances : FaceDistances
    tracks : ndarray of int, shape (n,)
        Each face's track, numbered from 0.
    keep : int
        The number of exemplars.
    progress : Progress, optional
    """
    faces = np.flatnonzero(distances.pyramids.any(axis=1))
    if not len(faces):
        return Neighbours(faces, faces, *np.empty((3, 0, 0)))
    exemplars, nearest = faces, np.arange(len(faces))
    if len(faces) > keep:
        pruned = prune(unit_vectors(distances.pyramids, faces), keep, progress=sub_progress(progress, 0, 0.15))
        exemplars, nearest = faces[pruned.medoids], pruned.labels
    count = len(exemplars)
    split = 0.15 + 0.85 * count**2 / (count**2 + 2 * _CANDIDATES * (len(faces) - count))
    matrix = distances.matrix(exemplars, sub_progress(progress, 0.15, split)).total

    # A face's candidates are its nearest exemplar before alignment, and that one's nearest in other tracks.
    ranking = np.where(tracks[exemplars, None] == tracks[exemplars], np.inf, matrix)
    np.fill_diagonal(ranking, -np.inf)
    candidates = np.argsort(ranking, axis=1, kind="stable")[nearest, :_CANDIDATES]
    to_candidates = matrix[nearest[:, None], candidates]
    dropped = faces != exemplars[nearest]
    pairs = np.stack(np.broadcast_arrays(faces[dropped, None], exemplars[candidates[dropped]]), -1)
    terms = distances.pairs(pairs.reshape(-1, 2), sub_progress(progress, split, 1))
    to_candidates[dropped] = terms.total.reshape(pairs.shape[:2])
    return Neighbours(faces, exemplars, matrix / distances.scale, candidates, to_candidates / distances.scale)


def top_medoids(neighbours: Neighbours, k: int, ignored: np.ndarray | None = None) -> list[np.ndarray]:
    """Cluster single faces by PAM, and join nothing: the paper's own cast list (figures 9 to 11).

    Parameters
    ----------
    neighbours : Neighbours
    k : int
    ignored : ndarray of bool, shape (n,), optional
        Faces to leave out.

    Returns
    -------
    clusters : at most k ndarray of int
        The largest first. Each holds its medoid, and then its other faces from near to far.
    """
    faces, exemplars, matrix, candidates, distances = neighbours
    rows, kept = (
        np.arange(len(each)) if ignored is None else np.flatnonzero(~ignored[each]) for each in (faces, exemplars)
    )
    if not len(kept):
        return []
    medoids = kept[pam(matrix[np.ix_(kept, kept)], min(k, len(kept))).medoids]
    # A pruned face goes by way of the exemplar that it was pruned to, which is its first candidate.
    paths = distances[rows, :1] + matrix[:, medoids][candidates[rows, 0]]
    faces, labels, lengths = faces[rows], paths.argmin(axis=1), paths.min(axis=1)
    is_other = ~np.isin(faces, exemplars[medoids])
    members = [np.flatnonzero(is_other & (labels == label)) for label in range(len(medoids))]
    clusters = [
        np.append(medoid, faces[own[np.argsort(lengths[own], kind="stable")]])
        for medoid, own in zip(exemplars[medoids], members, strict=True)
    ]
    return sorted(clusters, key=lambda cluster: -len(cluster))


def cluster_faces(
    neighbours: Neighbours,
    tracks: np.ndarray,
    people: int | None = None,
    *,
    ignored: np.ndarray | None = None,
    suppress_duplicates: bool = True,
    changes: tuple[np.ndarray, np.ndarray] | None = None,
) -> CastList:
    """Cluster by PAM (equation 1): the quick half of `list_cast`, which can be repeated with another K.

    Parameters
    ----------
    neighbours : Neighbours
    tracks : ndarray of int, shape (n,)
        Each face's track, numbered from 0.
    people, suppress_duplicates
        As for `list_cast`.
    ignored : ndarray of bool, shape (n,), optional
        The faces of tracks to set aside.
    changes : two ndarray, shape (m,), optional
        For each two consecutive faces of a track, the first and their image term over the scale. Sets scenery aside.
    """
    faces = neighbours.faces
    if not len(faces) or (ignored is not None and ignored[faces].all()):
        return CastList(np.full(len(tracks), SET_ASIDE), faces[:0], faces[:0], np.zeros(len(tracks)))
    graph = Graph(neighbours, tracks)
    fine = max(len(np.unique(tracks[faces])) // _TRACKS_PER_CLUSTER, _MIN_CLUSTERS, 3 * (people or 0))
    labels = graph.clustered(fine)
    if ignored is not None:
        labels = ranked(np.where(ignored, SET_ASIDE, labels))
    if changes:
        labels = graph.without_scenery(labels, *changes)
    labels = graph.joined(labels, people)
    if not suppress_duplicates:
        plain = graph.clustered(people or labels.max() + 1)
        labels = ranked(np.where(labels == SET_ASIDE, SET_ASIDE, plain))
    return CastList(labels, graph.medoids(labels), graph.exemplars, graph.confidence(labels))
