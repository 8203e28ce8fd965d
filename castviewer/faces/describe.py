"""From a box in a picture to a face as projects store it."""

from typing import NamedTuple

import numpy as np

from castviewer.boxes import Box
from castviewer.faces import crops
from castviewer.faces.found import FoundFace
from castviewer.faces.models import Models
from castviewer.faces.outfit import outfit, surroundings
from castviewer.faces.quality import promise, sharpness
from castviewer.faces.view import View

_UNDETECTED_PROMISE = 0.3


class Cutout(NamedTuple):
    """All that is needed of a frame, so that the frame can go."""

    time: float
    box: Box
    quality: float
    crop: np.ndarray
    surroundings: np.ndarray

    @classmethod
    def of(cls, view: View, time: float, box: Box, promised: float) -> "Cutout":
        crop = crops.cut(view, box)
        return cls(time, box, promised * sharpness(crop), crop, surroundings(view, box))

    def plain(self) -> FoundFace:
        """Only its picture."""
        return FoundFace(self.time, self.box, self.quality, crops.encode(self.crop))

    def described(self, models: Models) -> FoundFace:
        face = self.plain()
        face.outfit = outfit(self.surroundings)
        face.landmarks = models.detector.landmarks(self.crop)
        face.embedding = models.embedder.embed(self.crop, face.landmarks)
        return face


def describe_face(models: Models, view: View, time: float, box: Box) -> FoundFace:
    """The face in a box that did not come from a scan."""
    detection = models.detector.near(view, box)
    promised = max(promise(detection) if detection else 0, _UNDETECTED_PROMISE)
    return Cutout.of(view, time, box, promised).described(models)
