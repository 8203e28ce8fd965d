"""Clustering on the graph of faces and their nearest exemplars.

PAM lists an actor once for each pose (figure 10), so it is run finely, and strongly linked clusters are then joined.
"""

from typing import NamedTuple

import numpy as np

from castviewer.methods.aidm.false_detections import false_clusters
from castviewer.methods.medoids import pam

SET_ASIDE = -1

_LINKS = 5  # nearest faces in other tracks that each face is linked to
_DECAY = 8.0
# Each face also links to itself, as if from a distance of 0.7, so that a face which resembles nothing stays alone.
_SELF_LINK = np.exp(-_DECAY * 0.7)
_MIN_LIFT = 0.3
_SIMILAR_SHARE = 0.2  # a real face is like at least this share of the others, such as those in its pose


class Neighbours(NamedTuple):
    """Distances, divided by the scale, among the exemplars and from every face to the few likely to be nearest."""

    faces: np.ndarray  #: (m,), those that are not flat
    exemplars: np.ndarray  #: (e,), the faces that pruning kept
    matrix: np.ndarray  #: (e, e), the distances among the exemplars
    candidates: np.ndarray  #: (m, c), indices into `exemplars`
    distances: np.ndarray  #: (m, c), from each face to its candidates


class Graph:
    """Labels have an entry for each face of `tracks`."""

    def __init__(self, neighbours: Neighbours, tracks: np.ndarray) -> None:
        self.faces, self.exemplars, self.matrix, self.candidates, self.distances = neighbours
        self.tracks = tracks

    def clustered(self, k: int) -> np.ndarray:
        """Each face's cluster under PAM. A track goes where its face with the shortest path to a medoid does."""
        partition = pam(self.matrix, min(k, len(self.matrix)))
        to_medoid = self.matrix[partition.medoids[partition.labels], np.arange(len(self.matrix))]
        paths = self.distances + to_medoid[self.candidates]
        choices = partition.labels[self.candidates[np.arange(len(paths)), paths.argmin(axis=1)]]
        best = _argmin_by_group(self.tracks[self.faces], paths.min(axis=1))
        of_track = np.full(self.tracks.max() + 1, SET_ASIDE)
        of_track[self.tracks[self.faces[best]]] = choices[best]
        return ranked(of_track[self.tracks])

    def without_scenery(self, labels: np.ndarray, steps: np.ndarray, changes: np.ndarray) -> np.ndarray:
        """`labels` with the clusters of false detections set aside."""
        listed = labels[steps] != SET_ASIDE
        outlier_scores = np.quantile(self.matrix, _SIMILAR_SHARE, axis=1)[self.candidates[:, 0]]
        scenery = false_clusters(labels[self.faces], outlier_scores, labels[steps[listed]], changes[listed])
        return ranked(np.where(np.isin(labels, scenery), SET_ASIDE, labels))

    def joined(self, labels: np.ndarray, people: int | None) -> np.ndarray:
        """`labels` with the clusters of one actor joined."""
        faces, neighbours, weights = self._links(labels)
        links = np.diag(np.bincount(labels[faces], minlength=labels.max() + 1) * _SELF_LINK)
        np.add.at(links, (labels[faces, None], labels[neighbours]), weights)
        return ranked(np.where(labels == SET_ASIDE, SET_ASIDE, join_duplicates(links + links.T, people)[labels]))

    def confidence(self, labels: np.ndarray) -> np.ndarray:
        """For each face, the share of its track's links that stay within its person. Weak links give little."""
        faces, neighbours, weights = self._links(labels)
        tracks, count = self.tracks[faces], self.tracks.max() + 1
        within = np.sum(weights * (labels[neighbours] == labels[faces, None]), axis=1)
        total = np.bincount(tracks, weights.sum(axis=1) + _SELF_LINK, count)
        return (np.bincount(tracks, within, count) / np.maximum(total, _SELF_LINK))[self.tracks]

    def medoids(self, labels: np.ndarray) -> np.ndarray:
        """Each person's most central exemplar or, if pruning left them none, their face nearest to one."""
        medoids = self.faces[_argmin_by_group(labels[self.faces], self.distances.min(axis=1))]
        owners = labels[self.exemplars]
        central = _argmin_by_group(owners, np.sum(self.matrix, axis=1, where=owners[:, None] == owners))
        medoids[owners[central]] = self.exemplars[central]
        return medoids

    def _links(self, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The listed faces, their nearest listed exemplars in other tracks, and the r-th's weight exp(−8 d) / r."""
        listed = labels[self.faces] != SET_ASIDE
        faces, neighbours = self.faces[listed], self.exemplars[self.candidates[listed]]
        excluded = (self.tracks[neighbours] == self.tracks[faces, None]) | (labels[neighbours] == SET_ASIDE)
        distances = np.where(excluded, np.inf, self.distances[listed])
        nearest = np.arange(len(faces))[:, None], np.argsort(distances, axis=1, kind="stable")[:, :_LINKS]
        weights = np.exp(-_DECAY * distances[nearest])
        return faces, neighbours[nearest], weights / np.arange(1, weights.shape[1] + 1)


def join_duplicates(links: np.ndarray, people: int | None) -> np.ndarray:
    """The group (count,) of each cluster, named by one of its clusters.

    Joins the pair with the greatest lift, their link over its expected value for clusters of their
    weight, until `people` groups are left or no lift reaches 0.3. If more than `people` remain then, the
    lightest joins its best partner, and so on, which keeps the leads apart.
    """
    links, groups = links.copy(), np.arange(len(links))
    weights, total = links.sum(axis=1), links.sum()
    lift = links * total / np.outer(weights, weights)
    np.fill_diagonal(lift, -np.inf)
    for _ in range(len(links) - (people or 1)):
        kept, joined = np.unravel_index(lift.argmax(), lift.shape)
        if lift[kept, joined] < _MIN_LIFT:
            if people is None:
                break
            remaining = np.unique(groups)
            joined = remaining[weights[remaining].argmin()]
            kept = lift[joined].argmax()
        groups[groups == joined] = kept
        links[kept] += links[joined]
        links[:, kept] = links[kept]
        weights[kept] += weights[joined]
        others = np.isfinite(lift[kept])
        lift[kept, others] = lift[others, kept] = (links[kept] * total / (weights[kept] * weights))[others]
        lift[joined] = lift[:, joined] = -np.inf
    return groups


def _argmin_by_group(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """The index of the least value in each group but those set aside, in the order of the groups."""
    order = np.lexsort((values, groups))
    names, firsts = np.unique(groups[order], return_index=True)
    return order[firsts[names != SET_ASIDE]]


def ranked(labels: np.ndarray) -> np.ndarray:
    """`labels` renumbered from 0 by falling size."""
    listed = labels != SET_ASIDE
    ranks = np.argsort(np.argsort(-np.bincount(labels[listed]), kind="stable"))
    return np.where(listed, ranks[labels], SET_ASIDE)
