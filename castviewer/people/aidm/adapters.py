"""The methods `aidm-paper`, `tangent` and `euclidean`, and the single terms that the paper's figures show."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from castviewer.methods import aidm
from castviewer.people.aidm.faces import Faces, settings_key
from castviewer.people.aidm.priors import Switches, default_prior, detector_family, prior_in_use, switches_of
from castviewer.people.cache import cached
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups, Report

_PAIRS_PER_BATCH = 20_000


class AffinePair(NamedTuple):
    crops: np.ndarray  # (2, 81, 81) grey, as the method takes them
    why: aidm.Explanation


@dataclass(frozen=True)
class Affine:
    """Grouping uses every stored face. The distance between two tracks is that of their best faces."""

    method: str
    switches: Switches | None = None  # None follows the project's
    has_default_prior: bool = False  # even where the user has applied another

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        faces = Faces(evidence)
        neighbours = self.neighbours(evidence, faces, report)
        best = faces.rows(track.best_face for track in evidence.tracks)
        tracks = np.unique(faces.track_ids, return_inverse=True)[1]
        cast = aidm.cluster_faces(neighbours, tracks, people, ignored=~np.isin(tracks, tracks[best]))
        return Groups(cast.labels[best], cast.confidence[best])

    def neighbours(self, evidence: Evidence, faces: Faces, report: Report) -> aidm.Neighbours:
        return faces.neighbours(self._settings(evidence), switches_of(evidence.project).exemplars, report)

    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        faces, settings = Faces(evidence), self._settings(evidence)
        best = faces.rows(track.best_face for track in evidence.tracks)

        def measure() -> dict[str, np.ndarray]:
            distances = faces.among(best, settings)
            return {"matrix": _symmetric(len(best), lambda pairs: distances.pairs(pairs).total, report)}

        key = settings_key(settings), faces.scale(settings), faces.sightings.speed_scale, faces.keys(best)
        return cached(evidence.project, "aidm-tracks-1", key, measure)["matrix"]

    def explain(self, evidence: Evidence) -> AffinePair:
        """How the distance between the evidence's two tracks comes about."""
        faces = Faces(evidence)
        distances = faces.among(faces.rows(track.best_face for track in evidence.tracks), self._settings(evidence))
        return AffinePair(distances.crops, distances.explain(0, 1))

    def _settings(self, evidence: Evidence) -> aidm.Settings:
        if self.method != "aidm":
            return aidm.Settings(self.method)
        on = self.switches or switches_of(evidence.project)
        prior = prior_in_use(evidence.cast) if on.deformation else None
        if self.has_default_prior:
            prior = default_prior(detector_family(evidence.cast))
        return aidm.Settings(self.method, prior, on.speed, on.shot, on.robust)


class SpeedAlone(Affine):
    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        faces = Faces(evidence)
        best = faces.rows(track.best_face for track in evidence.tracks)
        seen, weight = faces.sightings.subset(best), aidm.SPEED_SHARE * faces.scale(self._settings(evidence))
        return _symmetric(len(best), lambda pairs: weight * seen.speed_cost(pairs), report)


def _symmetric(count: int, measure: Callable[[np.ndarray], np.ndarray], report: Report) -> np.ndarray:
    """The matrix of `measure`, a few rows at a time, so that the list of pairs stays smaller than the matrix."""
    matrix = np.zeros((count, count), np.float32)
    step = max(_PAIRS_PER_BATCH // count, 1)
    for start in range(0, count, step):
        report(1 - (1 - start / count) ** 2)
        pairs = np.argwhere(np.arange(start, min(start + step, count))[:, None] < np.arange(count))
        pairs[:, 0] += start
        rows, columns = pairs.T
        matrix[rows, columns] = matrix[columns, rows] = measure(pairs)
    return matrix


AIDM, TANGENT, EUCLIDEAN = Affine("aidm"), Affine("tangent"), Affine("euclidean")
DEFAULT_PRIOR = Affine("aidm", has_default_prior=True)
NO_PRIORS = Affine("aidm", Switches(deformation=False, speed=False))
DEFORMATION = Affine("aidm", Switches(speed=False))
SPEED = SpeedAlone("aidm", Switches())
COMBINED = Affine("aidm", Switches())
