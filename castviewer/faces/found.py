"""What a scan finds, before it is stored."""

from dataclasses import dataclass, field

import numpy as np

from castviewer.common.boxes import Box


@dataclass
class FoundFace:
    time: float
    box: Box
    quality: float
    jpeg: bytes  # see `crops`
    landmarks: np.ndarray | None = None  # (5, 2) in fractions of the crop: eyes, nose, mouth corners
    embedding: np.ndarray | None = None  # only a track's best few faces have one
    outfit: np.ndarray | None = None  # the colours of hair and clothes


@dataclass
class FoundTrack:
    start: float
    end: float
    score: float
    boxes: np.ndarray  # (samples, 5): time, x, y, w, h
    faces: list[FoundFace]


@dataclass
class FoundChunk:
    """One stretch of a film. A track that runs on into the next has a last sample at `stop`."""

    start: float
    stop: float
    cuts: list[float] = field(default_factory=list)
    tracks: list[FoundTrack] = field(default_factory=list)
    unreadable: list[tuple[float, float]] = field(default_factory=list)
