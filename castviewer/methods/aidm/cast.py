"""From faces to a cast list (section 4): prune, measure, cluster, join duplicates and rank."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.aidm.distances import FaceDistances, Settings
from castviewer.methods.aidm.duplicates import affinities, join_duplicates, loyalties
from castviewer.methods.aidm.false_detections import false_clusters
from castviewer.methods.aidm.neighbours import EXEMPLARS, Neighbours, find_neighbours
from castviewer.methods.aidm.sightings import Sightings
from castviewer.methods.kernels import Progress
from castviewer.methods.medoids import pam

SET_ASIDE = -1

_TRACKS_PER_CLUSTER = 3
_FEWEST_CLUSTERS = 20
_KINDRED_SHARE = 0.2  # a real face is like at least this share of the others, such as those in its pose


@dataclass(frozen=True)
class CastList:
    """People are numbered from 0, by falling number of faces.

    labels: (n,), each face's person, or −1 if it is set aside. The faces of a track all have the same.
    medoids: (people,), the face at the centre of each person.
    exemplars: the faces that pruning kept.
    confidence: (n,), 0 to 1, how much of its track's likeness to other tracks is to its own person.
    """

    labels: np.ndarray
    medoids: np.ndarray
    exemplars: np.ndarray
    confidence: np.ndarray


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
    """Group faces into people, in time and memory linear in their number.

    crops: (n, 81, 81) grey. A track with only flat crops is set aside.
    sightings: where and when each face was seen. Without them, each face is a track of its own.
    settings: the method and its priors; by default "aidm" with the deformation and speed priors.
    people: K, the most people to list; None chooses it.
    exemplars: how many faces Euclidean pruning keeps. n or more turns pruning off.
    suppress_duplicates: cluster finely and join clusters of one actor. False is the paper's plain PAM.
    drop_false_detections: set aside clusters that look like scenery, at the cost of a few real faces.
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


def cluster_faces(
    neighbours: Neighbours,
    tracks: np.ndarray,
    people: int | None = None,
    *,
    ignored: np.ndarray | None = None,
    suppress_duplicates: bool = True,
    changes: tuple[np.ndarray, np.ndarray] | None = None,
) -> CastList:
    """The quick half of `list_cast`, which can be repeated with another K without aligning anything.

    tracks: (n,), each face's track, numbered from 0.
    ignored: (n,), true for the faces of tracks to set aside.
    changes: of each step within a track, its first face and its image term over the scale. Given these, scenery
        is set aside.
    """
    faces = neighbours.faces
    if not len(faces) or (ignored is not None and ignored[faces].all()):
        return CastList(np.full(len(tracks), SET_ASIDE), faces[:0], faces[:0], np.zeros(len(tracks)))
    graph = _Graph(neighbours, tracks)
    fine = max(len(np.unique(tracks[faces])) // _TRACKS_PER_CLUSTER, _FEWEST_CLUSTERS, 3 * (people or 0))
    labels = graph.clustered(fine)
    if ignored is not None:
        labels = _ranked(np.where(ignored, SET_ASIDE, labels))
    if changes:
        labels = graph.without_scenery(labels, *changes)
    labels = graph.joined(labels, people)
    if not suppress_duplicates:
        plain = graph.clustered(people or labels.max() + 1)
        labels = _ranked(np.where(labels == SET_ASIDE, SET_ASIDE, plain))
    return CastList(labels, graph.medoids(labels), graph.exemplars, graph.confidence(labels))


class _Graph:
    def __init__(self, neighbours: Neighbours, tracks: np.ndarray) -> None:
        self.faces, self.exemplars, self.matrix, self.candidates, self.reach = neighbours
        self.tracks = tracks

    def clustered(self, k: int) -> np.ndarray:
        """Each face's cluster under PAM. A track goes where its face with the shortest way to a medoid does."""
        partition = pam(self.matrix, min(k, len(self.matrix)))
        onward = self.matrix[partition.medoids[partition.labels], np.arange(len(self.matrix))]
        ways = self.reach + onward[self.candidates]
        choices = partition.labels[self.candidates[np.arange(len(ways)), ways.argmin(axis=1)]]
        best = _least_of_each(self.tracks[self.faces], ways.min(axis=1))
        of_track = np.full(self.tracks.max() + 1, SET_ASIDE)
        of_track[self.tracks[self.faces[best]]] = choices[best]
        return _ranked(of_track[self.tracks])

    def without_scenery(self, labels: np.ndarray, steps: np.ndarray, changes: np.ndarray) -> np.ndarray:
        """`labels` with the clusters of false detections set aside."""
        listed = labels[steps] != SET_ASIDE
        strangeness = np.quantile(self.matrix, _KINDRED_SHARE, axis=1)[self.candidates[:, 0]]
        scenery = false_clusters(labels[self.faces], strangeness, labels[steps[listed]], changes[listed])
        return _ranked(np.where(np.isin(labels, scenery), SET_ASIDE, labels))

    def joined(self, labels: np.ndarray, people: int | None) -> np.ndarray:
        """`labels` with the clusters of one actor joined."""
        faces, neighbours, gaps = self._links(labels)
        links = affinities(labels[faces], labels[neighbours], gaps, labels.max() + 1)
        return _ranked(np.where(labels == SET_ASIDE, SET_ASIDE, join_duplicates(links, people)[labels]))

    def confidence(self, labels: np.ndarray) -> np.ndarray:
        faces, neighbours, gaps = self._links(labels)
        agree = labels[neighbours] == labels[faces, None]
        return loyalties(self.tracks[faces], agree, gaps, self.tracks.max() + 1)[self.tracks]

    def medoids(self, labels: np.ndarray) -> np.ndarray:
        """Each person's most central exemplar or, if pruning left them none, their face nearest to one."""
        medoids = self.faces[_least_of_each(labels[self.faces], self.reach.min(axis=1))]
        owners = labels[self.exemplars]
        central = _least_of_each(owners, np.sum(self.matrix, axis=1, where=owners[:, None] == owners))
        medoids[owners[central]] = self.exemplars[central]
        return medoids

    def _links(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The listed faces, their candidates, and how far those are: infinitely in one track, or if set aside."""
        listed = labels[self.faces] != SET_ASIDE
        faces, neighbours = self.faces[listed], self.exemplars[self.candidates[listed]]
        useless = (self.tracks[neighbours] == self.tracks[faces, None]) | (labels[neighbours] == SET_ASIDE)
        gaps = np.where(useless, np.inf, self.reach[listed])
        return faces, neighbours, gaps


def _least_of_each(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The index of the least value in each group but those set aside, in the order of the groups."""
    order = np.lexsort((values, groups))
    names, firsts = np.unique(groups[order], return_index=True)
    return order[firsts[names != SET_ASIDE]]


def _ranked(labels: np.ndarray) -> np.ndarray:
    listed = labels != SET_ASIDE
    ranks = np.argsort(np.argsort(-np.bincount(labels[listed]), kind="stable"))
    return np.where(listed, ranks[labels], SET_ASIDE)
