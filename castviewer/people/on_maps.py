"""The methods `aidm` and `cp`: the papers' distances between feature maps, beside the cues of the scene.

The baselines get the same maps and the same grouping, so that only the distance differs.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from scipy.sparse import csr_array

from castviewer.faces.embedder import align, unit
from castviewer.methods import aidm, cp
from castviewer.methods.kernels import in_blocks, sub_progress
from castviewer.methods.linkage import SET_ASIDE, linked_clusters, standard_likeness
from castviewer.methods.similarities import cluster_confidence
from castviewer.people.aidm.adapters import AffinePair
from castviewer.people.aidm.priors import prior_in_use, switches_of
from castviewer.people.auto.scenes import scene_links
from castviewer.people.cache import Arrays, cached
from castviewer.people.evidence import Evidence
from castviewer.people.maps import TrackMaps
from castviewer.people.methods import Groups, Report
from castviewer.people.pairs import ProfilePair, distances_among
from castviewer.project.records import Track

_MAPS_SHARE = 0.5  # of the progress bar, for maps that the scan did not keep
_CLEAR_QUALITY = 0.75
_SCORES = 0.55, 0.9  # the detector's, for a doubtful face and a sure one
_POOR_WORTH = 0.2  # of likeness between faces of which nothing is known; between clear ones it is 1 more
_LISTED = 0.2  # how well a group's best track must be known, beside the film's best, for the group to be a person


class Balance(NamedTuple):
    """Fitted by `python -m benchmarks.maps fit`, in standard deviations of strangers' likeness."""

    scene: float = 1.5  # the worth of the scene cues' log odds
    bar: float = 2.4  # what two groups must score to be one person


@dataclass(frozen=True)
class OnMaps(ABC):
    distance: str

    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        return self._among(evidence, TrackMaps(evidence), evidence.tracks, report)

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        maps = TrackMaps(evidence)  # dropped tracks are measured too, so that dropping one more measures nothing again
        return group_beside_scene(evidence, self._among(evidence, maps, maps.tracks, report), people, Balance())

    def _among(self, evidence: Evidence, maps: TrackMaps, measured: Sequence[Track], report: Report) -> np.ndarray:
        def measure(tracks: Sequence[Track]) -> np.ndarray:
            def compute() -> Arrays:
                return {"matrix": self._measure(evidence, maps, tracks, report)}

            key = self._settings(evidence), maps.key(tracks)
            return cached(evidence.project, "maps-distances-2", key, compute)["matrix"]

        return distances_among(evidence.tracks, measured, measure)

    def _settings(self, evidence: Evidence) -> object:
        return self.distance

    @abstractmethod
    def _measure(self, evidence: Evidence, maps: TrackMaps, tracks: Sequence[Track], report: Report) -> np.ndarray: ...


class AffineOnMaps(OnMaps):
    def explain(self, evidence: Evidence) -> AffinePair:
        """How the distance between the evidence's two tracks comes about, shown on their best faces."""
        means = TrackMaps(evidence).means(evidence.tracks)
        found = aidm.align_maps(means, [(0, 1)], self.distance, self._prior(evidence))
        faces = _as_the_network_sees(evidence, aidm.CROP_SIZE)
        return AffinePair(
            faces, aidm.explanation(faces, found.parameters[0], aidm.Terms(*found[:2], *np.zeros((2, 1))))
        )

    def _prior(self, evidence: Evidence) -> aidm.DeformationPrior | None:
        is_on = self.distance == "aidm" and switches_of(evidence.project).deformation
        return prior_in_use(evidence.cast) if is_on else None

    def _settings(self, evidence: Evidence) -> object:
        return self.distance, (prior := self._prior(evidence)) and prior.covariance.tolist()

    def _measure(self, evidence: Evidence, maps: TrackMaps, tracks: Sequence[Track], report: Report) -> np.ndarray:
        means = maps.means(tracks, sub_progress(report, 0, _MAPS_SHARE))
        return aidm.map_distances(means, self.distance, self._prior(evidence), sub_progress(report, _MAPS_SHARE, 1))


class SetsOnMaps(OnMaps):
    def _measure(self, evidence: Evidence, maps: TrackMaps, tracks: Sequence[Track], report: Report) -> np.ndarray:
        views, halfway = maps.sets(tracks, sub_progress(report, 0, _MAPS_SHARE)), (1 + _MAPS_SHARE) / 2
        described: list[cp.Descriptor] = [{}] * len(tracks)

        def describe(start: int, stop: int) -> None:
            described[start:stop] = [cp.describe_maps(each, self.distance) for each in views[start:stop]]

        in_blocks(describe, len(tracks), sub_progress(report, _MAPS_SHARE, halfway))
        return cp.track_distances(described, self.distance, sub_progress(report, halfway, 1))


class ProfilesOnMaps(SetsOnMaps):
    def explain(self, evidence: Evidence) -> ProfilePair:
        """How the distance between the evidence's two tracks comes about."""
        why = cp.explain_pair(*map(cp.describe_maps, TrackMaps(evidence).sets(evidence.tracks)))
        return ProfilePair(_as_the_network_sees(evidence, aidm.CROP_SIZE), why)


def group_beside_scene(evidence: Evidence, distances: np.ndarray, people: int | None, balance: Balance) -> Groups:
    """By average linkage of any distance, with links by hair and clothes. The faces in one frame stay apart."""
    qualities, scores = np.array([(track.best_face.quality, track.score) for track in evidence.tracks]).T
    known = np.minimum(qualities / _CLEAR_QUALITY, 1) * np.interp(scores, _SCORES, (0.1, 1)) + 0.01
    likeness = _without_quality(standard_likeness(distances), known)
    source, target, odds = scene_links(evidence)
    links = csr_array((balance.scene * odds, (source, target)), likeness.shape)
    labels = linked_clusters(likeness, known**2, links.maximum(links.T), evidence.together, balance.bar, people)
    confidence = cluster_confidence(distances, labels)
    if not people:
        labels[~np.isin(labels, labels[known >= _LISTED * known.max()])] = SET_ASIDE
    return Groups(labels, confidence)


def _without_quality(likeness: np.ndarray, known: np.ndarray) -> np.ndarray:
    """In place. Poor faces look alike whoever they are, as do clear ones: that part goes, and poor faces say little."""
    trend, roots = unit(known - known.mean()).astype(np.float32), np.sqrt(known, dtype=np.float32)
    shared = trend @ likeness @ trend
    for row, place, root in zip(likeness, trend, roots, strict=True):
        row[:] = 1 + (row - shared * (place * trend) - 1) * (_POOR_WORTH + root * roots)
    return likeness


def _as_the_network_sees(evidence: Evidence, side: int) -> np.ndarray:
    """Each track's best face, aligned and grey."""
    faces = [track.best_face for track in evidence.tracks]
    points = evidence.landmarks(faces)
    return np.array(
        [cv2.cvtColor(align(evidence.crop(face), points.get(face.id), side), cv2.COLOR_BGR2GRAY) for face in faces]
    )


AIDM, TANGENT, EUCLIDEAN = map(AffineOnMaps, aidm.METHODS)
CP, PA, KPA = ProfilesOnMaps("cp"), SetsOnMaps("pa"), SetsOnMaps("kpa")
