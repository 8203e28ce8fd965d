"""What a project holds, as immutable values."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from castviewer.common.boxes import Box
from castviewer.video.clip import Clip

Span = tuple[float, float]
Origin = Literal["scan", "drawn", "object"]

_MARK_SECONDS = 3.0
_TIME_SLACK = 1e-4


@dataclass(frozen=True)
class Film:
    id: int
    path: Path
    fingerprint: str
    width: int
    height: int
    duration: float
    rate: float
    detector: str  # the models that scanned it; empty before its scan starts
    embedder: str
    scanned: float  # seconds scanned, from the start
    cuts: tuple[float, ...]  # when each shot but the first starts
    unreadable: tuple[Span, ...]
    clip: Clip
    name: str = ""  # its file's, with as many folders as it takes to tell it from its namesakes in the project

    @property
    def stem(self) -> str:
        return self.name.removesuffix(self.path.suffix)

    @property
    def is_scanned(self) -> bool:
        return self.scanned >= self.duration

    def shot_at(self, time: float) -> int:
        return bisect_right(self.cuts, time + _TIME_SLACK)

    def shot_span(self, shot: int) -> Span:
        return self.cuts[shot - 1] if shot else 0.0, self.cuts[shot] if shot < len(self.cuts) else self.scanned

    def shot_around(self, time: float) -> Span:
        return self.shot_span(self.shot_at(time))


class Excerpt(NamedTuple):
    """A stretch of a film, in seconds."""

    film: int
    start: float
    end: float


class Face(NamedTuple):
    """A moment of a track whose crop is stored."""

    id: int
    time: float
    box: Box
    quality: float  # 0 to 1: large, sharp and facing the camera


class Mark(NamedTuple):
    """A face's place in a film. Decisions point at marks, which outlive the tracks of any one scan."""

    film: int
    time: float
    x: float
    y: float
    w: float
    h: float

    @classmethod
    def at(cls, film: int, time: float, box: Box) -> "Mark":
        return cls(film, time, *(round(side, 4) for side in box))

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.w, self.h)


@dataclass(frozen=True, eq=False)
class Track:
    """One face or object, followed through part of one shot. It is on screen from `start` until `end`."""

    id: int
    film: int
    origin: Origin
    start: float
    end: float
    score: float  # 0 to 1: how sure the detector was that this is a face
    boxes: np.ndarray  # (samples, 5): time, x, y, w, h
    faces: tuple[Face, ...]  # in time order; never empty
    is_still: ClassVar[bool | None] = None  # set on a track once `stillness` has judged it

    @property
    def duration(self) -> float:
        return self.end - self.start

    @cached_property
    def best_face(self) -> Face:
        return max(self.faces, key=lambda face: face.quality)

    @cached_property
    def quality(self) -> float:
        """That of its best face."""
        return self.best_face.quality

    def covers(self, time: float) -> bool:
        return self.start <= time + _TIME_SLACK < self.end

    def can_cut(self, time: float) -> bool:
        """Whether a cut before the frame at `time` leaves something on both sides."""
        return self.start + _TIME_SLACK < time and self.covers(time)

    def box_at(self, time: float) -> Box:
        """Linear between samples, and held beyond the first and last."""
        after = int(self.boxes[:, 0].searchsorted(time))
        if after in (0, len(self.boxes)):
            return Box(*self.boxes[max(after - 1, 0), 1:].tolist())
        earlier, later = self.boxes[after - 1], self.boxes[after]
        share = (time - earlier[0]) / (later[0] - earlier[0])
        return Box(*(earlier + share * (later - earlier))[1:].tolist())

    def mark(self, face: Face) -> Mark:
        return Mark.at(self.film, face.time, face.box)

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        """The best face, and one more every few seconds in case a new scan finds this track in pieces."""
        best = self.best_face
        kept = {int((face.time - best.time) / _MARK_SECONDS): face for face in self.faces} | {0: best}
        return tuple(self.mark(face) for face in kept.values() if self.covers(face.time)) or (
            Mark.at(self.film, self.start, self.box_at(self.start)),
        )


@dataclass(frozen=True, eq=False)
class Person:
    """A member of the cast, or an object that the user follows."""

    id: int
    name: str
    is_named: bool
    role: str
    notes: str
    fields: Mapping[str, str]  # the user's own, such as gender; none is empty
    is_confirmed: bool  # the user has vouched for every track
    portrait: Face  # the one that the user chose, or else the clearest
    tracks: tuple[Track, ...]  # by film, then time
    screen_time: float  # seconds with the face visible
    shot_time: float  # seconds of the shots that it is in
    is_recognised: bool = False  # the name came from another project, by their face
    has_chosen_portrait: bool = False


class Placement(NamedTuple):
    """Whose a track is."""

    person: int | None  # None: set aside
    confidence: float  # 0 to 1


Placements = dict[int, Placement]
"""By track id."""

SET_ASIDE = Placement(None, 0.0)


class GroupingOptions(NamedTuple):
    method: str = "auto"
    people: int | None = None  # how many to list; None leaves that to the method
