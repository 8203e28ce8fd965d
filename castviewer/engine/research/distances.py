"""Each method's distances between tracks, an explanation of one pair, and the method's scores."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from castviewer.engine.job import Job
from castviewer.engine.research.agreement import Scores, agreement, scored_tracks
from castviewer.engine.research.figures import Cluster, medoid_clusters
from castviewer.errors import CastviewerError
from castviewer.people.aidm import adapters
from castviewer.people.auto import AUTO
from castviewer.people.evidence import Evidence
from castviewer.people.methods import (
    DEFAULT_METHOD,
    MAX_TRACKS,
    METHODS,
    PIXEL_METHODS,
    Listing,
    Method,
    load_listed,
    repeatable,
    require_method,
)
from castviewer.project.project import Project
from castviewer.project.records import Track

PARTS = {
    "aidm/bare": Listing("Affine, no priors", "The aligned faces alone", "aidm.adapters:NO_PRIORS"),
    "aidm/deformation": Listing("Affine, deformation prior", "Unlikely warps cost extra", "aidm.adapters:DEFORMATION"),
    "aidm/speed": Listing("Speed prior alone", "Close in time, far apart in the picture", "aidm.adapters:SPEED"),
    "aidm/combined": Listing("Affine, both priors", "With deformation and speed priors", "aidm.adapters:COMBINED"),
}
"""Terms of `aidm-paper`. They ignore the project's switches."""

BASELINES = {
    "tangent/maps": Listing("Tangent", "A baseline for the affine invariant method", "on_maps:TANGENT"),
    "euclidean/maps": Listing("Euclidean", "A baseline for the affine invariant method", "on_maps:EUCLIDEAN"),
    "pa/maps": Listing("Principal angles", "A baseline for covariance profiles", "on_maps:PA"),
    "kpa/maps": Listing("Kernel angles", "A baseline for covariance profiles", "on_maps:KPA"),
}
"""With the same feature maps, scene cues and grouping as `aidm` and `cp`."""

_DEFAULT_PRIOR = Listing("Affine, default prior", "With the detector's own prior", "aidm.adapters:DEFAULT_PRIOR")

WITH_NETWORK = {name: listing for name, listing in METHODS.items() if name not in PIXEL_METHODS} | BASELINES
MEASURES = WITH_NETWORK | PIXEL_METHODS | PARTS
SCORED = WITH_NETWORK | PIXEL_METHODS | {"aidm/default": _DEFAULT_PRIOR, "aidm/bare": PARTS["aidm/bare"]}
"""What can be scored: the methods, their baselines, and `aidm-paper` with the default prior and with none."""

WITH_MEDOIDS = {"aidm-paper": adapters.AIDM, "tangent": adapters.TANGENT, "euclidean": adapters.EUCLIDEAN}


class CuePair(NamedTuple):
    odds: dict[str, float]  # by cue, its share of the log odds that two tracks are one person


class Distances:
    """A `measure` is a key of `MEASURES`."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def matrix(self, measure: str, tracks: Sequence[Track], job: Job | None = None) -> np.ndarray:
        """(tracks, tracks), symmetric, low for one person."""
        method = _load(measure)
        if not tracks:
            raise CastviewerError("There are no faces to measure distances between.")
        if len(tracks) > MAX_TRACKS:
            raise CastviewerError(f"Distances are limited to {MAX_TRACKS:,} tracks: choose some people or films.")
        with repeatable():
            return method.distances(self._evidence(tracks), (job or Job()).stage("Measuring distances"))

    def score(self, method: str, tracks: Sequence[Track] | None = None, job: Job | None = None) -> Scores:
        """How far the method's own groups agree with the cast, which stays as it is. By default, on `scored_tracks`."""
        grouping = _load(method, SCORED)
        evidence = self._evidence(scored_tracks(self._project.cast) if tracks is None else tracks)
        return agreement(grouping, evidence, (job or Job()).stage(f"Scoring “{SCORED[method].title}”"))

    def medoids(self, method: str, count: int, job: Job | None = None) -> list[Cluster]:
        """The first paper's cast list: `count` clusters of single faces, the largest first. See `WITH_MEDOIDS`."""
        require_method(method, {name: METHODS[name] for name in WITH_MEDOIDS})
        if count < 1:
            raise CastviewerError("The number of clusters must be 1 or more.")
        if not (tracks := self._project.cast.face_tracks):
            return []
        with repeatable():
            report = (job or Job()).stage("Finding medoids")
            return medoid_clusters(WITH_MEDOIDS[method], self._evidence(tracks), count, report)

    def explain(self, measure: str, first: Track, second: Track) -> Any:
        """What the method's `explain(evidence)` says of the pair, or None if it has none. `auto` gives a `CuePair`."""
        if measure == DEFAULT_METHOD:  # its cues are measured against the film's other tracks
            pair, every = self._evidence([first, second]).tracks, list(self._project.cast.face_tracks)
            every += [track for track in pair if track not in every]
            with repeatable():
                return CuePair(AUTO.explain(self._evidence(every), *map(every.index, pair)))
        explain = getattr(_load(measure), "explain", None)
        return explain and explain(self._evidence([first, second]))

    def _evidence(self, tracks: Sequence[Track]) -> Evidence:
        cast = self._project.cast
        if any(cast.track(track.id).origin == "object" for track in tracks):
            raise CastviewerError("Distances are between faces, not objects.")
        return Evidence(self._project, cast, [cast.track(track.id) for track in tracks])


def _load(name: str, listings: Mapping[str, Listing] = MEASURES) -> Method:
    require_method(name, listings)
    return load_listed(listings[name])
