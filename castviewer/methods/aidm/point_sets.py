"""The affine invariant distance between corresponding point sets (section 2)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

PointPrior = Callable[[np.ndarray, np.ndarray], float]
"""−log p(A, t) of the map x′ = A x + t, for A (2, 2) and t (2,)."""


class PointMatch(NamedTuple):
    """The squared distance, and the nearest point sets that an affine map relates exactly (figure 2)."""

    squared_distance: float
    first: np.ndarray  #: (N, 2), x̂
    second: np.ndarray  #: (N, 2), x̂′


def match_points(first: ArrayLike, second: ArrayLike, prior: PointPrior | None = None) -> PointMatch:
    """d² = min Σ (‖x − x̂‖² + ‖x′ − x̂′‖²) − log p(A, t), where x̂′ = A x̂ + t (equations 2 to 4).

    Without a prior, d² = σ₃² + σ₄², from the singular values of the centred N × 4 matrix [x x′].

    Parameters
    ----------
    first, second : array_like, shape (N, 2)
        x and x′, in correspondence.
    prior : PointPrior, optional
        On the map from `first` to `second`, so their order then matters. The six parameters are searched numerically.
    """
    points = _side_by_side(first, second)
    if prior:
        return _match_with_prior(points, prior)
    centroid = points.mean(axis=0)
    _, singular, directions = np.linalg.svd(points - centroid, full_matrices=False)
    projected = (points - centroid) @ directions[:2].T @ directions[:2] + centroid
    return PointMatch(float(np.sum(singular[2:] ** 2)), projected[:, :2], projected[:, 2:])


def euclidean_point_distance(first: ArrayLike, second: ArrayLike) -> float:
    """Σ ‖x − x′‖², once the centroids coincide (table 1a).

    Parameters
    ----------
    first, second : array_like, shape (N, 2)
    """
    points = _side_by_side(first, second)
    centred = points - points.mean(axis=0)
    return float(np.sum((centred[:, :2] - centred[:, 2:]) ** 2))


def gaussian_prior(precision: ArrayLike) -> PointPrior:
    """The prior −log p = aᵀΛa, where a lists the rows of [A − 1 | t] (equation 4).

    Parameters
    ----------
    precision : array_like, shape (6, 6)
        Λ, positive semidefinite.
    """
    matrix = np.asarray(precision, float)
    if matrix.shape != (6, 6) or not np.isfinite(matrix).all() or np.linalg.eigvalsh(matrix + matrix.T)[0] < -1e-9:
        raise ValueError("The prior's precision must be a positive semidefinite 6 x 6 matrix.")

    def cost(linear: np.ndarray, shift: np.ndarray) -> float:
        parameters = np.c_[linear - np.eye(2), shift].ravel()
        return float(parameters @ matrix @ parameters)

    return cost


def area_prior(linear: np.ndarray, shift: np.ndarray) -> float:
    """−log p = |1 − det A|, the change of area (section 2.2, table 1c).

    Parameters
    ----------
    linear, shift : ndarray, shapes (2, 2) and (2,)
        A and t.
    """
    return float(abs(1 - np.linalg.det(linear)))


def _match_with_prior(points: np.ndarray, prior: PointPrior) -> PointMatch:
    centroid = points.mean(axis=0)
    first, second = np.hsplit(points - centroid, 2)

    def match(values: np.ndarray) -> PointMatch:
        # Searching the shift between the centroids keeps it independent of A.
        linear, shift = values[:4].reshape(2, 2), values[4:]
        errors = second - first @ linear.T - shift
        corrections = errors @ np.linalg.pinv(np.eye(2) + linear @ linear.T)
        cost = np.sum(errors * corrections) + prior(linear, shift + centroid[2:] - linear @ centroid[:2])
        return PointMatch(float(cost), points[:, :2] + corrections @ linear, points[:, 2:] - corrections)

    def distance(values: np.ndarray) -> float:
        return match(values).squared_distance

    # SLSQP copes with the kink of |1 − det A| better than BFGS, and Nelder-Mead continues where it stalls.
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
