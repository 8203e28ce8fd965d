"""The affine invariant distance between corresponding point sets (section 2)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

PointPrior = Callable[[np.ndarray, np.ndarray], float]
"""−log p(A, t) of the map x′ = A x + t, for A (2, 2) and t (2,)."""


class PointMatch(NamedTuple):
    """The squared distance, and the nearest sets x̂ and x̂′ (each (N, 2)) that an affine map relates exactly."""

    squared_distance: float
    first: np.ndarray
    second: np.ndarray


def match_points(first: ArrayLike, second: ArrayLike, prior: PointPrior | None = None) -> PointMatch:
    """d² = min Σ ‖x − x̂‖² + ‖x′ − x̂′‖² − log p(A, t), where x̂′ = A x̂ + t (equations 2 to 4).

    Without a prior, d² = σ₃² + σ₄² of the centred N × 4 matrix [x x′]. With one, x̂ is eliminated in closed
    form and the six parameters are searched; the prior is on the map from `first` to `second`, so their
    order then matters.

    first, second: (N, 2), in correspondence.
    """
    points = _side_by_side(first, second)
    if prior:
        return _match_with_prior(points, prior)
    centroid = points.mean(axis=0)
    _, singular, directions = np.linalg.svd(points - centroid, full_matrices=False)
    projected = (points - centroid) @ directions[:2].T @ directions[:2] + centroid
    return PointMatch(float(np.sum(singular[2:] ** 2)), projected[:, :2], projected[:, 2:])


def euclidean_point_distance(first: ArrayLike, second: ArrayLike) -> float:
    """Σ ‖x − x′‖² of two sets (N, 2), once their centroids coincide (table 1a)."""
    points = _side_by_side(first, second)
    centred = points - points.mean(axis=0)
    return float(np.sum((centred[:, :2] - centred[:, 2:]) ** 2))


def gaussian_prior(precision: ArrayLike) -> PointPrior:
    """aᵀΛa for Λ = `precision` (6, 6), where a lists the rows of [A − 1 | t]."""
    matrix = np.asarray(precision, float)
    if matrix.shape != (6, 6) or not np.isfinite(matrix).all() or np.linalg.eigvalsh(matrix + matrix.T)[0] < -1e-9:
        raise ValueError("The prior's precision must be a positive semidefinite 6 x 6 matrix.")

    def cost(linear: np.ndarray, shift: np.ndarray) -> float:
        parameters = np.c_[linear - np.eye(2), shift].ravel()
        return float(parameters @ matrix @ parameters)

    return cost


def area_prior(linear: np.ndarray, shift: np.ndarray) -> float:
    """|1 − det A|, the change of area (table 1c)."""
    return float(abs(1 - np.linalg.det(linear)))


def _match_with_prior(points: np.ndarray, prior: PointPrior) -> PointMatch:
    from scipy.optimize import minimize

    centroid = points.mean(axis=0)
    first, second = np.hsplit(points - centroid, 2)

    def match(values: np.ndarray) -> PointMatch:
        # Searching the shift between the centroids keeps it independent of A.
        linear, shift = values[:4].reshape(2, 2), values[4:]
        errors = second - first @ linear.T - shift
        pulls = errors @ np.linalg.pinv(np.eye(2) + linear @ linear.T)
        cost = np.sum(errors * pulls) + prior(linear, shift + centroid[2:] - linear @ centroid[:2])
        return PointMatch(float(cost), points[:, :2] + pulls @ linear, points[:, 2:] - pulls)

    def distance(values: np.ndarray) -> float:
        return match(values).squared_distance

    # SLSQP follows the crease of |1 − det A| further than BFGS does, and Nelder-Mead goes on where it stalls.
    starts = (np.eye(2), np.linalg.lstsq(first, second)[0].T)
    guesses = [np.r_[linear.ravel(), 0, 0] for linear in starts]
    found = [minimize(distance, guess, method="SLSQP", tol=1e-12).x for guess in guesses]
    best = min((values for values in (*guesses, *found) if np.isfinite(values).all()), key=distance)
    return match(minimize(distance, best, method="Nelder-Mead", tol=1e-9, options={"adaptive": True}).x)


def _side_by_side(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    one, other = np.asarray(first, float), np.asarray(second, float)
    if one.shape != other.shape or one.shape[1:] != (2,) or not len(one):
        raise ValueError("Point sets must have the same shape (N, 2), with at least one point.")
    points = np.hstack([one, other])
    if not (np.abs(points) < 1e50).all():
        raise ValueError("Every coordinate must be a finite number below 1e50.")
    return points
