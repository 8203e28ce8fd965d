"""The tracks as the user has shaped them, and which of them a mark points at."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf
from operator import attrgetter

import numpy as np

from castviewer.common.boxes import Box
from castviewer.project.decisions import Adjust, Cut, Decision, Draw, Marks
from castviewer.project.records import Film, Mark, Span, Track

SHAPING = (Draw, Cut, Adjust)

_MIN_IOU = 0.25
_OWN_IOU = 0.9  # an object answers to its own marks alone, never to those of a face behind it
_REACH_SECONDS = 0.25  # another scan may find a track a moment shorter
_ADJUST_FADE_SECONDS = 0.5
_PIECE_IDS = 10**9  # the n-th piece of a cut track has its id plus n times this
_place = attrgetter("film", "start")


def stored_id(track: int) -> int:
    """The stored track that this one is, or is a piece of."""
    return track % _PIECE_IDS


def piece_id(track: int, number: int) -> int:
    """Pieces are numbered by time, from 0."""
    return stored_id(track) + number * _PIECE_IDS


class Footage:
    """`tracks` is the stored tracks after the `shaping` decisions."""

    def __init__(
        self,
        films: Mapping[int, Film],
        stored: Mapping[int, Track],
        shaping: Sequence[Decision],
        found: dict[Mark, int],
    ) -> None:
        """`found` remembers each mark's stored track. It holds for as long as no track is deleted."""
        self.shaping = shaping
        self._films = films
        self._found = found
        self._lost: set[Mark] = set()
        drawn = {decision.track for decision in shaping if isinstance(decision, Draw)}
        self._stored = {id: track for id, track in stored.items() if track.origin == "scan" or id in drawn}
        self._answers: dict[int, tuple[Marks, frozenset[int]]] = {}
        self._pieces: dict[int, list[Track]] = {}
        self.tracks = dict(self._stored)
        self._drop_duplicates_of(self._stored[id] for id in drawn & self._stored.keys())
        self._reshape()

    @property
    def face_pieces(self) -> list[Track]:
        """Every piece of every face track that is cut."""
        return [piece for pieces in self._pieces.values() for piece in pieces if piece.origin != "object"]

    @cached_property
    def in_order(self) -> dict[int, Track]:
        """`tracks`, by film and time."""
        return {track.id: track for track in sorted(self.tracks.values(), key=_place)}

    def pieces(self, track: int) -> list[Track]:
        """All the pieces of the stored track that this one is a piece of, in order."""
        return self._pieces.get(stored_id(track)) or [self.tracks[track]]

    def touching(self, film: int, span: Span) -> list[Track]:
        """The tracks on screen at some time in the span, in order."""
        return self._shaped_index.touching(film, *span)

    def find_all(self, marks: Marks) -> frozenset[int]:
        """The tracks of a decision. Every cast asks again for every decision, so the answers are kept."""
        if id(marks) not in self._answers:  # hashing the marks would cost as much as finding them
            self._answers[id(marks)] = marks, frozenset(track.id for track in map(self.find, marks) if track)
        return self._answers[id(marks)][1]

    def find(self, mark: Mark) -> Track | None:
        track = self._find_stored(mark)
        pieces = self._pieces.get(track or 0)
        if pieces:
            return next((piece for piece in pieces if mark.time < piece.start or piece.covers(mark.time)), pieces[-1])
        return self.tracks.get(track or 0)

    def mark_at(self, track: Track, time: float) -> Mark:
        """A mark on the track's stored box, which is the one that `find` and later scans will see."""
        return Mark.at(track.film, time, self._stored[stored_id(track.id)].box_at(time))

    def marks(self, tracks: Iterable[Track]) -> tuple[Mark, ...]:
        marks = []
        for track in tracks:
            for mark in track.marks:
                self._found[mark] = stored_id(track.id)
                marks.append(mark)
        return tuple(marks)

    def _find_stored(self, mark: Mark) -> int | None:
        known = self._found.get(mark)
        if known in self._stored:
            return known
        if mark in self._lost:
            return None
        near = self._near(mark.film, mark.time, _REACH_SECONDS)
        matches = [
            (track.covers(mark.time), overlap, track.id)
            for track in near
            if (overlap := track.box_at(mark.time).iou(mark.box))
            >= (_OWN_IOU if track.origin == "object" else _MIN_IOU)
            and self._may_reach(mark, track)
        ]
        if not matches:
            self._lost.add(mark)
            return None
        covers, _, track = max(matches)
        if covers:  # otherwise the right track may be in a chunk still to come
            self._found[mark] = track
        return track

    def _may_reach(self, mark: Mark, track: Track) -> bool:
        """Never across a cut, or where cuts are not known yet: the next shot often has another face in that place."""
        film = self._films[mark.film]
        return track.covers(mark.time) or (
            mark.time < film.scanned and film.shot_at(mark.time) == film.shot_at(track.start)
        )

    @cached_property
    def _shaped_index(self) -> "_Index":
        return _Index(list(self.in_order.values()))

    @cached_property
    def _stored_index(self) -> "_Index":
        return _Index(sorted(self._stored.values(), key=_place))

    def _near(self, film: int, time: float, reach: float) -> list[Track]:
        near = self._stored_index.touching(film, time - reach, time + reach)
        return [track for track in near if track.id in self._stored]

    def _drop_duplicates_of(self, drawn_tracks: Iterable[Track]) -> None:
        """A later scan may find a face that the user drew. Theirs stands, so it is not counted twice."""
        for drawn in [track for track in drawn_tracks if track.origin == "drawn"]:
            for time, *box in drawn.boxes.tolist():
                for track in self._near(drawn.film, time, 0):
                    inside = drawn.covers(track.best_face.time)
                    if track.origin == "scan" and inside and track.box_at(time).iou(Box(*box)) >= 2 * _MIN_IOU:
                        del self._stored[track.id], self.tracks[track.id]

    def _reshape(self) -> None:
        cuts = defaultdict(set)
        for decision in self.shaping:
            if isinstance(decision, Cut | Adjust) and (track := self._find_stored(mark := decision.marks[0])):
                if isinstance(decision, Adjust):
                    self.tracks[track] = _adjusted(self.tracks[track], mark.time, Box(*decision.box))
                elif self.tracks[track].start < mark.time < self.tracks[track].end:
                    cuts[track].add(mark.time)
        for track, times in cuts.items():
            whole = self.tracks[track]
            spans = pairwise([whole.start, *sorted(times), whole.end])
            self._pieces[track] = [piece_of(whole, number, *span) for number, span in enumerate(spans)]
            self.tracks.update((piece.id, piece) for piece in self._pieces[track])


class _Index:
    """Finds tracks by time. Each film is indexed when it is first asked about."""

    def __init__(self, in_order: list[Track]) -> None:
        self._tracks = in_order
        self._films: dict[int, tuple[list[Track], list[float]]] = {}

    def touching(self, film: int, start: float, end: float) -> list[Track]:
        if film not in self._films:
            first, stop = (bisect_right(self._tracks, (each, inf), key=_place) for each in (film - 1, film))
            own = self._tracks[first:stop]
            self._films[film] = own, list(accumulate((track.end for track in own), max))
        own, furthest_ends = self._films[film]
        near = own[bisect_right(furthest_ends, start) : bisect_right(own, (film, end), key=_place)]
        return [track for track in near if start < track.end]


def _adjusted(track: Track, time: float, box: Box) -> Track:
    """The track with `box` at `time`, and the correction fading out on both sides."""
    correction = np.subtract(box, track.box_at(time))
    edges = np.clip([time - _ADJUST_FADE_SECONDS, time + _ADJUST_FADE_SECONDS], track.start, track.end)
    times = np.unique([*track.boxes[:, 0], time, *edges])
    weights = np.clip(1 - np.abs(times - time) / _ADJUST_FADE_SECONDS, 0, 1)
    boxes = np.array([track.box_at(moment) for moment in times]) + np.outer(weights, correction)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], min(box.w, box.h) / 4)
    return replace(track, boxes=np.column_stack([times, boxes]))


def piece_of(track: Track, number: int, start: float, end: float) -> Track:
    times = track.boxes[:, 0]
    inside = track.boxes[(times >= start) & (times < end)]
    nearest = min(track.faces, key=lambda face: abs(face.time - (start + end) / 2))
    piece = replace(
        track,
        id=piece_id(track.id, number),
        start=start,
        end=end,
        boxes=inside if len(inside) else np.array([[start, *track.box_at(start)]]),
    )
    return replace(piece, faces=tuple(face for face in track.faces if piece.covers(face.time)) or (nearest,))
