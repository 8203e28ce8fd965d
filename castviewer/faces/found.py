"""What a scan finds, before it is stored."""

from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from castviewer.common.boxes import Box
from castviewer.video.cuts import Sample

_STITCH_IOU = 0.3
_Track = TypeVar("_Track")


@dataclass
class FoundFace:
    time: float
    box: Box
    quality: float
    jpeg: bytes  # see `crops`
    landmarks: np.ndarray | None = None  # (5, 2) in fractions of the crop: eyes, nose, mouth corners
    embedding: np.ndarray | None = None  # only a track's best few faces have one
    outfit: np.ndarray | None = None  # the colours of hair and clothes
    maps: bytes | None = None  # see `feature_maps`


@dataclass(eq=False)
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
    # Not stored: the looks before its first cut and after its last, for a dissolve that two chunks share.
    opening: list[Sample] = field(default_factory=list)
    closing: list[Sample] = field(default_factory=list)


def stitches(running_on: dict[_Track, Box], chunk: FoundChunk) -> dict[_Track, FoundTrack]:
    """For the tracks that run on into the chunk, each with its box there, the track that continues it, if one does."""
    pairs: dict[_Track, FoundTrack] = {}
    for found in (each for each in chunk.tracks if each.start == chunk.start):
        overlaps = {track: box.iou(Box(*found.boxes[0, 1:])) for track, box in running_on.items() if track not in pairs}
        earlier = max(overlaps, key=lambda track: overlaps[track], default=None)
        if earlier and overlaps[earlier] >= _STITCH_IOU:
            pairs[earlier] = found
    return pairs
