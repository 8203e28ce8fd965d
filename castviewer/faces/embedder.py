"""Turning a face into numbers that are alike for one person."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from castviewer.errors import CastviewerError
from castviewer.faces import crops, runtime
from castviewer.faces.feature_maps import add_maps_output, pack

_SIDE = 112
# Where aligned faces have their eyes, nose and mouth corners, as in ArcFace and SFace.
_TEMPLATE = np.array(
    [38.2946 + 51.6963j, 73.5318 + 51.5014j, 56.0252 + 71.7366j, 41.5493 + 92.3655j, 70.7299 + 92.2041j]
)
# The same points in an average crop, for faces whose own are unknown.
_USUAL_LANDMARKS = np.array([[0.395, 0.44], [0.605, 0.44], [0.5, 0.55], [0.415, 0.645], [0.585, 0.645]])


class Embedder(ABC):
    """Any thread may call it, also at the same time."""

    name: str  # stored with each scan: a change means that films are scanned again
    faces_per_track: int  # how many of a track's best faces are worth its time
    seconds_per_face: float  # and how much of the track each must stand for

    def embed(self, crop: np.ndarray, landmarks: np.ndarray | None) -> np.ndarray:
        """The vector for the face in a crop."""
        return self.describe(crop, landmarks)[0]

    @abstractmethod
    def describe(self, crop: np.ndarray, landmarks: np.ndarray | None) -> tuple[np.ndarray, bytes | None]:
        """The vector, and the packed feature maps if the network has any."""


class OnnxEmbedder(Embedder):
    """Any network that takes one aligned face as 1x3x112x112 RGB from 0 to 255."""

    faces_per_track = 3
    seconds_per_face = 1.8

    def __init__(self, path: Path, name: str) -> None:
        self.name = name
        self._session = runtime.load(path, _with_maps)
        try:
            [self._input] = (each.name for each in self._session.get_inputs())
            self.embed(np.zeros((crops.SIDE, crops.SIDE, 3), np.uint8), None)
        except Exception as error:  # onnxruntime's errors share no narrower base class
            raise CastviewerError(f"{path.name} does not take aligned {_SIDE}x{_SIDE} faces.") from error

    def describe(self, crop: np.ndarray, landmarks: np.ndarray | None) -> tuple[np.ndarray, bytes | None]:
        batch = cv2.dnn.blobFromImage(align(crop, landmarks), swapRB=True)
        vector, *maps = self._session.run(None, {self._input: batch})
        return unit(vector.ravel()), pack(maps[0][0]) if maps else None


def _with_maps(model: Any) -> None:
    """A network that takes any size has layers of a known size only once it is told ours."""
    for value in model.graph.input:
        for dimension, size in zip(value.type.tensor_type.shape.dim, (1, 3, _SIDE, _SIDE), strict=False):
            dimension.dim_value = dimension.dim_value if dimension.dim_value > 0 else size
            dimension.ClearField("dim_param")
    add_maps_output(model)


def five_points(eyes_and_mouth: np.ndarray) -> np.ndarray:
    """Landmarks (5, 2) that align a face as these three points (3, 2) would."""
    usual, given = np.append(_TEMPLATE[:2], _TEMPLATE[3:].mean()), eyes_and_mouth @ [1, 1j]
    centred = usual - usual.mean()
    points = given.mean() + (_TEMPLATE - usual.mean()) * np.vdot(centred, given) / np.vdot(centred, centred)
    return np.column_stack([points.real, points.imag])


def align(crop: np.ndarray, landmarks: np.ndarray | None, side: int = _SIDE, zoom: float = 1.0) -> np.ndarray:
    """The face moved, turned and scaled so that its landmarks best fit the template."""
    points = (_USUAL_LANDMARKS if landmarks is None else landmarks.astype(float)) * crops.SIDE
    return cv2.warpAffine(crop, aligning(points, side, zoom), (side, side), borderMode=cv2.BORDER_REPLICATE)


def aligning(landmarks: np.ndarray, side: int, zoom: float) -> np.ndarray:
    """The affine map from landmarks in pixels to the template, in a picture of that side. Zooming out shows hair."""
    points, middle = (landmarks - 0.5) @ [1, 1j], _SIDE / 2 * (1 + 1j)
    template = (middle + (_TEMPLATE - middle) * zoom) * side / _SIDE
    centred = points - points.mean()
    turn = np.vdot(centred, template - template.mean()) / max(np.vdot(centred, centred).real, 1e-6)
    shift = template.mean() - turn * points.mean()
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each vector along the last axis at length 1, or 0 if it has none."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
