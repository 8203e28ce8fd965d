"""The one list of grouping methods, for the window, the command line and the benchmarks."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from importlib import import_module
from typing import NamedTuple, Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from castviewer.errors import CastviewerError
from castviewer.people.evidence import Evidence

MAX_TRACKS = 10_000  # wherever every pair has a distance: a matrix of 400 MB

Report = Callable[[float], None]
"""Told the share done. It raises to cancel."""


class Groups(NamedTuple):
    """A row for each of the evidence's tracks."""

    labels: np.ndarray  # alike within a group; -1 for a track set aside
    confidence: np.ndarray  # 0 to 1


class Method(Protocol):
    """A distance between tracks and a way to group them. `constraints` runs after it, so it may ignore them."""

    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        """(tracks, tracks), symmetric, low for one person."""

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        """Into `people` groups, or as many as there seem to be."""


class Listing(NamedTuple):
    title: str
    summary: str
    place: str  # module:attribute, imported on first use, as quick commands must not wait for numba


DEFAULT_METHOD = "auto"
PIXEL_METHODS = {
    "aidm-paper": Listing(
        "Affine invariant (paper)", "Pixels warped onto each other, with priors", "aidm.adapters:AIDM"
    ),
    "tangent": Listing("Tangent (paper)", "A baseline: one step of warping on each scale", "aidm.adapters:TANGENT"),
    "euclidean": Listing("Euclidean (paper)", "A baseline: pixels compared as they are", "aidm.adapters:EUCLIDEAN"),
    "cp-paper": Listing("Covariance profiles (paper)", "The textures of whole tracks, in five regions", "profiles:CP"),
    "pa": Listing("Principal angles (paper)", "A baseline: the angle between tracks' pixels", "profiles:PA"),
    "kpa": Listing("Kernel angles (paper)", "A baseline: the same through a Gaussian kernel", "profiles:KPA"),
}
"""The papers' own forms and their baselines, which need no face model."""

METHODS = {
    "auto": Listing("Automatic", "Faces, clothes and who is in the scene, weighed on the film itself", "auto:AUTO"),
    "aidm": Listing("Affine invariant", "The face network's maps warped onto each other, and clothes", "on_maps:AIDM"),
    "cp": Listing("Covariance profiles", "Five regions of the face network's maps, and clothes", "on_maps:CP"),
} | PIXEL_METHODS


def load_method(name: str) -> Method:
    require_method(name)
    return load_listed(METHODS[name])


def load_object_method() -> Method:
    return load_listed(Listing("Objects", "What the user follows that is not a face", "objects:OBJECTS"))


def repeatable() -> AbstractContextManager[object]:
    """For running a loaded method: sums, and so groups, would differ with the number of threads."""
    return threadpool_limits(1, "blas")


def load_listed(listing: Listing) -> Method:
    module, attribute = listing.place.split(":")
    return getattr(import_module(f"{__package__}.{module}"), attribute)


def require_method(name: str, listings: Mapping[str, Listing] = METHODS) -> None:
    if name not in listings:
        raise CastviewerError(f"There is no method called {name}: choose from {', '.join(listings)}.")
