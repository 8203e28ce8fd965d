"""Aligned faces, for the embedder."""

from collections.abc import Sequence

import numpy as np

from castviewer.faces.built_in_embedder import SIDE, ZOOM
from castviewer.faces.embedder import aligning
from training import camera
from training.chance import Chance
from training.figures import Figure


def portrait(figure: Figure, backdrops: Sequence[np.ndarray], now: Chance) -> np.ndarray:
    """Aligned as the app does it, by landmarks that are a little off."""
    errors = now.random.normal(0, now.between(0.004, 0.018), (5, 2)) + now.random.normal(0, 0.009, 2)
    picture = camera.somewhere(backdrops, now, SIDE)
    placing = aligning((figure.points[2:] + errors) * len(figure.pixels), SIDE, ZOOM * now.about(1, 0.03))
    camera.paste(picture, figure.pixels, placing, now)
    return camera.graded(picture[:, :: now.pick((1, -1))].copy(), now, least_detail=0.3)
