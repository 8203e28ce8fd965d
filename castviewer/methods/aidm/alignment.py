"""The distance between two images: iterated (`aidm`), `tangent` and `euclidean`."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.aidm.preprocessing import LEVEL_SIZES, grid, pixel_weights
from castviewer.methods.aidm.solver import align_pairs
from castviewer.methods.kernels import Progress, in_blocks

METHODS = ("aidm", "tangent", "euclidean")
ITERATIONS = 5
"""The most steps on one level of the pyramid."""

_ROBUST_SCALE = 1.5  # the residual, in standard deviations of a face, that counts half its square
_PAIRS_PER_TASK = 256


class Alignments(NamedTuple):
    """Of m pairs: the image term (m,), the prior's term aᵀΛa (m,) and the parameters a (m, 6)."""

    image: np.ndarray
    deformation: np.ndarray
    parameters: np.ndarray


def align(
    face_pyramids: np.ndarray,
    pairs: ArrayLike,
    method: str = "aidm",
    *,
    precision: np.ndarray | None = None,
    robust: bool = False,
    progress: Progress | None = None,
) -> Alignments:
    """Minimise ½ Σ w ρ(u − v) + aᵀΛa for each pair (equations 5 and 8).

    u and v are the faces, each warped halfway by a and scaled to unit variance under the feather's weights w.
    The image term is therefore one minus their correlation: 0 for a face and itself, at most 2.

    face_pyramids: (n, pixels), from `pyramids`.
    pairs: (m, 2) indices of faces.
    method: "aidm" iterates, "tangent" takes one unregularised step on each level, "euclidean" keeps a = 0.
    precision: Λ, (6, 6); none by default. Only "aidm" uses it.
    robust: ρ(r) = r² / (1 + (r / 1.5)²) in place of r², so that an occlusion counts less.
    """
    check_method(method)
    points = np.vstack([np.hstack([grid(size).reshape(2, -1) for size in LEVEL_SIZES]), pixel_weights()])
    if face_pyramids.shape[1:] != points.shape[1:]:
        raise ValueError("Faces must be turned into pyramids before they are aligned.")
    if precision is None or method != "aidm":
        precision = np.zeros((6, 6))
    if np.shape(precision) != (6, 6) or not np.isfinite(precision).all():
        raise ValueError("The prior's precision must be a finite 6 x 6 matrix.")
    indices = checked_pairs(pairs, len(face_pyramids))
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


def check_method(method: str) -> None:
    """Raise a ValueError unless `method` is one of `METHODS`."""
    if method not in METHODS:
        raise ValueError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")


def checked_pairs(pairs: ArrayLike, count: int) -> np.ndarray:
    """`pairs` as (m, 2) indices below `count`, or a ValueError."""
    array = np.asarray(pairs)
    if array.size == 0:
        return np.empty((0, 2), np.int64)
    if array.ndim != 2 or array.shape[1] != 2 or array.dtype.kind not in "iu":
        raise ValueError("Pairs must be whole numbers in an array of shape (m, 2).")
    if array.min() < 0 or array.max() >= count:
        raise ValueError(f"A pair names a face that is not among the {count} given.")
    return np.array(array, np.int64, order="C")
