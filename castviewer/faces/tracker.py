"""Following the faces of one shot.

A look is a frame in which the detector searches a small window around each known face: about five a second.
A sweep is a search of the whole frame for new faces: about one a second.
"""

from collections import defaultdict, deque

import cv2
import numpy as np

from castviewer.common.boxes import Box
from castviewer.errors import CastviewerError
from castviewer.faces.detector import Detection, Occupancy
from castviewer.faces.found import FoundTrack
from castviewer.faces.models import Models
from castviewer.faces.tracklet import Tracklet
from castviewer.faces.view import View
from castviewer.video.cuts import Sample, exact_cut, gradual_cuts
from castviewer.video.picture import Picture
from castviewer.video.reader import Reader

MAX_FACES_IN_FRAME = 1000
_LOOK_SECONDS = 0.19
_STILL_LOOK_SECONDS = 0.37
_STILL_SWEEP_FACTOR = 1.8
_MOVED_LEVEL = 0.4  # of the picture's contrast
_MOVED_SHARE, _NEW_SHARE = 0.015, 0.025  # of the picture: worth a look, and worth a sweep
_MEMORY_SECONDS = 2.4  # how far back a newly found face is followed
_LOST_SECONDS = 0.8
_CLOSING_SWEEP_SECONDS = 0.4
_EVIDENCE_SCORE = 0.45  # less is enough to follow a face by, but no sign that it is one
_LEAST_SCORE = 0.5
_LEAST_TOTAL = 2.0  # of the scores of a face seen often, but never well
_LONE_SCORE = 0.8  # for a face seen only once
_FINE_SIDE, _COARSE_SIDE = 640, 448
# A picture larger than 2K has faces too small for a fine sweep, so now and then a deep one reduces it less.
_LARGE_PICTURE_SIDE, _DEEP_SWEEP_SECONDS, _DEEP_REDUCTION, _DEEPEST_SIDE = 2048, 1.6, 2.2, 1920
_SIZE_JITTER, _SIZE_JUMP, _IMPOSSIBLE_SIZE_JUMP = 1.3, 1.4, 1.8  # of a face's height, from one look to the next
_LARGE_FACE_PIXELS = 45  # in a fine sweep
_STEADY_IOU = 0.45
_PATCH = 16
_STEADY_CORRELATION, _JUMP_CORRELATION = 0.25, 0.7  # needed of a box that moved a little, and of one that jumped


class ShotTracker:
    """Give it the shot's pictures in order, then call `finish`."""

    def __init__(self, models: Models, start: float) -> None:
        self._models = models
        self._detector = models.detector
        self.start = start
        self.samples: list[Sample] = []  # one for each look
        self._looks: deque[Picture] = deque()
        self._unseen: tuple[Picture, Sample] | None = None
        self._swept: Sample | None = None
        self._sweep_seconds = 0.0  # from that sweep to the next
        self._last_fine_sweep = self._last_deep_sweep = -np.inf
        self._live: list[Tracklet] = []
        self._ended: list[Tracklet] = []
        self._taken: dict[float, Occupancy] = defaultdict(Occupancy)  # by the time of each look remembered

    def see(self, picture: Picture, sample: Sample) -> None:
        self._unseen = picture, sample
        waited = picture.time - self._looks[-1].time if self._looks else np.inf
        if waited >= _STILL_LOOK_SECONDS or (waited >= _LOOK_SECONDS and _has_moved(self.samples[-1], sample)):
            self._look()

    def finish(self, end: float, spare: Reader, onward: Picture | None = None) -> tuple[list[FoundTrack], list[float]]:
        """The tracks, and the gradual cuts that turned out to divide the shot. `spare` places those.

        `onward` is the picture at `end`, if the shot goes on in the next chunk.
        """
        self._look()
        samples, times = self.samples, [sample.time for sample in self.samples]
        if not times:
            return [], []
        if times[-1] - self._last_fine_sweep >= _CLOSING_SWEEP_SECONDS:
            self._sweep(is_fine=True)
        if onward:
            self._follow(onward, keep_crop=False)
        # A face is taken to come and go halfway between a look that saw it and one that did not.
        edges = [self.start, *(np.add(times[:-1], times[1:]) / 2).tolist(), end]
        cuts = gradual_cuts(samples, spare)
        for look in cuts:
            edges[look] = spare.video.time_of(exact_cut(samples[look - 1], samples[look], spare))
        tracklets, tracks = self._ended + self._live, []
        for tracklet in tracklets:
            for piece in tracklet.split(
                sorted([*(times[look] for look in cuts), *self._absences(tracklet, tracklets)])
            ):
                for part in filter(self._is_face, piece.split(piece.changes_of_person(self._models))):
                    first, last = np.searchsorted(times, [min(part.detections), part.last_time])
                    tracks.append(part.finish(self._models, edges[first], edges[min(last + 1, len(times))]))
        return sorted(tracks, key=lambda track: track.start), [edges[look] for look in cuts]

    def _absences(self, tracklet: Tracklet, tracklets: list[Tracklet]) -> list[float]:
        """Looks at which the tracklet was lost while another, never seen with it, may have had its face."""
        first = min(tracklet.detections)
        during = (sample.time for sample in self.samples if first < sample.time < tracklet.last_time)
        lost = [time for time in during if time not in tracklet.detections]
        rivals = [
            other.detections for other in tracklets if lost and other.detections.keys().isdisjoint(tracklet.detections)
        ]
        return [time for time in lost if any(time in detections for detections in rivals)]

    def _is_face(self, tracklet: Tracklet) -> bool:
        scores = [detection.score for detection in tracklet.detections.values() if detection.score >= _EVIDENCE_SCORE]
        needed = _LEAST_SCORE if len(scores) > 1 else _LONE_SCORE
        return max(scores, default=0) >= needed or sum(scores) > _LEAST_TOTAL

    def _look(self) -> None:
        if self._unseen is None:
            return
        (picture, sample), self._unseen = self._unseen, None
        picture = picture.lightened()
        self.samples.append(sample)
        self._follow(picture)
        self._looks.append(picture)
        if self._is_sweep_due(sample):
            self._sweep(is_fine=not self._is_close_shot())
        while picture.time - self._looks[0].time > _MEMORY_SECONDS:
            self._taken.pop(self._looks.popleft().time, None)
        for tracklet in list(self._live):
            if picture.time - tracklet.last_time > _LOST_SECONDS:
                self._end(tracklet)
            else:
                tracklet.release_frames(self._looks[0].time)

    def _is_sweep_due(self, now: Sample) -> bool:
        if self._swept is None:
            return True
        waited = (now.time - self._swept.time) / self._sweep_seconds
        return waited >= _STILL_SWEEP_FACTOR or (waited >= 1 and _has_moved(self._swept, now, _NEW_SHARE))

    def _is_close_shot(self) -> bool:
        """Whether every face so far is large and still in sight. Among those, a tiny newcomer is seldom of the cast."""
        heights = [tracklet.last_box.h / max(self._looks[-1].aspect, 1) * _FINE_SIDE for tracklet in self._live]
        return not self._ended and min(heights, default=0) >= _LARGE_FACE_PIXELS

    def _sweep(self, is_fine: bool) -> None:
        """Search the whole of the latest look for new faces."""
        picture, video = self._looks[-1], self._looks[-1].video
        self._swept, side, longer = self.samples[-1], _COARSE_SIDE, max(video.width, video.height)
        if is_fine:
            self._last_fine_sweep, side = picture.time, _FINE_SIDE
            if longer > _LARGE_PICTURE_SIDE and picture.time - self._last_deep_sweep >= _DEEP_SWEEP_SECONDS:
                self._last_deep_sweep, side = picture.time, min(round(longer / _DEEP_REDUCTION), _DEEPEST_SIDE)
        self._sweep_seconds = self._detector.sweep_seconds(picture)
        detections = self._detector.sweep(picture, min(side, 2 * longer))
        if len(detections) > MAX_FACES_IN_FRAME:
            limit = f"{MAX_FACES_IN_FRAME:,} faces in a frame"
            raise CastviewerError(f"{video.path.name} is over the limit of {limit} at {picture.time:.0f} s.")
        for detection in detections:
            if detection not in self._taken[picture.time]:
                self._start_tracklet(picture, detection)

    def _end(self, tracklet: Tracklet) -> None:
        tracklet.release_frames(np.inf)
        self._live.remove(tracklet)
        self._ended.append(tracklet)

    def _follow(self, picture: Picture, keep_crop: bool = True) -> None:
        earlier = {look.time: look for look in self._looks}
        nearest = {each: self._detector.near(picture, each.last_box, earlier[each.last_time]) for each in self._live}
        found = [(_owner(detection, each, nearest), detection) for each, detection in nearest.items() if detection]
        # When two tracklets reach for one face, it goes to the one that saw it last, then to the closer.
        found.sort(key=lambda pair: (pair[0].last_time, pair[0].last_box.iou(pair[1].box)), reverse=True)
        is_waiting = dict.fromkeys(nearest, True)
        for tracklet, detection in found:
            if detection in self._taken[picture.time] or not is_waiting.pop(tracklet, False):
                continue
            if _is_same_face(earlier[tracklet.last_time], tracklet.last_box, picture, detection.box):
                tracklet.add(picture, detection, keep_crop)
            elif detection.score >= _LONE_SCORE and keep_crop:
                # Grouping can join two tracks of one face, but nobody would notice one track of two.
                self._end(tracklet)
                self._live.append(Tracklet(picture, detection))
            else:
                continue
            self._taken[picture.time].add(detection)

    def _start_tracklet(self, picture: Picture, detection: Detection) -> None:
        """Start a tracklet, and follow it back through the pictures remembered."""
        tracklet = Tracklet(picture, detection)
        self._live.append(tracklet)
        self._taken[picture.time].add(detection)
        already_ended = len(self._ended)
        later = picture
        for look in list(self._looks)[-2::-1]:
            if later.time - look.time > _LOST_SECONDS:
                break
            if found := self._detector.near(look, detection.box, later):
                if found in self._taken[look.time]:
                    break
                if _is_same_face(later, detection.box, look, found.box):
                    tracklet.add(look, found)
                elif found.score >= _LONE_SCORE:
                    self._ended.append(tracklet := Tracklet(look, found))
                else:
                    continue
                self._taken[look.time].add(found)
                later, detection = look, found
        for ended in self._ended[already_ended:]:
            ended.release_frames(np.inf)


def _has_moved(before: Sample, after: Sample, share: float = _MOVED_SHARE) -> bool:
    return bool(np.mean(np.abs(after.thumbnail - before.thumbnail) > _MOVED_LEVEL) > share)


def _owner(detection: Detection, finder: Tracklet, nearest: dict[Tracklet, Detection | None]) -> Tracklet:
    """A face of another size in a tracklet's place is that of a neighbour who has moved in front, if one fits."""
    box = detection.box
    if _size_ratio(finder.last_box, box) < _SIZE_JUMP:
        return finder
    reach = box.part(Box(-1, -0.5, 3, 2))
    free = (other for other, own in nearest.items() if own is None or own.box.iou(box) >= _STEADY_IOU)
    near = (other for other in free if other.last_box.shared_area(reach))
    return next((other for other in near if _size_ratio(other.last_box, box) < _SIZE_JITTER), finder)


def _size_ratio(one: Box, other: Box) -> float:
    return max(one.h / other.h, other.h / one.h)


def _is_same_face(before: View, box: Box, after: View, new_box: Box) -> bool:
    """Whether the second box surely holds the face of the first. In a whip pan, another may take its place."""
    overlap = box.iou(new_box)
    if overlap >= _STEADY_IOU:
        return True
    if _size_ratio(box, new_box) > _IMPOSSIBLE_SIZE_JUMP:
        return False
    one, other = before.colour(box, _PATCH, _PATCH), after.colour(new_box, _PATCH, _PATCH)
    needed = _JUMP_CORRELATION + (_STEADY_CORRELATION - _JUMP_CORRELATION) * overlap / _STEADY_IOU
    return bool(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0] >= needed)
