"""The deformation prior: a Gaussian on the warp between two faces, learnt from eyes and mouths."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.aidm._warps import relative_warp, unit_coordinates, warp_parameters

_DEFAULT_WEIGHT = 10  # the default prior counts as this many labelled faces
_PARTNERS = 300  # faces that each face is paired with: all of them, up to this many
_MIN_HEIGHT = 0.05  # a triangle's height over its longest side, below which its points count as collinear
_MAX_TILT = np.radians(60)
_OUTLIER_LIMIT = 22.46  # the 99.9% point of χ² with six degrees of freedom
_EXPECTED_MEDIAN = 5.35 / 2  # the median of that χ², halved as one face varies half as much as a pair


@dataclass(frozen=True, eq=False)
class DeformationPrior:
    """p(a) ∝ exp(−½ aᵀΣ⁻¹a) on the six parameters a of a warp (section 4.1). Its mean is 0: a pair has no order."""

    covariance: np.ndarray  #: (6, 6), Σ
    shape: np.ndarray  #: (3, 2), the mean x and y of the left eye, right eye and mouth, in a crop's pixels
    faces: int = 0  #: how many labelled faces it was fitted to

    def __post_init__(self) -> None:
        covariance = self.covariance
        if covariance.shape != (6, 6) or not np.isfinite(covariance).all():
            raise ValueError("A prior's covariance must be a 6 x 6 matrix of finite numbers.")
        if not np.allclose(covariance, covariance.T) or np.linalg.eigvalsh(covariance)[0] < 1e-12:
            raise ValueError("A prior's covariance must be symmetric and positive definite.")
        if self.shape.shape != (3, 2) or not np.isfinite(self.shape).all() or _height(self.shape) < _MIN_HEIGHT:
            raise ValueError("A prior's shape must be the finite x and y of two eyes and a mouth, not in one line.")

    @property
    def spread(self) -> np.ndarray:
        """The standard deviation (6,) of each parameter, in the order of `PARAMETER_NAMES`."""
        return np.sqrt(np.diag(self.covariance))

    def sample_warps(self, count: int, seed: int = 0) -> np.ndarray:
        """Draw warps for `warp_image`. With one seed they change smoothly as the prior does.

        Parameters
        ----------
        count, seed : int

        Returns
        -------
        warps : ndarray, shape (count, 3, 3)
        """
        normal = np.random.default_rng(seed).standard_normal((count, 6))
        return relative_warp(normal @ np.linalg.cholesky(self.covariance).T)

    def to_dict(self) -> dict[str, Any]:
        """Plain lists and numbers, for JSON."""
        return {"covariance": self.covariance.tolist(), "shape": self.shape.tolist(), "faces": self.faces}

    @classmethod
    def from_dict(cls, values: Any) -> "DeformationPrior":
        """Invert `to_dict`.

        Parameters
        ----------
        values : mapping
            With the keys "covariance", "shape" and "faces". Others are ignored.
        """
        try:
            covariance, shape = np.array(values["covariance"], float), np.array(values["shape"], float)
            faces = int(values["faces"])
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise ValueError("A prior needs numbers under 'covariance', 'shape' and 'faces'.") from error
        return cls(covariance, shape, faces)


def _height(points: np.ndarray) -> np.ndarray:
    """Each triangle's height over its longest side: negative where it is a mirror image of a face."""
    sides = points - np.roll(points, 1, axis=-2)
    twice_area = sides[..., 0, 0] * sides[..., 1, 1] - sides[..., 0, 1] * sides[..., 1, 0]
    return twice_area / np.maximum((sides**2).sum(axis=-1).max(axis=-1), 1.0)


GENERIC_PRIOR = DeformationPrior(
    np.diag(np.square([0.15, 0.15, 0.12, 0.15, 0.15, 0.12])), np.array([[30.0, 33], [50, 33], [40, 54]])
)
"""Round numbers that suit any detector loosely: the prior to use when none has been fitted."""


class Problem(StrEnum):
    """What is wrong with a face's three points."""

    SWAPPED_EYES = "The eyes are swapped."
    TILTED = "The points are right, but the head tilts too far to teach the prior."
    COLLINEAR = "The three points lie in one line."
    OUTLIER = "The points lie far from where they do on other faces."


def check_landmarks(points: ArrayLike, default: DeformationPrior = GENERIC_PRIOR) -> list[Problem | None]:
    """Find each face's problem, or None.

    An outlier's warp a from the median face has aᵀΣ₀⁻¹a beyond the 99.9% point of χ² with six degrees of freedom.
    If taking out a tilt of up to 60° brings it within that, the head is merely tilted.

    Parameters
    ----------
    points : array_like, shape (n, 3, 2)
        The eye on the picture's left, the other eye and the mouth, in a crop's pixels.
    default : DeformationPrior
        Gives Σ₀, which is first widened if most faces vary more than it expects, as a film's do.
    """
    given = _checked_points(points)
    ordered, heights = _in_order(given), _height(given)
    usable = np.abs(heights) >= _MIN_HEIGHT
    median = np.median([*ordered[usable], *[default.shape] * _DEFAULT_WEIGHT], axis=0)
    both = np.array([ordered, _upright(ordered)])
    # W − 1 is G to first order, and unlike G it exists for a face that is upside down.
    offsets = (_homogeneous(both) @ np.linalg.pinv(_homogeneous(median)) - np.eye(3))[..., :2, :].reshape(
        2, len(given), 6
    )
    mahalanobis, if_upright = np.einsum("sni,ij,snj->sn", offsets, np.linalg.inv(default.covariance), offsets)
    inflation = max(np.median([*mahalanobis[usable], *[_EXPECTED_MEDIAN] * _DEFAULT_WEIGHT]) / _EXPECTED_MEDIAN, 1)
    problems: list[Problem | None] = [None] * len(given)
    for problem, found in (  # a later problem overrides an earlier one
        (Problem.SWAPPED_EYES, heights < 0),
        (Problem.TILTED, mahalanobis > inflation * _OUTLIER_LIMIT),
        (Problem.OUTLIER, np.minimum(mahalanobis, if_upright) > inflation * _OUTLIER_LIMIT),
        (Problem.COLLINEAR, ~usable),
    ):
        for face in np.flatnonzero(found):
            problems[face] = problem
    return problems


def fit_prior(
    points: ArrayLike,
    unmoved: ArrayLike | None = None,
    default: DeformationPrior = GENERIC_PRIOR,
    *,
    unmoved_weight: float = 0.25,
) -> DeformationPrior:
    """Fit Σ = (m S + 10 Σ₀) / (m + 10) to the warps a between faces, from their eyes and mouths (section 4.1).

    S is the weighted mean of aaᵀ over pairs, and m the total weight less one face. Swapped eyes are put right;
    collinear points, outliers and heads that tilt far are left out.

    Parameters
    ----------
    points : array_like, shape (n, 3, 2)
        As for `check_landmarks`.
    unmoved : array_like of bool, shape (n, 3) or (n,), optional
        Where the detector's point was accepted as it stood.
    default : DeformationPrior
        Gives Σ₀, and is the result when fewer than two faces count.
    unmoved_weight : float
        The weight of an unmoved point, which carries the detector's noise; 0 leaves it out.
    """
    given = _checked_points(points)
    accepted = np.zeros(len(given), bool) if unmoved is None else np.asarray(unmoved, bool)
    if accepted.shape not in (given.shape[:1], given.shape[:2]):
        raise ValueError("Say of each face, or of each point, whether it was accepted unmoved.")
    if not 0 <= unmoved_weight <= 1:
        raise ValueError("The weight of an unmoved point must be from 0 to 1.")
    weights = 1 - (1 - unmoved_weight) * (accepted if accepted.ndim == 1 else accepted.mean(axis=1))
    valid = [problem in (None, Problem.SWAPPED_EYES) for problem in check_landmarks(given, default)]
    used = np.array(valid, bool) & (weights > 0)
    shapes, weights = _in_order(given[used]), weights[used]
    count = len(shapes)
    if count < 2:
        return default
    first = np.arange(count)[:, None]
    second = (first + np.arange(1, min(count, _PARTNERS + 1))) % count
    columns = _homogeneous(shapes)
    parameters = warp_parameters(columns[first] @ np.linalg.inv(columns)[second]).reshape(-1, 6)
    pair_weights = (weights[first] * weights[second]).ravel()
    scatter = (parameters.T * pair_weights) @ parameters / pair_weights.sum()
    effective_count = weights.sum() * (count - 1) / count
    share = effective_count / (effective_count + _DEFAULT_WEIGHT)
    return DeformationPrior(
        share * scatter + (1 - share) * default.covariance,
        share * np.average(shapes, axis=0, weights=weights) + (1 - share) * default.shape,
        count,
    )


def _checked_points(points: ArrayLike) -> np.ndarray:
    array = np.asarray(points, float)
    if array.size == 0:
        return np.empty((0, 3, 2))
    if array.shape[1:] != (3, 2) or not (np.abs(array) < 1e6).all():
        raise ValueError("Landmarks must be positions in a crop's pixels, in an array of shape (n, 3, 2).")
    return array


def _upright(points: np.ndarray) -> np.ndarray:
    """Each face turned about its middle until its eyes are level, as far as a head tilts."""
    places = points @ [1, 1j]
    middles = places.mean(axis=1, keepdims=True)
    tilts = np.angle(places[:, 1:2] - places[:, :1]).clip(-_MAX_TILT, _MAX_TILT)
    turned = middles + (places - middles) * np.exp(-1j * tilts)
    return np.stack([turned.real, turned.imag], axis=-1)


def _in_order(points: np.ndarray) -> np.ndarray:
    return np.where(_height(points)[:, None, None] < 0, points[:, [1, 0, 2]], points)


def _homogeneous(points: np.ndarray) -> np.ndarray:
    """The three points as homogeneous columns: shape (..., 3, 2) to (..., 3, 3)."""
    homogeneous = np.concatenate([unit_coordinates(points), np.ones((*points.shape[:-1], 1))], axis=-1)
    return homogeneous.swapaxes(-1, -2)
