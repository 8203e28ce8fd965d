"""One face's sightings while it is being followed, and the track that they become."""

from copy import copy
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces.describe import Cutout, detection_quality
from castviewer.faces.detector import Detection
from castviewer.faces.found import FoundTrack
from castviewer.faces.models import Models
from castviewer.video.picture import Picture

MAX_FACES = 8  # kept per track and chunk
_PORTRAIT_SECONDS = 0.6  # each such stretch offers its best face
_UNCONFIRMED = 0.7  # of the score is left if no face shows in the crops: clutter seldom passes at a second scale


class _Offer(NamedTuple):
    """A stretch's best sighting so far, still in its frame."""

    time: float
    box: Box
    quality: float
    picture: Picture

    def cut_out(self) -> Cutout:
        return Cutout.of(self.picture, self.time, self.box, self.quality)


class Trail:
    def __init__(self, picture: Picture, detection: Detection) -> None:
        self.sightings: dict[float, Detection] = {}
        self.last_time = picture.time
        self._born = picture.time
        self._portraits: dict[int, _Offer | Cutout] = {}
        self.add(picture, detection)

    @property
    def last_box(self) -> Box:
        return self.sightings[self.last_time].box

    def add(self, picture: Picture, detection: Detection, offer_portrait: bool = True) -> None:
        self.sightings[picture.time] = detection
        self.last_time = max(self.last_time, picture.time)
        stretch = int((picture.time - self._born) // _PORTRAIT_SECONDS)
        rival, own = self._portraits.get(stretch), detection_quality(detection, picture.video.height)
        if offer_portrait and (rival is None or own > rival.quality):
            self._portraits[stretch] = _Offer(picture.time, detection.box, own, picture)

    def release_frames(self, before: float) -> None:
        for stretch, portrait in self._portraits.items():
            if isinstance(portrait, _Offer) and portrait.time < before:
                self._portraits[stretch] = portrait.cut_out()

    def split(self, times: list[float]) -> list["Trail"]:
        """The pieces before, between and after these moments."""
        pieces = []
        for start, end in pairwise([-np.inf, *times, np.inf]):
            piece = copy(self)
            piece.sightings = {time: seen for time, seen in self.sightings.items() if start <= time < end}
            piece._portraits = {key: each for key, each in self._portraits.items() if start <= each.time < end}
            if piece._portraits:
                piece.last_time = max(piece.sightings)
                pieces.append(piece)
        return pieces

    def finish(self, models: Models, start: float, end: float) -> FoundTrack:
        self.release_frames(np.inf)
        portraits = _spread(
            [each for _, each in sorted(self._portraits.items()) if isinstance(each, Cutout)], MAX_FACES
        )
        worthwhile = 1 + int((end - start) / models.embedder.seconds_per_face)
        described = {each.time for each in _spread(portraits, min(worthwhile, models.embedder.faces_per_track))}
        faces = [each.described(models) if each.time in described else each.plain() for each in portraits]
        boxes = np.array([(time, *detection.box) for time, detection in sorted(self.sightings.items())])
        score = float(np.quantile([detection.score for detection in self.sightings.values()], 0.75))
        if all(face.landmarks is None for face in faces):
            score *= _UNCONFIRMED
        return FoundTrack(start, end, score, boxes, faces)


def _spread(portraits: list[Cutout], count: int) -> list[Cutout]:
    """The best of each of `count` equal runs."""
    if len(portraits) <= count:
        return portraits
    runs = (portraits[len(portraits) * run // count : len(portraits) * (run + 1) // count] for run in range(count))
    return [max(run, key=lambda each: each.quality) for run in runs]
