"""The whole distance between faces (equation 9): its terms for chosen pairs, all pairs, or one pair in detail."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.aidm._preprocessing import band_pass, checked_crops, feather, pyramids
from castviewer.methods.aidm._warps import half_warp, warped_halfway
from castviewer.methods.aidm.alignment import _check_method, _checked_pairs, align
from castviewer.methods.aidm.deformation import GENERIC_PRIOR, DeformationPrior
from castviewer.methods.aidm.sightings import Sightings
from castviewer.methods.kernels import Progress

MAX_MATRIX_FACES = 3000

# Each prior's weight, as a share of `FaceDistances.scale`.
DEFORMATION_SHARE = 0.01
SPEED_SHARE = 0.1
_SHOT_SHARE = 0.05
_SCALE_PAIRS = 128
_MIN_SCALE = 0.01  # flat or symmetric pictures must not switch the priors off


@dataclass(frozen=True)
class Settings:
    """Which distance to use. The baselines, "tangent" and "euclidean", take no priors and no robust kernel."""

    method: str = "aidm"
    deformation: DeformationPrior | None = GENERIC_PRIOR  #: the prior on warps, or None
    speed: bool = True  #: add the speed prior, which needs sightings
    shot: bool = False  #: add the prior on neighbouring shots, which needs sightings
    robust: bool = True  #: count large residuals less (figure 12)

    def __post_init__(self) -> None:
        _check_method(self.method)


class Terms(NamedTuple):
    """The weighted terms of equation 9, all of one shape. A prior that is off gives zeros."""

    image: np.ndarray
    deformation: np.ndarray
    speed: np.ndarray
    shot: np.ndarray

    @property
    def total(self) -> np.ndarray:
        """The squared distance d²."""
        return self.image + self.deformation + self.speed + self.shot


@dataclass(frozen=True)
class Explanation:
    """The parts of equation 9 for one pair. Images are signed and feathered; a leading 2 is first face, second face."""

    parameters: np.ndarray  #: (6,), the warp between the faces
    warps: np.ndarray  #: (2, 3, 3), from the latent image to each face, for `warp_image`
    preprocessed: np.ndarray  #: (2, 81, 81), before those warps
    aligned: np.ndarray  #: (2, 81, 81), after them
    latent: np.ndarray  #: (81, 81), the mean of the aligned faces: I₀ of equation 5
    residual: np.ndarray  #: (81, 81), their difference
    terms: dict[str, float]  #: the fields of `Terms`
    shares: dict[str, float]  #: each term's part of their sum; all 0 when the sum is


class FaceDistances:
    """d² = image term + λ ½ aᵀΣ⁻¹a + μ arctan(s / s₀) + ν [neighbouring shots], among n faces (equation 9).

    λ, μ and ν are fixed shares of `scale`, so a pair's distance is the same in whichever call it is asked for.

    Parameters
    ----------
    crops : array_like, shape (n, 81, 81)
        Grey, in any range of brightness.
    sightings : Sightings, optional
        Stills have none, and so no speed or shot term.
    settings : Settings, optional
    scale : float, optional
        That of a larger set which these faces come from; by default, their own.
    """

    def __init__(
        self,
        crops: ArrayLike,
        sightings: Sightings | None = None,
        settings: Settings | None = None,
        scale: float | None = None,
    ) -> None:
        self.crops = checked_crops(crops)
        if sightings is not None and len(sightings) != len(self.crops):
            raise ValueError(f"There are {len(self.crops)} faces but {len(sightings)} sightings.")
        settings = settings or Settings()
        if settings.method != "aidm":
            settings = Settings(settings.method, deformation=None, speed=False, shot=False, robust=False)
        self.sightings, self.settings = sightings, settings
        self.pyramids = pyramids(self.crops)
        if scale is not None:
            self.scale = scale

    def __len__(self) -> int:
        return len(self.crops)

    @cached_property
    def scale(self) -> float:
        """The image term of unrelated pictures: its median between faces and other faces turned upside down.

        Unlike the median over real pairs, it does not depend on how many people there are.
        """
        if not len(self):
            return _MIN_SCALE
        sample = np.random.default_rng(0).integers(len(self), size=(2, _SCALE_PAIRS))
        stack = np.vstack([self.pyramids[sample[0]], pyramids(self.crops[sample[1], ::-1])])
        pairs = np.arange(len(stack)).reshape(2, -1).T
        unrelated = align(stack, pairs, self.settings.method, robust=self.settings.robust)
        return max(float(np.median(unrelated.image)), _MIN_SCALE)

    def pairs(self, pairs: ArrayLike, progress: Progress | None = None) -> Terms:
        """Measure the terms, each of shape (m,), for chosen pairs of faces.

        Parameters
        ----------
        pairs : array_like of int, shape (m, 2)
        progress : Progress, optional
        """
        return self._measure(pairs, progress)[0]

    def warps(self, pairs: ArrayLike) -> np.ndarray:
        """Find the warp a that aligns each pair of faces.

        Parameters
        ----------
        pairs : array_like of int, shape (m, 2)

        Returns
        -------
        parameters : ndarray, shape (m, 6)
        """
        return self._measure(pairs, None)[1]

    def matrix(self, faces: ArrayLike | None = None, progress: Progress | None = None) -> Terms:
        """Measure the terms, each symmetric and of shape (k, k), for all pairs (figures 6 and 8).

        Parameters
        ----------
        faces : array_like of int, shape (k,), optional
            All by default; at most `MAX_MATRIX_FACES`.
        progress : Progress, optional
        """
        chosen = np.arange(len(self)) if faces is None else np.ravel(faces)
        if len(chosen) > MAX_MATRIX_FACES:
            raise ValueError(f"A matrix holds at most {MAX_MATRIX_FACES:,} faces, not {len(chosen):,}.")
        rows, columns = np.triu_indices(len(chosen), 1)
        terms = self.pairs(np.c_[chosen[rows], chosen[columns]], progress)
        squares = np.zeros((len(terms), len(chosen), len(chosen)), np.float32)
        for square, term in zip(squares, terms, strict=True):
            square[rows, columns] = square[columns, rows] = term
        return Terms(*squares)

    def explain(self, first: int, second: int) -> Explanation:
        """Measure one pair, and keep the images behind its distance.

        Parameters
        ----------
        first, second : int
        """
        terms, (parameters,) = self._measure([(first, second)], None)
        return explanation(self.crops[[first, second]], parameters, terms)

    def _measure(self, pairs: ArrayLike, progress: Progress | None) -> tuple[Terms, np.ndarray]:
        indices, settings = _checked_pairs(pairs, len(self)), self.settings
        precision = None
        if settings.deformation:
            precision = DEFORMATION_SHARE * self.scale * np.linalg.inv(settings.deformation.covariance) / 2
        found = align(
            self.pyramids, indices, settings.method, precision=precision, robust=settings.robust, progress=progress
        )
        speed, shot = np.zeros((2, len(indices)))
        if self.sightings and settings.speed:
            speed = SPEED_SHARE * self.scale * self.sightings.speed_cost(indices)
        if self.sightings and settings.shot:
            shot = _SHOT_SHARE * self.scale * self.sightings.shot_cost(indices)
        return Terms(found.image, found.deformation, speed, shot), found.parameters


def explanation(crops: np.ndarray, parameters: np.ndarray, terms: Terms) -> Explanation:
    """Draw the images of equation 5 for a pair whose warp and terms are known.

    Parameters
    ----------
    crops : ndarray, shape (2, 81, 81)
    parameters : ndarray, shape (6,)
    terms : Terms
        Each of shape (1,).
    """
    warps = half_warp([parameters, -parameters])
    bands, window = band_pass(crops), feather()
    aligned = warped_halfway(bands, parameters) * window
    energies = np.sum(aligned**2, axis=(1, 2), keepdims=True) / np.sum(window**2)
    aligned /= np.sqrt(np.maximum(energies, 1e-12))
    values = {name: float(term[0]) for name, term in terms._asdict().items()}
    shares = {name: value / (sum(values.values()) or 1) for name, value in values.items()}
    latent, residual = aligned.mean(axis=0), aligned[0] - aligned[1]
    return Explanation(parameters, warps, bands * window, aligned, latent, residual, values, shares)
