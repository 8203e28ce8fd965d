"""Light and shade on what has been drawn."""

import cv2
import numpy as np

from training import raster
from training.chance import Chance


def lit(depth: np.ndarray, painted: np.ndarray, now: Chance, scale: float) -> np.ndarray:
    """A key light that casts shadows, two that fill, and light from all round that hollows get less of."""
    rounded = np.maximum(depth, cv2.dilate(depth, np.ones((5, 5))) - now.between(4, 14))  # or outlines would be black
    smooth = cv2.GaussianBlur(rounded, (3, 3), now.between(0.4, 0.9))
    slopes = [-cv2.Sobel(smooth, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1))]
    normals = np.dstack([*slopes, np.ones_like(depth)]) / np.sqrt(1 + slopes[0] ** 2 + slopes[1] ** 2)[..., None]
    sizes = (2 * round(scale * reach) + 1 for reach in (0.8, 2.3))
    hollow = sum(np.clip((cv2.blur(depth, (size, size)) - depth) / size, 0, 0.45) for size in sizes)
    openness = np.exp(-now.between(1, 3.5) * hollow)
    light = (openness * (0.8 - 0.3 * normals[..., 1]))[..., None] * (now.tint(0.06) * now.between(0.1, 0.75) ** 2)
    shine = np.zeros_like(light)
    for lamp in range(3):
        across, up = now.about(0, 1.3 if lamp else 0.75), now.about(0.2 if lamp else 0.45, 0.33)
        towards = np.float32([np.sin(across) * np.cos(up), -np.sin(up), np.cos(across) * np.cos(up)])
        colour = now.tint(0.1 if lamp else 0.03)
        colour *= now.sometimes(0.7, 0, 0.5) + now.sometimes(0.06, 0, 2) if lamp else now.between(0.4, 1.2)
        reach = openness if lamp else cv2.blur(raster.unshadowed(depth, towards, now.between(0.3, 1.8)), (3, 3))
        wrap = now.between(0, 0.3)
        light += (np.maximum(normals @ towards + wrap, 0) / (1 + wrap) * reach)[..., None] * colour
        halfway = towards + np.float32([0, 0, 1])
        glint = np.exp(now.between(8, 35) * (normals @ (halfway / np.linalg.norm(halfway)) - 1))
        shine += (0.11 * glint * reach * painted[..., 3])[..., None] * colour
    patchy = np.exp(now.between(0, 0.25) * now.noise(depth.shape, 3, 3))
    light = (light + 1e-4) ** (1 + now.between(0, 0.12) * np.float32([1, 0.4, -1]))  # skin glows red in shadow
    return (painted[..., :3] * light + shine) * patchy[..., None]
