"""The check that the profile functions make of their input."""

import numpy as np
from numpy.typing import ArrayLike


def positive_definite(matrices: ArrayLike, ndim: int | None = None) -> np.ndarray:
    """The matrices as float64 of shape (..., d, d), or a ValueError that says what is wrong with them."""
    if np.iscomplexobj(matrices):
        raise ValueError("The matrices must be real.")
    stack = np.asarray(matrices, dtype=float)
    if stack.ndim < 2 or ndim not in (None, stack.ndim) or stack.shape[-1] != stack.shape[-2]:
        raise ValueError(f"Expected a stack of square matrices, but the shape is {stack.shape}.")
    if not stack.size:
        raise ValueError("A family needs at least one matrix.")
    if not np.isfinite(stack).all():
        raise ValueError("The matrices hold NaN or infinity.")
    if (np.abs(stack - stack.mT).max(axis=(-2, -1)) > 1e-5 * np.abs(stack).max(axis=(-2, -1))).any():
        raise ValueError("The matrices must be symmetric.")
    try:
        np.linalg.cholesky(stack)
    except np.linalg.LinAlgError:
        raise ValueError("The matrices must be positive definite; add a little to their diagonals.") from None
    return stack
