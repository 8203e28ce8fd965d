"""The colours of a person's hair, skin and clothes, which hold through a scene when the face turns away."""

import cv2
import numpy as np

from castviewer.boxes import Box
from castviewer.faces.view import View

BANDS = 3  # hair, skin, clothes
_AROUND = Box(-0.25, -0.25, 1.5, 2.5)  # in face sides, from the face's corner
_GRID = (24, 40)
_ROWS = ((slice(0, 6), slice(5, 19)), (slice(9, 17), slice(8, 16)), (slice(24, 40), slice(2, 22)))


def outfit(view: View, box: Box) -> np.ndarray:
    """A tiny picture of head and chest."""
    region = box.square(view.aspect).part(_AROUND)
    return cv2.resize(view.colour(region, 48, 80), _GRID, interpolation=cv2.INTER_AREA).ravel()
