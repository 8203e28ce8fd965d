"""A tracklet: one face's detections while it is being followed. When its shot ends, it becomes a track."""

from copy import copy
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces.describe import Cutout, detection_quality
from castviewer.faces.detector import Detection
from castviewer.faces.feature_maps import view_count
from castviewer.faces.found import FoundFace, FoundTrack
from castviewer.faces.identity import CLEAR_QUALITY, appearance, are_two_people, changes
from castviewer.faces.models import Models
from castviewer.video.picture import Picture

MAX_FACES = 8  # kept per track and chunk
_CROP_SECONDS = 0.6  # the best detection of each such stretch is a candidate for a crop
_EVIDENCE_SECONDS = 2.0  # faces this near to a change say whether it is one of person
_UNCONFIRMED = 0.7  # multiplies the score if the crops show no face: clutter seldom passes at a second scale


class _Candidate(NamedTuple):
    """A stretch's best detection so far. Its crop is cut only when the frame is about to be released."""

    time: float
    box: Box
    quality: float
    picture: Picture

    def cut_out(self) -> Cutout:
        return Cutout.of(self.picture, self.time, self.box, self.quality)


class Tracklet:
    def __init__(self, picture: Picture, detection: Detection) -> None:
        self.detections: dict[float, Detection] = {}
        self.last_time = picture.time
        self._first_time = picture.time
        self._appearances: dict[float, np.ndarray] = {}
        self._described: dict[float, FoundFace] = {}
        self._candidates: dict[int, _Candidate | Cutout] = {}
        self.add(picture, detection)

    @property
    def last_box(self) -> Box:
        return self.detections[self.last_time].box

    def add(self, picture: Picture, detection: Detection, keep_crop: bool = True) -> None:
        self.detections[picture.time] = detection
        self.last_time = max(self.last_time, picture.time)
        self._appearances[picture.time] = appearance(picture, detection.box)
        stretch = int((picture.time - self._first_time) // _CROP_SECONDS)
        rival, own = self._candidates.get(stretch), detection_quality(detection, picture.video.height)
        if keep_crop and (rival is None or own > rival.quality):
            self._candidates[stretch] = _Candidate(picture.time, detection.box, own, picture)

    def release_frames(self, before: float) -> None:
        for stretch, candidate in self._candidates.items():
            if isinstance(candidate, _Candidate) and candidate.time < before:
                self._candidates[stretch] = candidate.cut_out()

    def split(self, times: list[float]) -> list["Tracklet"]:
        """The pieces before, between and after these moments."""
        pieces = []
        for start, end in pairwise([-np.inf, *times, np.inf]):
            piece = copy(self)
            piece.detections = {time: seen for time, seen in self.detections.items() if start <= time < end}
            piece._candidates = {key: each for key, each in self._candidates.items() if start <= each.time < end}
            if piece._candidates:
                piece.last_time = max(piece.detections)
                pieces.append(piece)
        return pieces

    def changes_of_person(self, models: Models) -> list[float]:
        """The first look at each face that is somebody else's."""
        times, found = sorted(self.detections), list[float]()
        for last, turn, first in changes([self._appearances[time] for time in times]):
            start = max([times[last] - _EVIDENCE_SECONDS, *(time for time in found if time <= times[last])])
            end = min([times[first] + _EVIDENCE_SECONDS, *(time for time in found if time > times[first])])
            clear = [each for each in self._cutouts() if start <= each.time < end and each.quality >= CLEAR_QUALITY]
            sides = [
                _spread([each for each in clear if each.time <= times[last]], 2),
                _spread([each for each in clear if each.time >= times[first]], 2),
            ]
            if all(sides) and are_two_people(*([self._describe(each, models) for each in side] for side in sides)):
                found.append(times[turn])
        return sorted(found)

    def finish(self, models: Models, start: float, end: float) -> FoundTrack:
        candidates = _spread(self._cutouts(), MAX_FACES)
        wanted = 1 + int((end - start) / models.embedder.seconds_per_face)
        described = {each.time for each in _spread(candidates, min(wanted, models.embedder.faces_per_track))}
        faces = [self._describe(each, models) if each.time in described else each.plain() for each in candidates]
        mapped = sorted((face for face in faces if face.maps), key=lambda face: -face.quality)
        for face in mapped[view_count(end - start) :]:
            face.maps = None
        boxes = np.array([(time, *detection.box) for time, detection in sorted(self.detections.items())])
        score = float(np.quantile([detection.score for detection in self.detections.values()], 0.75))
        if all(face.landmarks is None for face in faces):
            score *= _UNCONFIRMED
        return FoundTrack(start, end, score, boxes, faces)

    def _cutouts(self) -> list[Cutout]:
        self.release_frames(np.inf)
        return [each for _, each in sorted(self._candidates.items()) if isinstance(each, Cutout)]

    def _describe(self, cutout: Cutout, models: Models) -> FoundFace:
        if cutout.time not in self._described:
            self._described[cutout.time] = cutout.described(models)
        return self._described[cutout.time]


def _spread(candidates: list[Cutout], count: int) -> list[Cutout]:
    """The best of each of `count` equal runs."""
    if len(candidates) <= count:
        return candidates
    runs = (candidates[len(candidates) * run // count : len(candidates) * (run + 1) // count] for run in range(count))
    return [max(run, key=lambda each: each.quality) for run in runs]
