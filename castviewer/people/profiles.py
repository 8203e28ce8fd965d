"""The methods `cp-paper`, `pa` and `kpa`: the paper's distances between tracks, and spectral clustering."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castviewer.faces import crops
from castviewer.methods import cp
from castviewer.methods.kernels import in_blocks, sub_progress
from castviewer.methods.similarities import cluster_confidence
from castviewer.methods.spectral import spectral_clusters
from castviewer.people.cache import Arrays, cached, face_key
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups, Report
from castviewer.people.pairs import ProfilePair, distances_among
from castviewer.project.footage import stored_id
from castviewer.project.records import Face, Track

_TRACKS_PER_FILE = 64  # of the cache, so that a new track invalidates few other descriptors
_DESCRIBING_SHARE = 0.8
_SIDE = 2 * cp.TRACKS.size


@dataclass(frozen=True)
class Spectral:
    method: str
    margin: float = cp.CROP_SCALE  # the part of a stored crop that is looked at, over the box's longer side

    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        return self._among(evidence, evidence.tracks, report)

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        def cluster() -> Arrays:
            # Dropped tracks are measured too, so that dropping one more measures nothing again.
            every = [track for track in evidence.cast.footage.tracks.values() if track.origin != "object"]
            distances = self._among(evidence, every, report)
            labels = spectral_clusters(distances, people and min(people, len(distances)))
            if people:
                _separate_cooccurring(labels, distances, evidence.together)
            return {"labels": labels, "confidence": cluster_confidence(distances, labels)}

        key = self, people, self._keys(evidence, evidence.tracks), evidence.together.tolist()
        return Groups(**cached(evidence.project, "cp-groups-3", key, cluster))

    def _among(self, evidence: Evidence, measured: Sequence[Track], report: Report) -> np.ndarray:
        def measure(tracks: Sequence[Track]) -> np.ndarray:
            def compute() -> Arrays:
                descriptors = self._descriptors(evidence, tracks, sub_progress(report, 0, _DESCRIBING_SHARE))
                measuring = sub_progress(report, _DESCRIBING_SHARE, 1)
                return {"matrix": cp.track_distances(descriptors, self.method, measuring)}

            return cached(evidence.project, "cp-distances-3", (self, self._keys(evidence, tracks)), compute)["matrix"]

        return distances_among(evidence.tracks, measured, measure)

    def _descriptors(self, evidence: Evidence, tracks: Sequence[Track], report: Report | None) -> list[cp.Descriptor]:
        by_file = defaultdict(list)
        for track in tracks:
            by_file[stored_id(track.id) // _TRACKS_PER_FILE].append(track)
        batches, found = list(by_file.values()), dict[int, cp.Descriptor]()

        def fetch(batch: list[Track]) -> None:
            def describe() -> Arrays:
                return _packed([self._describe(evidence, track) for track in batch])

            packed = cached(evidence.project, "cp-tracks-3", (self, self._keys(evidence, batch)), describe)
            found.update(zip((track.id for track in batch), _unpacked(packed), strict=True))

        in_blocks(lambda start, stop: list(map(fetch, batches[start:stop])), len(batches), report)
        return [found[track.id] for track in tracks]

    def _describe(self, evidence: Evidence, track: Track) -> cp.Descriptor:
        return cp.describe_track([self.grey(evidence, face) for face in track.faces], self.method)

    def grey(self, evidence: Evidence, face: Face) -> np.ndarray:
        return crops.grey(evidence.crop(face), _SIDE, self.margin)

    @staticmethod
    def _keys(evidence: Evidence, tracks: Sequence[Track]) -> list[object]:
        return [[face_key(evidence.cast.films[track.film], face) for face in track.faces] for track in tracks]


class Profiles(Spectral):
    def explain(self, evidence: Evidence) -> ProfilePair:
        """How the distance between the evidence's two tracks comes about."""
        return ProfilePair(
            np.array([self.grey(evidence, track.best_face) for track in evidence.tracks]),
            cp.explain_pair(*(self._describe(evidence, track) for track in evidence.tracks)),
        )


def _separate_cooccurring(labels: np.ndarray, distances: np.ndarray, together: np.ndarray) -> None:
    """Of two faces in one frame and one cluster, move the more distant to the nearest cluster that can take it.

    Otherwise the constraint step would make a new person of it, beyond the number asked for.
    """
    both_ways = np.vstack([together, together[:, ::-1]])
    for pair in together.tolist():
        label = labels[pair[0]]
        if label == labels[pair[1]]:
            sizes = np.bincount(labels)
            means = np.array([np.bincount(labels, distances[row]) / sizes for row in pair])
            mover = means[:, label].argmax()
            means[mover, labels[both_ways[both_ways[:, 0] == pair[mover], 1]]] = np.inf
            if means[mover].min() < np.inf:
                labels[pair[mover]] = means[mover].argmin()


def _packed(descriptors: list[cp.Descriptor]) -> Arrays:
    """As a few long arrays: an archive with six for each track is slow to read."""
    packed = {}
    for name in descriptors[0]:
        packed[name] = np.concatenate([descriptor[name] for descriptor in descriptors], axis=None)
        packed[f"{name} shapes"] = np.array([descriptor[name].shape for descriptor in descriptors], int)
    return packed


def _unpacked(packed: Arrays) -> list[cp.Descriptor]:
    columns = {}
    for name in (name for name in packed if f"{name} shapes" in packed):
        shapes = packed[f"{name} shapes"]
        pieces = np.split(packed[name], shapes.prod(axis=1).cumsum()[:-1])
        columns[name] = [piece.reshape(shape) for piece, shape in zip(pieces, shapes.tolist(), strict=True)]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


CP, PA, KPA = Profiles("cp"), Spectral("pa"), Spectral("kpa")
