"""Distances between tracks, to be looked at."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.people.evidence import Evidence
from castviewer.people.methods import MAX_TRACKS, METHODS, Listing, Method, load_listed
from castviewer.project.project import Project
from castviewer.project.records import Track

PARTS = {
    "aidm/bare": Listing("Affine, no priors", "The aligned faces alone", "aidm.adapters:NO_PRIORS"),
    "aidm/deformation": Listing("Affine, deformation prior", "Unlikely warps cost extra", "aidm.adapters:DEFORMATION"),
    "aidm/speed": Listing("Speed prior alone", "Close in time, far apart in the picture", "aidm.adapters:SPEED"),
    "aidm/combined": Listing("Affine, both priors", "With deformation and speed priors", "aidm.adapters:COMBINED"),
}
"""Terms of a method, named method/part. They ignore the project's switches."""

MEASURES = METHODS | PARTS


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
        return method.distances(self._evidence(tracks), (job or Job()).stage("Measuring distances"))

    def explain(self, measure: str, first: Track, second: Track) -> Any:
        """What the method's `explain(evidence)` says of the pair, or None if it has none."""
        explain = getattr(_load(measure), "explain", None)
        return explain and explain(self._evidence([first, second]))

    def _evidence(self, tracks: Sequence[Track]) -> Evidence:
        cast = self._project.cast
        if any(cast.track(track.id).origin == "object" for track in tracks):
            raise CastviewerError("Distances are between faces, not objects.")
        return Evidence(self._project, cast, [cast.track(track.id) for track in tracks])


def _load(measure: str) -> Method:
    if measure not in MEASURES:
        raise CastviewerError(f"There is no method called {measure}: choose from {', '.join(MEASURES)}.")
    return load_listed(MEASURES[measure])
