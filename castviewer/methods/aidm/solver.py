"""The compiled core of equations 5 to 8: Gauss-Newton alignment of pairs of pyramids.

The best latent image is the mean of the two warped faces u and v, which leaves the cost
½ Σ w (u − v)² + aᵀΛa. Eliminating it from equation 8 in the same way leaves a 6 × 6 system for each step.
Work on pixels is in float32 and in flat loops, which is what lets LLVM vectorise it.
"""

import numpy as np
from numpy import float32, uint32, uint64

from castviewer.methods.kernels import kernel

MAX_STRETCH = 0.7
"""The largest singular value allowed of G's linear part: neither face is scaled beyond 1 ± 0.35."""

TOLERANCE = 1e-3  # stop when a step is predicted to lower the cost by less than this share
_DAMPING = 1e-7  # keeps the system of a flat image solvable
_MIN_ENERGY = 1e-12
_FIXED_POINT = 768  # a level of unit variance and 41² pixels stays within ±41, so this fits 16 bits


@kernel
def align_pairs(
    pyramids: np.ndarray,
    pairs: np.ndarray,
    sizes: np.ndarray,
    points: np.ndarray,
    precision: np.ndarray,
    softness: float,
    iterations: int,
    linearised: bool,
    results: np.ndarray,
) -> None:
    """Solve equation 8 for each pair, from the coarsest level to the finest. `align` checks the input and calls this.

    Parameters
    ----------
    pyramids, pairs, precision
        As for `align`.
    sizes : ndarray, shape (levels,)
        The side of each level.
    points : ndarray, shape (3, pixels)
        The x, y and weight of each pixel of a pyramid.
    softness : float
        A residual r costs r² / (1 + softness r²).
    iterations : int
        The most steps on one level.
    linearised : bool
        Take one unchecked step a level, and give the cost that the last predicts: the tangent distance (equation 7).
    results : ndarray, shape (m, 8)
        Filled with each pair's image term, prior term and six parameters.
    """
    largest = sizes[-1] ** 2
    planes = np.empty((5, largest), float32)
    packed = np.empty((3, largest), uint64)
    corners = np.empty(largest, uint32)
    system = np.empty((7, 6))
    trial, step = np.empty(6), np.empty(6)
    soft = float32(softness)
    for row in range(len(pairs)):
        warp = results[row, 2:]
        warp[:] = 0
        start, cost = 0, 0.0
        for size in sizes:
            stop = start + size * size
            faces = pyramids[pairs[row, 0], start:stop], pyramids[pairs[row, 1], start:stop]
            level = size, points[0, start:stop], points[1, start:stop], points[2, start:stop]
            start = stop
            _pack(faces[0], size, packed[0])
            _pack(faces[1], size, packed[1])
            cost = _image_cost(packed, level, warp, soft, planes, corners) + _prior_cost(warp, precision)
            if linearised:
                cost -= _newton_step(level, warp, precision, soft, planes, system, step)
                warp += step
                continue
            if _unwarped_cost(faces, level, soft, planes) < cost:  # the coarser level's warp is worse than none
                warp[:] = 0
                cost = _image_cost(packed, level, warp, soft, planes, corners)
            improved = True
            for _ in range(iterations):
                if not improved:
                    step *= 0.5
                elif _newton_step(level, warp, precision, soft, planes, system, step) <= TOLERANCE * cost:
                    break
                for k in range(6):
                    trial[k] = warp[k] + step[k]
                improved = False
                if _stretch(trial) <= MAX_STRETCH:
                    trial_cost = _image_cost(packed, level, trial, soft, planes, corners)
                    trial_cost += _prior_cost(trial, precision)
                    if trial_cost < cost:
                        cost, improved = trial_cost, True
                        for k in range(6):
                            warp[k] = trial[k]
        results[row, 1] = _prior_cost(warp, precision)
        results[row, 0] = max(cost - results[row, 1], 0.0)


@kernel
def _pack(image: np.ndarray, size: int, packed: np.ndarray) -> None:
    """Each pixel's 2 x 2 neighbourhood as four 16-bit numbers, so that one load serves an interpolation."""
    right, below, diagonal = image[1:], image[size:], image[size + 1 :]
    parts, gain = packed.view(np.int16), float32(_FIXED_POINT)
    for i in range(len(diagonal)):
        parts[4 * i], parts[4 * i + 1] = np.int32(np.rint(gain * image[i])), np.int32(np.rint(gain * right[i]))
        parts[4 * i + 2] = np.int32(np.rint(gain * below[i]))
        parts[4 * i + 3] = np.int32(np.rint(gain * diagonal[i]))


@kernel
def _image_cost(
    packed: np.ndarray, level: tuple, warp: np.ndarray, soft: float32, planes: np.ndarray, corners: np.ndarray
) -> float:
    """The image term at `warp`. Leaves the two warped faces, at unit variance, in the first two planes."""
    _resample(packed[0], level, warp, 0.5, planes[0], planes[2], planes[3], corners, packed[2])
    _resample(packed[1], level, warp, -0.5, planes[1], planes[2], planes[3], corners, packed[2])
    return _difference(planes[0], planes[1], level[3], soft)


@kernel
def _unwarped_cost(faces: tuple, level: tuple, soft: float32, planes: np.ndarray) -> float:
    first, second = planes[2], planes[3]
    for i in range(len(faces[0])):
        first[i], second[i] = faces[0][i], faces[1][i]
    return _difference(first, second, level[3], soft)


@kernel
def _resample(
    image: np.ndarray,
    level: tuple,
    warp: np.ndarray,
    share: float,
    out: np.ndarray,
    across: np.ndarray,
    down: np.ndarray,
    corners: np.ndarray,
    fetched: np.ndarray,
) -> None:
    """Sample a packed image at (1 + share G) x. The look-ups have a loop to themselves: the rest vectorises."""
    size, xs, ys, _ = level
    half = (size - 1) / 2
    xx, xy = float32(half * (1 + share * warp[0])), float32(half * share * warp[1])
    yx, yy = float32(half * share * warp[3]), float32(half * (1 + share * warp[4]))
    x0, y0 = float32(half * (1 + share * warp[2])), float32(half * (1 + share * warp[5]))
    zero, last, width = float32(0), float32(size - 1.0001), float32(size)
    for i in range(len(xs)):
        x, y = xx * xs[i] + xy * ys[i] + x0, yx * xs[i] + yy * ys[i] + y0
        x, y = x if x > zero else zero, y if y > zero else zero
        x, y = x if x < last else last, y if y < last else last
        column, row = np.floor(x), np.floor(y)
        across[i], down[i] = x - column, y - row
        corners[i] = np.int32(row * width + column)
    for i in range(len(xs)):
        fetched[i] = image[corners[i]]
    parts = fetched.view(np.int16)
    for i in range(len(xs)):
        top, bottom = float32(parts[4 * i]), float32(parts[4 * i + 2])
        top += across[i] * (float32(parts[4 * i + 1]) - top)
        bottom += across[i] * (float32(parts[4 * i + 3]) - bottom)
        out[i] = top + down[i] * (bottom - top)


@kernel
def _difference(first: np.ndarray, second: np.ndarray, weights: np.ndarray, soft: float32) -> float:
    """Scale both to unit variance under the weights, so that no warp gains by zooming onto a flat patch."""
    first_energy = second_energy = float32(_MIN_ENERGY)
    for i in range(len(weights)):
        first_energy += weights[i] * first[i] * first[i]
        second_energy += weights[i] * second[i] * second[i]
    first_gain, second_gain = float32(first_energy**-0.5), float32(second_energy**-0.5)
    total = float32(0)
    for i in range(len(weights)):
        u, v = first[i] * first_gain, second[i] * second_gain
        first[i], second[i] = u, v
        square = (u - v) * (u - v)
        total += weights[i] * square / (float32(1) + soft * square)
    return 0.5 * float(total)


@kernel
def _newton_step(
    level: tuple,
    warp: np.ndarray,
    precision: np.ndarray,
    soft: float32,
    planes: np.ndarray,
    system: np.ndarray,
    step: np.ndarray,
) -> float:
    """Solve equation 8 about `warp` into `step`, and return the fall in cost that it predicts."""
    size = level[0]
    grad_x, grad_y = planes[2], planes[3]
    grad_x[: size * size] = 0
    grad_y[: size * size] = 0
    _add_gradient(planes[0], size, warp, 0.5, grad_x, grad_y)
    _add_gradient(planes[1], size, warp, -0.5, grad_x, grad_y)
    _normal_equations(level, planes, soft, system)
    return _regularised_step(system, warp, precision, step)


@kernel
def _regularised_step(system: np.ndarray, warp: np.ndarray, precision: np.ndarray, step: np.ndarray) -> float:
    """Add the prior to the image's normal equations, and `_solve` them."""
    for i in range(6):
        system[i, i] += _DAMPING
        for j in range(6):
            system[i, j] += 2 * precision[i, j]
            system[6, i] += 2 * precision[i, j] * warp[j]
    return _solve(system, step)


@kernel
def _add_gradient(
    warped: np.ndarray, size: int, warp: np.ndarray, share: float, grad_x: np.ndarray, grad_y: np.ndarray
) -> None:
    """Add half a face's gradient: central differences of its warped image, mapped back to its own axes."""
    xx, xy, yx, yy = 1 + share * warp[0], share * warp[1], share * warp[3], 1 + share * warp[4]
    scale = (size - 1) / 8 / max(abs(xx * yy - xy * yx), 1e-2)
    a, b, c, d = float32(scale * yy), float32(-scale * yx), float32(-scale * xy), float32(scale * xx)
    left, right, below = warped[size - 1 :], warped[size + 1 :], warped[2 * size :]
    out_x, out_y = grad_x[size:], grad_y[size:]
    for i in range(size * (size - 2)):
        along, downward = right[i] - left[i], below[i] - warped[i]
        out_x[i] += a * along + b * downward
        out_y[i] += c * along + d * downward


@kernel
def _normal_equations(level: tuple, planes: np.ndarray, soft: float32, system: np.ndarray) -> None:
    """JᵀWJ in the first six rows of `system` and JᵀWr in the last, where J = (slope_x, slope_y) ⊗ (x, y, 1)."""
    _, xs, ys, feather = level
    first, second, grad_x, grad_y, weights = planes[0], planes[1], planes[2], planes[3], planes[4]
    for i in range(len(xs)):
        damped = float32(1) + soft * (first[i] - second[i]) * (first[i] - second[i])
        weights[i] = feather[i] / (damped * damped)
    for axis, grad in enumerate((grad_x, grad_y)):
        at_x = at_y = at_one = float32(0)
        for i in range(len(xs)):
            term = weights[i] * (first[i] - second[i]) * grad[i]
            at_x += term * xs[i]
            at_y += term * ys[i]
            at_one += term
        system[6, 3 * axis], system[6, 3 * axis + 1], system[6, 3 * axis + 2] = at_x, at_y, at_one
    for top, left in ((0, 0), (0, 3), (3, 3)):
        p, q = grad_y if top else grad_x, grad_y if left else grad_x
        xx = xy = yy = x = y = one = float32(0)
        for i in range(len(xs)):
            product = weights[i] * p[i] * q[i]
            with_x, with_y = product * xs[i], product * ys[i]
            xx += with_x * xs[i]
            xy += with_x * ys[i]
            yy += with_y * ys[i]
            x += with_x
            y += with_y
            one += product
        for k, moment in enumerate((xx, xy, x, xy, yy, y, x, y, one)):
            system[top + k // 3, left + k % 3] = system[left + k % 3, top + k // 3] = moment


@kernel
def _solve(system: np.ndarray, step: np.ndarray) -> float:
    """Cholesky in place: `step` = −H⁻¹g for H above g in `system`. Returns ½ gᵀH⁻¹g."""
    decrease = 0.0
    for j in range(6):
        for i in range(j, 7):
            for k in range(j):
                system[i, j] -= system[i, k] * system[j, k]
        if system[j, j] <= 0:  # singular within rounding, as for a pattern of stripes: take no step along it
            system[j:, j] = 0
            system[j, j] = 1
        root = np.sqrt(system[j, j])
        for i in range(j, 7):
            system[i, j] /= root
        decrease += 0.5 * system[6, j] ** 2
    for j in range(5, -1, -1):
        rest = -system[6, j]
        for i in range(j + 1, 6):
            rest -= system[i, j] * step[i]
        step[j] = rest / system[j, j]
    return decrease


@kernel
def _prior_cost(warp: np.ndarray, precision: np.ndarray) -> float:
    total = 0.0
    for i in range(6):
        for j in range(6):
            total += warp[i] * precision[i, j] * warp[j]
    return total


@kernel
def _stretch(warp: np.ndarray) -> float:
    """The largest singular value of G's linear part."""
    turn = np.hypot(warp[0] + warp[4], warp[3] - warp[1])
    return 0.5 * (turn + np.hypot(warp[0] - warp[4], warp[3] + warp[1]))
