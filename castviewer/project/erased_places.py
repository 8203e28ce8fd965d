"""Where erased faces were, as times and boxes only. A new scan, or another project of the film, drops what is there."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces.found import FoundTrack
from castviewer.project.database import Database
from castviewer.project.records import Span, Track
from castviewer.project.spans import without

_BOXES = np.dtype("<f8")
_SAME_FACE_IOU = 0.3
_SAMPLES = 9
_GAP_SECONDS = 1.0  # another scan may lose a face and find it again
INSTANT = 1e-3  # seconds


class FacePlace(NamedTuple):
    """A face's path. Another scan may follow the same face for longer, but not beyond `start` and `stop`."""

    start: float
    stop: float
    boxes: np.ndarray  # (samples, 5): time, x, y, w, h

    def holds(self, track: Track | FoundTrack) -> bool:
        """Whether the track is in this place for most of the time that the two share, or just before or after it."""
        first, last = max(track.start, self.boxes[0, 0]), min(track.end, self.boxes[-1, 0])
        if first > last + _GAP_SECONDS or min(track.end, self.stop) - max(track.start, self.start) < INSTANT:
            return False
        times = np.linspace(first, last, _SAMPLES)
        pairs = zip(_boxes_at(self.boxes, times).tolist(), _boxes_at(track.boxes, times).tolist(), strict=True)
        return sum(Box(*one).iou(Box(*other)) >= _SAME_FACE_IOU for one, other in pairs) > _SAMPLES / 2


def path_of(track: Track | FoundTrack, start: float, end: float) -> np.ndarray:
    """The track's boxes in that time, with a sample at each end."""
    times = np.array([start, *(time for time in track.boxes[:, 0] if start < time < end), end])
    return np.column_stack([times, _boxes_at(track.boxes, times)])


def spans_left(track: Track | FoundTrack, places: Iterable[FacePlace]) -> list[Span]:
    """When the track is not the face of any of the places."""
    holes = [(place.start, place.stop) for place in places if place.holds(track)]
    return [span for span in without([(track.start, track.end)], holes) if not holes or span[1] - span[0] > INSTANT]


def without_erased(database: Database, film: int, span: Span, found: Iterable[FoundTrack]) -> Iterator[FoundTrack]:
    """What a scan found in that span, less the erased faces."""
    query = "SELECT start, stop, boxes FROM erased_places WHERE film = ? AND stop >= ? AND start <= ?"
    rows = database.rows(query, [film, *span])
    places = [FacePlace(start, stop, np.frombuffer(boxes, _BOXES).reshape(-1, 5)) for start, stop, boxes in rows]
    for track in found:
        for start, end in spans_left(track, places):
            if (start, end) == (track.start, track.end):
                yield track
            elif faces := [face for face in track.faces if start <= face.time < end]:
                yield replace(track, start=start, end=end, boxes=path_of(track, start, end), faces=faces)


def add_erased_places(database: Database, film: int, places: Iterable[FacePlace]) -> None:
    for start, stop, boxes in places:
        values = [film, start, stop, boxes.astype(_BOXES).tobytes()]
        database.write("INSERT INTO erased_places VALUES (?, ?, ?, ?)", values)


def _boxes_at(boxes: np.ndarray, times: np.ndarray) -> np.ndarray:
    return np.column_stack([np.interp(times, boxes[:, 0], side) for side in boxes[:, 1:].T])
