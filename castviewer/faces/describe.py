"""From a box in a picture to a face as projects store it."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from castviewer.common.boxes import WHOLE, Box
from castviewer.faces import crops
from castviewer.faces.detector import Detection
from castviewer.faces.found import FoundFace
from castviewer.faces.models import Models
from castviewer.faces.outfit import outfit, surroundings
from castviewer.faces.view import View

_UNDETECTED_QUALITY = 0.3
_CLEAR_PIXELS = 100  # a face this tall gains nothing from being larger
_BLURRED, _SHARP = 0.15, 0.45  # fine detail over coarse detail


class Cutout(NamedTuple):
    """All that is needed of a frame, so that the frame can go."""

    time: float
    box: Box
    quality: float
    crop: np.ndarray
    surroundings: np.ndarray

    @classmethod
    def of(cls, view: View, time: float, box: Box, quality: float) -> "Cutout":
        crop = crops.cut(view, box)
        return cls(time, box, quality * sharpness(crop), crop, surroundings(view, box))

    def plain(self) -> FoundFace:
        """Only its picture."""
        return FoundFace(self.time, self.box, self.quality, crops.encode(self.crop))

    def described(self, models: Models) -> FoundFace:
        face = self.plain()
        face.outfit = outfit(self.surroundings)
        face.landmarks = models.detector.landmarks(self.crop)
        face.embedding, face.maps = models.embedder.describe(self.crop, face.landmarks)
        return face


def describe_face(models: Models, view: View, time: float, box: Box) -> FoundFace:
    """The face in a box that did not come from a scan. It may outlast the models, so it keeps no feature maps."""
    detection = models.detector.near(view, box)
    quality = max(detection_quality(detection) if detection else 0, _UNDETECTED_QUALITY)
    return replace(Cutout.of(view, time, box, quality).described(models), maps=None)


def detection_quality(detection: Detection, picture_height: int = 1080) -> float:
    """0 to 1, without looking at the pixels: is the face sure, frontal, large and wholly in the picture?"""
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
