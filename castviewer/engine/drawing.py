"""Tracks that the user starts by drawing a box: a face that the scan missed, or any object."""

from collections.abc import Callable, Iterator, Sequence
from math import isfinite
from typing import Literal

import numpy as np

from castviewer.common.boxes import WHOLE, Box
from castviewer.engine.films.locate import film_video
from castviewer.engine.grouping import add_drawn_track
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.faces.box_tracker import STEPS_PER_SECOND, follow_box, new_tracker, working_size
from castviewer.faces.describe import Cutout, describe_face
from castviewer.faces.found import FoundFace, FoundTrack
from castviewer.faces.models import Models
from castviewer.faces.tracklet import MAX_FACES
from castviewer.project.models import project_models
from castviewer.project.project import Project
from castviewer.video.cuts import difference, thumbnail
from castviewer.video.reader import Reader

Kind = Literal["drawn", "object"]

MAX_SECONDS = 120  # followed each way
LEAST_PIXELS = 8

_FRAMES_HELD = 48  # a film decodes only forwards, so going back takes a run of frames at a time
_SAME_FACE_IOU = 0.4
_SECONDS_PER_CROP = 0.5
_TRACKED_PROMISE = 0.5  # below the drawn box's own, which so becomes the portrait
_FOLLOWING_SHARE = 0.9
_NEIGHBOURS = 3  # frames each way, whose changes show how much is motion
_LEAST_CUT, _SURE_CUT = 0.25, 0.7  # changes from one frame to the next, where unrelated pictures give about 1


class Drawing:
    """A box is (x, y, w, h) in fractions of the picture. Each call is one edit, and gives the new track's id."""

    def __init__(self, project: Project) -> None:
        self._project = project

    def face(self, film: int, time: float, box: Sequence[float], job: Job | None = None) -> int:
        """Follow a missed face both ways through its shot. It goes to whoever it looks like."""
        return self._follow(film, time, inside_picture(box), "drawn", job or Job())

    def object(self, film: int, time: float, box: Sequence[float], job: Job | None = None) -> int:
        """Follow anything both ways through its shot. It is listed in `cast.objects`."""
        return self._follow(film, time, inside_picture(box), "object", job or Job())

    def _follow(self, film: int, time: float, box: Box, kind: Kind, job: Job) -> int:
        self._require_scanned(film, time)
        cast, video = self._project.cast, film_video(self._project, film)
        stored, origin = cast.films[film], video.frame_at(time)

        def is_taken(frame: int, here: Box) -> bool:
            """A face's track ends where another has it already, so that no second counts twice."""
            now = video.time_of(frame)
            faces = [track for track in cast.tracks_at(film, now) if track.origin != "object"]
            return kind == "drawn" and any(track.box_at(now).iou(here) >= _SAME_FACE_IOU for track in faces)

        if min(box.w * video.width, box.h * video.height) < LEAST_PIXELS:
            raise CastviewerError(f"A box must be at least {LEAST_PIXELS} pixels wide and high.")
        if is_taken(origin, box):
            raise CastviewerError("That face has a box already: adjust that one instead.")
        models = project_models(self._project, film) if kind == "drawn" else None
        start, end = stored.shot_around(video.time_of(origin))
        first = video.frame_at(max(start, time - MAX_SECONDS))
        last = max(video.frame_at(min(end, time + MAX_SECONDS) - 0.5 / video.rate), origin)
        report = job.stage("Following the face" if models else "Following the object")
        boxes, size = {origin: box}, working_size(video.width, video.height, box)
        with Reader(video) as reader:
            drawn_on = reader.picture(origin).colour(WHOLE, *size)
            for goal, done in ((first, 0), (last, origin - first)):
                steps = _steps(origin, goal, video.rate)
                followed = follow_box(drawn_on, box, _frames(reader, steps, size, job.check), new_tracker())
                for frame, moved in zip(steps, followed, strict=False):
                    if is_taken(frame, moved):
                        break
                    boxes[frame] = moved
                    report(_FOLLOWING_SHARE * (done + abs(frame - origin)) / (last - first))
            boxes = _within_one_shot(reader, boxes, origin, job.check)
            faces = _crops(reader, boxes, origin, models, job.check)
        samples = np.array([(video.time_of(frame), *boxes[frame]) for frame in sorted(boxes)])
        found = FoundTrack(video.time_of(min(boxes)), video.time_of(max(boxes) + 1), 1.0, samples, faces)
        if models and self._project.films[film].embedder != stored.embedder:
            raise CastviewerError("The face models changed while that face was followed: draw it again.")
        return add_drawn_track(self._project, film, kind, found, job)

    def _require_scanned(self, film: int, time: float) -> None:
        stored = self._project.cast.film(film)
        if not 0 <= time < stored.duration:
            raise CastviewerError(f"The time must be from 0 to {stored.duration:.2f} s, the end of {stored.name}.")
        if time >= stored.scanned:
            raise CastviewerError("The analysis has not reached that moment, so its shot is not known yet.")


def inside_picture(box: Sequence[float]) -> Box:
    """The part of the box that is in the picture."""
    x, y, w, h = box
    if not all(map(isfinite, box)) or max(w, h) > 1 or min(w, h) <= 0 or not Box(x, y, w, h).shared_area(WHOLE):
        raise CastviewerError("A box is x, y, width and height in fractions of the picture, such as 0.4 0.2 0.1 0.3.")
    return Box(max(x, 0.0), max(y, 0.0), min(x + w, 1.0) - max(x, 0.0), min(y + h, 1.0) - max(y, 0.0))


def _steps(origin: int, goal: int, rate: float) -> list[int]:
    """The frames to look at after `origin`, evenly spaced, ending on `goal`."""
    count = int(np.ceil(abs(goal - origin) / max(round(rate / STEPS_PER_SECOND), 1)))
    return np.linspace(origin, goal, count + 1)[1:].round().astype(int).tolist()


def _frames(reader: Reader, steps: list[int], size: tuple[int, int], check: Callable[[], None]) -> Iterator[np.ndarray]:
    held = _FRAMES_HELD if steps != sorted(steps) else 1
    for at in range(0, len(steps), held):
        run, pictures = steps[at : at + held], {}
        for frame in sorted(run):
            check()
            pictures[frame] = reader.picture(frame).colour(WHOLE, *size)
        yield from map(pictures.pop, run)


def _within_one_shot(reader: Reader, boxes: dict[int, Box], origin: int, check: Callable[[], None]) -> dict[int, Box]:
    """A scan leaves frames out, so it can miss the cuts of a shot a few frames long. This looks at every frame."""
    first, last = min(boxes), max(boxes)
    numbers, changes, before = [], [], None
    for picture in reader.pictures(first, last + 1):
        check()
        now = thumbnail(picture)
        if before is not None:
            numbers.append(picture.number)
            changes.append(difference(before, now))
        before = now
    motion = (np.median(changes[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]) for at in range(len(changes)))
    limits = (min(_LEAST_CUT + 2 * usual, _SURE_CUT) for usual in motion)
    cuts = [frame for frame, change, limit in zip(numbers, changes, limits, strict=True) if change > limit]
    start = max((cut for cut in cuts if cut <= origin), default=first)
    end = min((cut - 1 for cut in cuts if cut > origin), default=last)
    kept = {frame: box for frame, box in boxes.items() if start <= frame <= end}
    return {start: kept[min(kept)], end: kept[max(kept)]} | kept


def _crops(
    reader: Reader, boxes: dict[int, Box], origin: int, models: Models | None, check: Callable[[], None]
) -> list[FoundFace]:
    """The drawn moment and others spread along the track. Without `models` they are pictures alone."""
    frames = sorted(boxes)
    count = min(1 + int((frames[-1] - frames[0]) / reader.video.rate / _SECONDS_PER_CROP), MAX_FACES)
    runs = np.array_split(frames, min(count, len(frames)))
    faces = []
    for frame in (origin if origin in run else int(run[len(run) // 2]) for run in runs):
        check()
        seen = reader.picture(frame), reader.video.time_of(frame), boxes[frame]
        promised = 1.0 if frame == origin else _TRACKED_PROMISE
        faces.append(describe_face(models, *seen) if models else Cutout.of(*seen, promised).plain())
    return faces
