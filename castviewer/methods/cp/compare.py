"""One way to describe and compare tracks, for covariance profiles and for both baselines."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from castviewer.methods.cp import angles, tracks
from castviewer.methods.cp.pruning import Descriptor
from castviewer.methods.kernels import Progress

METHODS = ("cp", "pa", "kpa")
EXACT_UP_TO = 400
"""With more tracks than this, "cp" prunes unless told otherwise."""


def describe_track(crops: Iterable[ArrayLike], method: str = "cp") -> Descriptor:
    """Everything that `track_distances` needs of one track, as named plain arrays that `np.savez` can store.

    Parameters
    ----------
    crops : one or more grey images of any sizes, in order of time
        Grey levels from 0 to 255. For faces, cut a square of `CROP_SCALE` times the box, 32 pixels or more.
    method : "cp", "pa" or "kpa"
    """
    _check_method(method)
    arrays = tracks.describe(crops) if method == "cp" else angles.describe(crops, method == "kpa")
    return {**arrays, "method": np.array(method)}


def track_distances(
    descriptors: Sequence[Descriptor],
    method: str = "cp",
    progress: Progress | None = None,
    *,
    prune: bool | None = None,
) -> np.ndarray:
    """The distance between every pair of tracks: equation 8 for "cp", sin² of the least angle for the others.

    Parameters
    ----------
    descriptors : n results of `describe_track` for the same method
    progress
        Told the share done. It may raise, which cancels the work.
    prune
        Whether "cp" measures only each track's likely neighbours and estimates the other pairs.
        None prunes beyond `EXACT_UP_TO` tracks.

    Returns
    -------
    distances : float32, shape (n, n)
        Symmetric, finite, and 0 on the diagonal.
    """
    _check_method(method)
    if any(str(descriptor.get("method")) != method for descriptor in descriptors):
        raise ValueError(f"Every track must be described for the method {method}.")
    if len(descriptors) < 2:
        return np.zeros((len(descriptors), len(descriptors)), dtype=np.float32)
    if prune is None:
        prune = len(descriptors) > EXACT_UP_TO
    with threadpool_limits(1, "blas"):  # the blocks already fill the cores
        if method == "cp":
            return tracks.distances(descriptors, progress, exact=not prune)
        return angles.distances(descriptors, progress, method == "kpa")


def _check_method(method: str) -> None:
    if method not in METHODS:
        raise ValueError(f"Unknown method {method!r}: choose from {', '.join(METHODS)}.")
