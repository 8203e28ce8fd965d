"""The diagonality score and the distances built on it (equations 4 to 6 and 8), for any matrices."""

import numpy as np
from numpy.typing import ArrayLike

from castviewer.methods.cp.matrices import positive_definite
from castviewer.methods.cp.pham import covariance_profile


def diagonality(profile: ArrayLike, matrices: ArrayLike) -> np.ndarray:
    """score(V, C) = log(det diag(VᵀCV) / det VᵀCV), which is 0 only where VᵀCV is diagonal (equation 4).

    Parameters
    ----------
    profile : shape (..., d, d)
        Invertible matrices V.
    matrices : shape (..., d, d)
        Positive definite matrices C. The leading axes broadcast against the profile's.

    Returns
    -------
    scores : shape (...)
    """
    matrices = positive_definite(matrices)
    profile = np.asarray(profile, dtype=float)
    if profile.shape[-2:] != matrices.shape[-2:]:
        raise ValueError(f"A profile of shape {profile.shape} does not fit matrices of {matrices.shape}.")
    if not np.isfinite(profile).all() or not (volume := np.linalg.slogdet(profile)).sign.all():
        raise ValueError("A profile must be a finite, invertible matrix.")
    # Through C = LLᵀ the diagonal is a sum of squares, so it stays positive however ill-conditioned C is.
    factors = np.linalg.cholesky(matrices)
    roots = factors.mT @ profile
    diagonals = np.einsum("...ij,...ij->...j", roots, roots)
    pivots = np.einsum("...ii->...i", factors)
    return np.maximum(np.log(diagonals).sum(axis=-1) - 2 * (np.log(pivots).sum(axis=-1) + volume.logabsdet), 0)


def family_score(profile: ArrayLike, family: ArrayLike) -> float:
    """score(V, T) = minᵢ score(V, Cᵢ), for a profile (d, d) and a family (n, d, d) (equation 5)."""
    return float(diagonality(profile, family).min())


def family_distance(first: ArrayLike, second: ArrayLike) -> float:
    """min(score(V₁, T₂), score(V₂, T₁)), for families (n₁, d, d) and (n₂, d, d) (equation 6)."""
    return min(family_score(covariance_profile(first), second), family_score(covariance_profile(second), first))


def sum_without_worst(scores: np.ndarray) -> np.ndarray:
    """Σᵣ scoreᵣ - maxᵣ scoreᵣ over the first axis, so that one hidden region does no harm (equation 8)."""
    return scores.sum(axis=0) - scores.max(axis=0)
