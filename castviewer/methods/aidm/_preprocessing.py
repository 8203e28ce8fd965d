"""From face crops to the images that are compared: band-pass, unit variance, feathering and the pyramid."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

CROP_SIZE = 81
CROP_MARGIN = 1.4
"""The side of a crop, as a multiple of the longer side of the detector's box."""

LEVEL_SIZES = (11, 21, 41)
LEVEL_SIGMAS = (8.0, 4.0, 2.0)
FINEST = slice(-(LEVEL_SIZES[-1] ** 2), None)
"""Where the finest level lies in a flattened pyramid."""

_FEATHER_RADIUS = 0.5
_BATCH = 256


def checked_crops(crops: ArrayLike) -> np.ndarray:
    """`crops` as an array of shape (n, 81, 81), or a ValueError that says why it is not one."""
    array = np.asarray(crops)
    if array.ndim != 3 or array.shape[1:] != (CROP_SIZE, CROP_SIZE):
        raise ValueError(f"Faces must be grey crops of shape (n, 81, 81), not {array.shape}.")
    if array.dtype.kind not in "uif" or (array.dtype.kind == "f" and not np.isfinite(array).all()):
        raise ValueError("Every pixel of a face must be a finite number.")
    return array


def band_pass(crops: ArrayLike) -> np.ndarray:
    """B = I * G(σ=1) − I * G(σ=4) of crops (n, 81, 81), scaled to mean 0 and variance 1. A flat crop gives zeros."""
    images = checked_crops(crops).astype(np.float64)
    images /= np.abs(images).max(axis=(1, 2), keepdims=True, initial=np.finfo(float).tiny)
    images = (images - images[:, :1, :1]).astype(np.float32)  # exactly zero where the crop is flat
    fine, coarse = _blur(1.0, CROP_SIZE), _blur(4.0, CROP_SIZE)
    return _standardised(fine @ images @ fine.T - coarse @ images @ coarse.T)


def feather(size: int = CROP_SIZE) -> np.ndarray:
    """The window exp(−(r / 0.5)²), of shape (size, size), with r in crop widths from the centre."""
    x, y = grid(size) / 2
    return np.exp(-(x**2 + y**2) / _FEATHER_RADIUS**2)


def preprocess(crops: ArrayLike) -> np.ndarray:
    """Band-pass and feather: F = B exp(−(r / 0.5)²), with B = I * G(σ=1) − I * G(σ=4) (section 4, figure 5).

    B is scaled to mean 0 and variance 1, and r is the distance from the centre in crop widths.

    Parameters
    ----------
    crops : array_like, shape (n, 81, 81)

    Returns
    -------
    faces : ndarray, shape (n, 81, 81)
    """
    return band_pass(crops) * feather()


def pyramids(crops: ArrayLike) -> np.ndarray:
    """Blur the band-passed crops at σ = 8, 4 and 2 into Gaussian pyramids, for `align` (section 4).

    Parameters
    ----------
    crops : array_like, shape (n, 81, 81)

    Returns
    -------
    pyramids : ndarray, shape (n, 11² + 21² + 41²)
        The flattened levels, coarsest first.
    """
    crops = checked_crops(crops)
    result = np.empty((len(crops), sum(size**2 for size in LEVEL_SIZES)), np.float32)
    blurs = [_blur(sigma, size) for sigma, size in zip(LEVEL_SIGMAS, LEVEL_SIZES, strict=True)]
    for start in range(0, len(crops), _BATCH):
        bands = band_pass(crops[start : start + _BATCH])
        levels = [_standardised(blur @ bands @ blur.T).reshape(len(bands), -1) for blur in blurs]
        result[start : start + _BATCH] = np.hstack(levels)
    return result


def pixel_weights() -> np.ndarray:
    """Each pyramid pixel's weight in a squared difference: the feather squared, summing to 1 on a level."""
    # The border has no central difference, so it carries no weight.
    levels = [np.pad(feather(size)[1:-1, 1:-1] ** 2, 1) for size in LEVEL_SIZES]
    return np.concatenate([level.ravel() / level.sum() for level in levels]).astype(np.float32)


def unit_vectors(face_pyramids: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """Those faces' feathered finest levels at unit length, (n, 41²): ½‖u − v‖² is the Euclidean baseline."""
    vectors = face_pyramids[faces, FINEST]
    vectors *= np.sqrt(pixel_weights()[FINEST])
    vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1e-6)[:, None]
    return vectors


def grid(size: int) -> np.ndarray:
    """The x and y of each pixel, shape (2, size, size), from −1 at the first pixel to 1 at the last."""
    steps = np.linspace(-1, 1, size, dtype=np.float32)
    return np.array(np.meshgrid(steps, steps))


@cache
def _blur(sigma: float, size: int) -> np.ndarray:
    """The (size, 81) matrix that blurs a column of a crop and keeps `size` evenly spaced samples."""
    offsets = np.linspace(0, CROP_SIZE - 1, size)[:, None] - np.arange(CROP_SIZE)
    taps = np.exp(-0.5 * (offsets / sigma) ** 2) * (np.abs(offsets) <= 4 * sigma)
    return (taps / taps.sum(axis=1, keepdims=True)).astype(np.float32)


def _standardised(images: np.ndarray) -> np.ndarray:
    centred = images - images.mean(axis=(1, 2), keepdims=True)
    return centred / np.maximum(centred.std(axis=(1, 2), keepdims=True), 1e-12)
