"""The built-in embedder: a small network that learnt from drawn heads (see `training/`), and the face's texture."""

import numpy as np

from castviewer.common.folders import resource
from castviewer.faces import runtime
from castviewer.faces.embedder import align, unit
from castviewer.faces.texture import Texture

SIDE, ZOOM = 64, 0.8
NETWORK_SIZE = 192


class BuiltInEmbedder:
    name = "builtin-1"
    faces_per_track = 4
    seconds_per_face = 0.6

    def __init__(self) -> None:
        self._session = runtime.load(resource("embedder.onnx"))
        self._texture = Texture()

    def embed(self, crop: np.ndarray, landmarks: np.ndarray | None) -> np.ndarray:
        face = align(crop, landmarks, SIDE, ZOOM)
        look = unit(self._session.run(None, {"pixels": np.stack([face, face[:, ::-1]])})[0].sum(axis=0))
        return unit(np.concatenate([look, self._texture.describe(crop)]))
