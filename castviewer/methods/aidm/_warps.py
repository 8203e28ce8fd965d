"""Affine warps between two crops, and the six parameters that describe them.

Coordinates run from −1 to 1 across a crop. The parameters a fill the matrix
G = [[a0, a1, a2], [a3, a4, a5], [0, 0, 0]]. A point x of the latent image lies at (1 + G/2) x in the first
face and at (1 − G/2) x in the second, so each face is warped halfway and swapping them negates a.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import map_coordinates

from castviewer.methods.aidm._preprocessing import CROP_SIZE, grid

PARAMETER_NAMES = ("width", "horizontal shear", "horizontal shift", "vertical shear", "height", "vertical shift")
EXTREME_WARP = 0.5
"""Two faces never need a parameter beyond this, so an alignment that ends there has diverged."""


def half_warp(parameters: ArrayLike) -> np.ndarray:
    """1 + G/2, from the latent image to the first face: shape (..., 6) to (..., 3, 3)."""
    values = np.asarray(parameters, dtype=float)
    generator = np.zeros((*values.shape[:-1], 3, 3))
    generator[..., :2, :] = values.reshape(*values.shape[:-1], 2, 3)
    return np.eye(3) + generator / 2


def relative_warp(parameters: ArrayLike) -> np.ndarray:
    """W = (1 + G/2)(1 − G/2)⁻¹, from the second face to the first: shape (..., 6) to (..., 3, 3)."""
    return half_warp(parameters) @ np.linalg.inv(half_warp(np.negative(parameters)))


def warp_parameters(warp: np.ndarray) -> np.ndarray:
    """The inverse of `relative_warp`, G = 2 (W + 1)⁻¹(W − 1): shape (..., 3, 3) to (..., 6)."""
    generator = 2 * np.linalg.solve(warp + np.eye(3), warp - np.eye(3))
    return generator[..., :2, :].reshape(*warp.shape[:-2], 6)


def warp_image(image: np.ndarray, warp: np.ndarray) -> np.ndarray:
    """T(a; I)(x) = I(Wx), by bilinear interpolation with the edge repeated (section 3).

    Parameters
    ----------
    image : ndarray, shape (size, size)
    warp : ndarray, shape (3, 3)
        W, in coordinates that run from −1 to 1 across the image.

    Returns
    -------
    warped : ndarray, shape (size, size)
    """
    size = len(image)
    x, y = np.tensordot(warp[:2, :2], grid(size), 1) + warp[:2, 2, None, None]
    return map_coordinates(image, (np.array([y, x]) + 1) * (size - 1) / 2, order=1, mode="nearest")


def warped_halfway(images: np.ndarray, parameters: np.ndarray) -> np.ndarray:
    """Warp two images towards each other, as equation 5 does.

    Parameters
    ----------
    images : ndarray, shape (2, size, size)
    parameters : ndarray, shape (6,)

    Returns
    -------
    warped : ndarray, shape (2, size, size)
    """
    return np.array(list(map(warp_image, images, half_warp([parameters, -parameters]))))


def unit_coordinates(pixels: np.ndarray) -> np.ndarray:
    """Positions in a crop's pixels (0 to 80) as coordinates from −1 to 1."""
    return pixels * 2 / (CROP_SIZE - 1) - 1
