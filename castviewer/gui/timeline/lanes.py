"""Where a time falls on the timeline, and painting its ruler, cuts and lanes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from castviewer.api import Cast, Film, Person, Span, Track
from castviewer.common.wording import clock_text, tick_seconds
from castviewer.gui.look.painting import CENTRE, fill, outline, write
from castviewer.gui.look.people import person_colour
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.selection import EXTRAS, Selection

_SHORTEST_SECONDS = 1.0
_TICK_GAP = 72
TIMES = 26  # the ruler's upper part; the scenes are under it
RULER = 50
LANE = 24
NAMES = 132
_NARROWEST_WORDS = 24
_NARROWEST_ROUNDED = 5  # corners are slow to paint, and do not show on less
_FEWEST_PIXELS_A_CUT = 9  # closer lines would hide the lanes


@dataclass
class Scale:
    duration: float = 1.0
    start: float = 0.0
    span: float = 1.0
    left: float = 0.0  # in pixels
    width: float = 1.0

    def x(self, time: float) -> float:
        return self.left + (time - self.start) / self.span * self.width

    def time(self, x: float) -> float:
        return min(max(self.start + (x - self.left) / self.width * self.span, 0.0), self.duration)

    def pan_to(self, start: float) -> None:
        self.start = min(max(start, 0.0), self.duration - self.span)

    def zoom(self, factor: float, about: float) -> None:
        """Magnify, keeping the time `about` where it is."""
        share = min(max((about - self.start) / self.span, 0.0), 1.0)
        self.span = min(max(self.span / factor, _SHORTEST_SECONDS), self.duration)
        self.pan_to(about - share * self.span)

    def ticks(self) -> range:
        """Round times in view, far enough apart to be labelled."""
        step = tick_seconds(_TICK_GAP * self.span / self.width)
        return range(ceil(self.start / step) * step, floor(self.start + self.span) + 1, step)

    def bars(self, spans: np.ndarray) -> list[list[float]]:
        """The (left, right) of the (start, end) spans in view. Those that would touch are one, so they are few."""
        spans = spans[(spans[:, 1] >= self.start) & (spans[:, 0] <= self.start + self.span)]
        if not len(spans):
            return []
        edges = self.left + np.clip((spans - self.start) / self.span, 0, 1) * self.width
        rights = np.maximum.accumulate(np.maximum(edges[:, 1], edges[:, 0] + 1.5))
        firsts = np.flatnonzero(np.r_[True, edges[1:, 0] > rights[:-1] + 0.5])
        return np.column_stack([edges[firsts, 0], rights[np.r_[firsts[1:] - 1, -1]]]).tolist()


class Lane(NamedTuple):
    person: int
    name: str
    tracks: Sequence[Track]  # in every film


def lanes_of(cast: Cast, people: Sequence[Person], film: int) -> list[Lane]:
    persons, objects = ([Lane(each.id, each.name, each.tracks) for each in kind] for kind in (people, cast.objects))
    everyone = [*persons, Lane(EXTRAS, "Extras", cast.extras), *objects]
    return [lane for lane in everyone if any(track.film == film for track in lane.tracks)]


def paint_lane(painter: QPainter, scale: Scale, film: int, lane: Lane, top: float, selection: Selection) -> None:
    look, colour, is_chosen = colours(), person_colour(lane.person), lane.person in selection.people
    if is_chosen:
        wash = QColor(look.accent)
        wash.setAlpha(36)
        painter.fillRect(QRectF(0, top, scale.left + scale.width + 20, LANE), wash)
    fill(painter, QRectF(16, top + LANE / 2 - 4, 8, 8), colour, 4)
    name = QRectF(32, top, NAMES - 40, LANE)
    write(painter, name, lane.name, look.text if is_chosen else look.muted, font(0.9, is_chosen))
    tracks = [track for track in lane.tracks if track.film == film]
    for left, right in scale.bars(_spans(tracks)):
        bar = QRectF(left, top + 5, right - left, LANE - 10)
        if right - left > _NARROWEST_ROUNDED:
            fill(painter, bar, colour, 2.5)
        else:
            painter.fillRect(bar, colour)
    for left, right in scale.bars(_spans(track for track in tracks if track.id in selection.tracks)):
        outline(painter, QRectF(left - 1, top + 4, right - left + 2, LANE - 8), look.text, 3, 1.5)


def paint_backdrop(painter: QPainter, scale: Scale, film: Film, left_out: Sequence[Span], height: int) -> None:
    """The cuts, and hatching over what is unscanned, unreadable or left out."""
    look = colours()
    cuts = _cuts(scale, film)
    if len(cuts) * _FEWEST_PIXELS_A_CUT < scale.width:
        painter.setPen(QColor(look.raised))
        painter.drawLines([QLineF(x, RULER, x, height) for x in cuts])
    holes = sorted([*film.unreadable, *left_out, *([] if film.is_scanned else [(film.scanned, film.duration)])])
    hatching = QBrush(QColor(look.line), Qt.BrushStyle.BDiagPattern)
    for left, right in scale.bars(np.array(holes).reshape(-1, 2)):
        painter.fillRect(QRectF(left, RULER, right - left, height), hatching)


def paint_band(painter: QPainter, scale: Scale, spans: Sequence[Span], height: int, words: str = "") -> None:
    """Pick out stretches with a bar on the ruler and a wash below it. With `words`, they are greyed and named."""
    look = colours()
    wash = QColor(look.panel if words else look.accent)
    wash.setAlpha(150 if words else 40)
    for left, right in scale.bars(np.array(spans).reshape(-1, 2)):
        painter.fillRect(QRectF(left, RULER, right - left, height), wash)
        painter.fillRect(QRectF(left, RULER - 4, right - left, 4), QColor(look.faint if words else look.accent))
        if right - left > _NARROWEST_WORDS:
            write(painter, QRectF(left + 4, RULER + 4, right - left - 4, LANE), words, look.text, font(0.82, True))


def paint_ruler(painter: QPainter, scale: Scale, film: Film, width: int) -> None:
    look = colours()
    painter.fillRect(QRectF(0, 0, width, RULER), QColor(look.panel))
    painter.fillRect(QRectF(0, RULER - 1, width, 1), QColor(look.line))
    for time in scale.ticks():
        x = round(scale.x(time))
        painter.fillRect(QRectF(x, 7, 1, 12), QColor(look.line))
        if x + 44 < width:
            write(painter, QRectF(x + 5, 5, 64, 16), clock_text(time), look.muted, font(0.82))
    painter.setPen(QColor(look.faint))
    painter.drawLines([QLineF(x, RULER - 6, x, RULER - 2) for x in _cuts(scale, film)])


def paint_scenes(painter: QPainter, scale: Scale, scenes: Sequence[Span], film_name: str) -> None:
    look = colours()
    painter.setFont(font(0.82))
    name = painter.fontMetrics().elidedText(film_name, Qt.TextElideMode.ElideMiddle, NAMES - 26)
    write(painter, QRectF(16, TIMES + 4, NAMES - 24, 16), name, look.muted, font(0.82))
    for number, (start, end) in enumerate(scenes, 1):
        left, right = max(scale.x(start), scale.left), min(scale.x(end), scale.left + scale.width)
        if left < right:
            block = QRectF(left, TIMES, max(right - left - 2, 1), 16)
            fill(painter, block, look.chosen, 3)
            if block.width() > 7 * len(str(number)) + 4:
                words = f"Scene {number}" if block.width() > 70 else str(number)
                write(painter, block, words, look.text, font(0.78), CENTRE)


def _cuts(scale: Scale, film: Film) -> list[int]:
    cuts = np.array(film.cuts[bisect_left(film.cuts, scale.start) : bisect_right(film.cuts, scale.start + scale.span)])
    return sorted(set(np.round(scale.left + (cuts - scale.start) / scale.span * scale.width).tolist()))


def _spans(tracks: Iterable[Track]) -> np.ndarray:
    return np.array([(track.start, track.end) for track in tracks]).reshape(-1, 2)
