"""The distance between two images: iterated (`aidm`), `tangent` and `euclidean`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.aidm._preprocessing import LEVEL_SIZES, grid, pixel_weights
from castviewer.methods.aidm.solver import align_pairs
from castviewer.methods.kernels import Progress, in_blocks

METHODS = ("aidm", "tangent", "euclidean")
ITERATIONS = 5
"""The most steps on one level of the pyramid."""

_ROBUST_SCALE = 1.5  # the residual, in standard deviations of a face, that counts half its square
_PAIRS_PER_TASK = 256


class Alignments(NamedTuple):
    """The minimum of equation 8 for each of m pairs."""

    image: np.ndarray  #: (m,), the image term
    deformation: np.ndarray  #: (m,), the prior's term aᵀΛa
    parameters: np.ndarray  #: (m, 6), the warp a


def align(
    face_pyramids: np.ndarray,
    pairs: ArrayLike,
    method: str = "aidm",
    *,
    precision: np.ndarray | None = None,
    robust: bool = False,
    progress: Progress | None = None,
) -> Alignments:
    """Minimise ½ Σ w ρ(u − v) + aᵀΛa over the warp a, for each pair (equations 5 and 8).

    u and v are the faces, each warped halfway by a and scaled to unit variance under the feather's weights w.
    With ρ(r) = r² the image term is one minus their correlation: 0 for a face and itself, at most 2.

    Parameters
    ----------
    face_pyramids : ndarray, shape (n, pixels)
        From `pyramids`.
    pairs : array_like of int, shape (m, 2)
    method : {"aidm", "tangent", "euclidean"}
        Iterate, take one unregularised step on each level, or keep a = 0.
    precision : ndarray, shape (6, 6), optional
        Λ. Only "aidm" uses it.
    robust : bool
        Use ρ(r) = r² / (1 + (r / 1.5)²), so that an occlusion counts less.
    progress : Progress, optional
    """
    _check_method(method)
    points = np.vstack([np.hstack([grid(size).reshape(2, -1) for size in LEVEL_SIZES]), pixel_weights()])
    if face_pyramids.shape[1:] != points.shape[1:]:
        raise ValueError("Faces must be turned into pyramids before they are aligned.")
    if precision is None or method != "aidm":
        precision = np.zeros((6, 6))
    if np.shape(precision) != (6, 6) or not np.isfinite(precision).all():
        raise ValueError("The prior's precision must be a finite 6 x 6 matrix.")
    indices = _checked_pairs(pairs, len(face_pyramids))
    faces = np.ascontiguousarray(face_pyramids, np.float32)
    settings = (
        np.array(LEVEL_SIZES),
        points,
        np.array(precision, float, order="C"),
        _ROBUST_SCALE**-2 if robust else 0.0,
        ITERATIONS if method == "aidm" else 0,
        method == "tangent",
    )
    results = np.empty((len(indices), 8))

    def work(start: int, stop: int) -> None:
        rows = slice(start * _PAIRS_PER_TASK, stop * _PAIRS_PER_TASK)
        align_pairs(faces, indices[rows], *settings, results[rows])

    in_blocks(work, -(-len(indices) // _PAIRS_PER_TASK), progress)
    return Alignments(results[:, 0], results[:, 1], results[:, 2:])


def _check_method(method: str) -> None:
    if method not in METHODS:
        raise ValueError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")


def _checked_pairs(pairs: ArrayLike, count: int) -> np.ndarray:
    """`pairs` as (m, 2) indices below `count`, or a ValueError."""
    array = np.asarray(pairs)
    if array.size == 0:
        return np.empty((0, 2), np.int64)
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu":
        raise ValueError("Pairs must be whole numbers in an array of shape (m, 2).")
    if array.min() < 0 or array.max() >= count:
        raise ValueError(f"A pair names a face that is not among the {count} given.")
    return np.array(array, np.int64, order="C")
