"""Equation 8 on a network's feature maps, which have many channels and few places, in place of grey pixels."""

import numpy as np
from numpy import float32
from numpy.typing import ArrayLike

from castviewer.methods.aidm._preprocessing import grid
from castviewer.methods.aidm.alignment import ITERATIONS, Alignments, _check_method, _checked_pairs
from castviewer.methods.aidm.deformation import DeformationPrior
from castviewer.methods.aidm.distances import DEFORMATION_SHARE
from castviewer.methods.aidm.solver import TOLERANCE, _prior_cost, _regularised_step
from castviewer.methods.kernels import Progress, in_blocks, kernel

NEIGHBOURS = 48
"""Each map is aligned with this many of its nearest."""

_FAR_PAIRS = 2  # aligned for each map as well, to learn what alignment gains among strangers
_PAIRS_PER_TASK = 1024


def align_maps(
    maps: ArrayLike,
    pairs: ArrayLike,
    method: str = "aidm",
    prior: DeformationPrior | None = None,
    progress: Progress | None = None,
) -> Alignments:
    """Minimise ½ |u − v|² + aᵀΛa over the warp a, where u and v are two maps warped halfway and of length 1.

    Parameters
    ----------
    maps : array_like, shape (n, side, side, channels)
    pairs : array_like of int, shape (m, 2)
    method : {"aidm", "tangent", "euclidean"}
        Iterate, take one unregularised step, or keep a = 0.
    prior : DeformationPrior, optional
        Gives Λ. Only "aidm" uses it.
    progress : Progress, optional
    """
    _check_method(method)
    stack = _unit_maps(maps)
    indices = _checked_pairs(pairs, len(stack))
    precision = np.zeros((6, 6))
    if prior and method == "aidm":
        precision = DEFORMATION_SHARE * np.linalg.inv(prior.covariance) / 2
    settings = grid(stack.shape[1]), precision, ITERATIONS if method == "aidm" else 0, method == "tangent"
    results = np.empty((len(indices), 8))

    def work(start: int, stop: int) -> None:
        rows = slice(start * _PAIRS_PER_TASK, stop * _PAIRS_PER_TASK)
        _align_pairs(stack, indices[rows], *settings, results[rows])

    in_blocks(work, -(-len(indices) // _PAIRS_PER_TASK), progress)
    return Alignments(results[:, 0], results[:, 1], results[:, 2:])


def map_distances(
    maps: ArrayLike, method: str = "aidm", prior: DeformationPrior | None = None, progress: Progress | None = None
) -> np.ndarray:
    """The minimum of `align_maps` between each map and its nearest by Euclidean distance, and an estimate elsewhere.

    The estimate is the Euclidean distance, less the share of it that alignment takes from far pairs.

    Parameters
    ----------
    maps, method, prior, progress
        As for `align_maps`.

    Returns
    -------
    distances : ndarray of float32, shape (n, n)
    """
    _check_method(method)
    stack = _unit_maps(maps)
    count, vectors = len(stack), stack.reshape(len(stack), -1)
    distances = vectors @ vectors.T
    np.maximum(np.subtract(1, distances, out=distances), 0, out=distances)
    if method != "euclidean" and count > 1:
        keep, rows = min(NEIGHBOURS, count - 1), np.arange(count)[:, None]
        nearest = np.array([np.argpartition(row, keep)[: keep + 1].copy() for row in distances])
        partners = np.hstack([nearest, np.random.default_rng(0).integers(count, size=(count, _FAR_PAIRS))])
        first, second = np.divmod(np.unique(np.minimum(rows, partners) * count + np.maximum(rows, partners)), count)
        found = align_maps(stack, np.c_[first, second], method, prior, progress)
        aligned, unaligned = found.image + found.deformation, distances[first, second]
        is_far = unaligned >= np.quantile(unaligned, 0.9)
        distances *= aligned[is_far].sum() / max(unaligned[is_far].sum(), 1e-9)
        distances[first, second] = distances[second, first] = aligned
    np.fill_diagonal(distances, 0)
    return distances


def _unit_maps(maps: ArrayLike) -> np.ndarray:
    stack = np.array(maps, float32, order="C")
    if stack.ndim != 4 or stack.shape[1] != stack.shape[2] or stack.shape[1] < 2 or not np.isfinite(stack).all():
        raise ValueError(f"Maps must be finite numbers of shape (n, side, side, channels), not {stack.shape}.")
    stack /= np.maximum(np.sqrt(np.einsum("nyxc,nyxc->n", stack, stack)), 1e-9)[:, None, None, None]
    return stack


@kernel
def _align_pairs(
    maps: np.ndarray,
    pairs: np.ndarray,
    places: np.ndarray,
    precision: np.ndarray,
    iterations: int,
    linearised: bool,
    results: np.ndarray,
) -> None:
    warped = np.empty((2, *maps.shape[1:]), float32)
    system, step = np.empty((7, 6)), np.empty(6)
    for row in range(len(pairs)):
        first, second, warp = maps[pairs[row, 0]], maps[pairs[row, 1]], results[row, 2:]
        warp[:] = 0
        cost = _cost(first, second, warp, places, warped)
        if linearised:
            cost -= _newton_step(warped, warp, places, precision, system, step)
            warp += step
        improved = True
        for _ in range(iterations):
            if not improved:
                step *= 0.5
            elif _newton_step(warped, warp, places, precision, system, step) <= TOLERANCE * cost:
                break
            trial = warp + step
            trial_cost = _cost(first, second, trial, places, warped) + _prior_cost(trial, precision)
            improved = trial_cost < cost
            if improved:
                cost, warp[:] = trial_cost, trial
        results[row, 1] = _prior_cost(warp, precision)
        results[row, 0] = max(cost - results[row, 1], 0.0)


@kernel
def _cost(first: np.ndarray, second: np.ndarray, warp: np.ndarray, places: np.ndarray, warped: np.ndarray) -> float:
    """One minus the correlation at `warp`. Leaves the two maps in `warped`."""
    _resample(first, warp, 0.5, places, warped[0])
    _resample(second, warp, -0.5, places, warped[1])
    u, v, product = warped[0].ravel(), warped[1].ravel(), float32(0)
    for i in range(len(u)):
        product += u[i] * v[i]
    return 1 - float(product)


@kernel
def _resample(source: np.ndarray, warp: np.ndarray, share: float, places: np.ndarray, out: np.ndarray) -> None:
    """The map at (1 + share G) x, at length 1, so that no warp gains by finding a dull patch."""
    side, energy = len(source), float32(1e-12)
    for row in range(side):
        for column in range(side):
            x, y = places[0, row, column], places[1, row, column]
            across = min(max(x + share * (warp[0] * x + warp[1] * y + warp[2]) + 1, 0) * (side - 1) / 2, side - 1.0001)
            down = min(max(y + share * (warp[3] * x + warp[4] * y + warp[5]) + 1, 0) * (side - 1) / 2, side - 1.0001)
            left, top = int(across), int(down)
            a, b = float32(across - left), float32(down - top)
            p, q, r, s = source[top, left], source[top, left + 1], source[top + 1, left], source[top + 1, left + 1]
            here = out[row, column]
            for c in range(len(here)):
                upper, lower = p[c] + a * (q[c] - p[c]), r[c] + a * (s[c] - r[c])
                here[c] = upper + b * (lower - upper)
                energy += here[c] * here[c]
    flat, gain = out.ravel(), float32(energy**-0.5)
    for i in range(len(flat)):
        flat[i] *= gain


@kernel
def _newton_step(
    warped: np.ndarray,
    warp: np.ndarray,
    places: np.ndarray,
    precision: np.ndarray,
    system: np.ndarray,
    step: np.ndarray,
) -> float:
    """Solve equation 8 about `warp` into `step`, and return the fall in cost that it predicts."""
    u, v, side = warped[0], warped[1], warped.shape[1]
    system[:] = 0
    for row in range(side):
        top, bottom = max(row - 1, 0), min(row + 1, side - 1)
        for column in range(side):
            left, right = max(column - 1, 0), min(column + 1, side - 1)
            per_x, per_y = float32((side - 1) / 4 / (right - left)), float32((side - 1) / 4 / (bottom - top))
            xx = xy = yy = xr = yr = float32(0)
            for c in range(u.shape[2]):
                dx = per_x * (u[row, right, c] + v[row, right, c] - u[row, left, c] - v[row, left, c])
                dy = per_y * (u[bottom, column, c] + v[bottom, column, c] - u[top, column, c] - v[top, column, c])
                residual = u[row, column, c] - v[row, column, c]
                xx, xy, yy, xr, yr = xx + dx * dx, xy + dx * dy, yy + dy * dy, xr + dx * residual, yr + dy * residual
            place = places[0, row, column], places[1, row, column], float32(1)
            for i in range(3):
                system[6, i] += xr * place[i]
                system[6, 3 + i] += yr * place[i]
                for j in range(3):  # `_solve` reads the lower triangle alone
                    system[i, j] += xx * place[i] * place[j]
                    system[3 + i, j] += xy * place[i] * place[j]
                    system[3 + i, 3 + j] += yy * place[i] * place[j]
    return _regularised_step(system, warp, precision, step)
