"""Alignment: under growing warps, where it diverges, and under occlusion."""

import numpy as np

from benchmarks.aidm.report import panels, table
from benchmarks.aidm.stills import lfw, lfw_crop, lfw_photos, lfw_prior, orl
from castviewer.methods.aidm import EXTREME_WARP, GENERIC_PRIOR, METHODS, FaceDistances, Settings
from castviewer.methods.aidm._preprocessing import pyramids
from castviewer.methods.aidm._warps import half_warp
from castviewer.methods.aidm.alignment import align

_FACES = 100
_CORNERS = np.array([[-0.5, -0.5, 0.5, 0.5], [-0.5, 0.5, -0.5, 0.5], [1, 1, 1, 1]])


def warped_views(movement: float) -> tuple[np.ndarray, np.ndarray]:
    """Two views (2, n, 81, 81) of each face and the warps (n, 6), which move its corners `movement` pixels."""
    photos = lfw_photos()[0][::8][:_FACES]
    parameters = np.random.default_rng(0).normal(size=(len(photos), 6))
    parameters *= movement / _movement(parameters)[:, None]
    warps = np.linalg.inv(half_warp([parameters, -parameters]))
    return np.array([list(map(lfw_crop, photos, side)) for side in warps]), parameters


def growing() -> None:
    """Each warped face looks for its twin among 100. No priors and no robust kernel, so only the solver differs."""
    movements = [0, 2, 4, 6, 8, 10, 12, 16, 20]
    pairs = np.indices((_FACES, _FACES)).reshape(2, -1).T + np.array([0, _FACES])
    found, twin = np.empty((2, len(movements), len(METHODS)))
    for row, movement in enumerate(movements):
        faces = pyramids(np.vstack(warped_views(movement)[0]))
        for column, method in enumerate(METHODS):
            matrix = align(faces, pairs, method).image.reshape(_FACES, _FACES)
            found[row, column] = np.mean(matrix.argmin(axis=1) == np.arange(_FACES))
            twin[row, column] = np.median(matrix.diagonal())
    columns = ["pixels", *(f"{what}: {method}" for what in ("found", "distance") for method in METHODS)]
    table("Growing warps", columns, np.c_[movements, found, twin.round(3)])
    with panels("growing-warps", 2) as axes:
        for axis, values, title in zip(axes, (found, twin), ("twins found", "distance to the twin"), strict=True):
            axis.plot(movements, values, marker="o", label=METHODS)
            axis.set(title=title, xlabel="movement, pixels")
            axis.legend()


def divergence() -> None:
    """Two photographs of one person never need an extreme warp, so a pair that ends at one has diverged."""
    rows = []
    for name, (crops, people), prior in (("ORL", orl(), GENERIC_PRIOR), ("LFW", lfw(), lfw_prior())):
        pairs = np.argwhere(np.triu(people[:, None] == people, 1))
        variants = Settings("tangent"), Settings(deformation=None), Settings(deformation=prior)
        warps = [FaceDistances(crops, None, settings).warps(pairs) for settings in variants]
        tangent, free, held = (np.abs(parameters).max(axis=1) > EXTREME_WARP for parameters in warps)
        shares = tangent.mean(), free.mean(), held.mean(), 1 - held[free].mean()
        rows.append((name, len(pairs), *(f"{share:.2%}" for share in shares)))
    table("Diverging pairs", ["set", "pairs", "tangent", "no prior", "prior", "repaired"], rows)


def occlusion() -> None:
    """Figure 12: a white square covers part of one view."""
    rows, pairs = [], np.arange(2 * _FACES).reshape(2, -1).T
    for side in (0, 12, 20, 28):
        views, truth = warped_views(6)
        views[0, :, 42 : 42 + side, 22 : 22 + side] = 255
        faces = pyramids(np.vstack(views))
        errors = [_movement(align(faces, pairs, robust=robust).parameters - truth) for robust in (False, True)]
        rows.append((side, *np.median(errors, axis=1)))
    table("Median error in pixels under occlusion", ["square's side", "squared residual", "robust kernel"], rows)


def _movement(parameters: np.ndarray) -> np.ndarray:
    """How far each warp moves the corners of the face, on average, in a crop's pixels."""
    return 40 * np.linalg.norm(parameters.reshape(-1, 2, 3) @ _CORNERS, axis=1).mean(axis=1)
