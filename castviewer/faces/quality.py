"""How well a person could be recognised from a face, from 0 to 1."""

import cv2
import numpy as np

from castviewer.boxes import WHOLE
from castviewer.faces import crops
from castviewer.faces.detector import Detection

_CLEAR_PIXELS = 100  # a face this tall gains nothing from being larger
_BLURRED, _SHARP = 0.15, 0.45  # fine detail over coarse detail


def promise(detection: Detection, picture_height: int = 1080) -> float:
    """What can be told without looking at the pixels: sure, frontal, large and wholly in the picture."""
    box = detection.box
    inside = box.shared_area(WHOLE) / (box.w * box.h)
    size = min(box.h * picture_height / _CLEAR_PIXELS, 1.0) ** 0.25
    return detection.score**2 * (0.3 + 0.7 * detection.frontal) * size * inside**2


def sharpness(crop: np.ndarray) -> float:
    """A ratio of two bands of detail, so that neither skin tone nor exposure counts."""
    middle = slice(crops.SIDE // 4, 3 * crops.SIDE // 4)
    grey = cv2.cvtColor(crop[middle, middle], cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, medium, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in (0.8, 1.8, 5))
    ratio = cv2.norm(fine, medium) / (cv2.norm(medium, coarse) + 0.1 * len(grey))
    return min(max((ratio - _BLURRED) / (_SHARP - _BLURRED), 0.1), 1.0) ** 0.7
