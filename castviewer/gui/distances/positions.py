"""Where across the picture each face is, against time (figure 7 of the paper)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QShowEvent

from castviewer.api import Cast, Track
from castviewer.common.wording import clock_text, tick_seconds
from castviewer.gui.look.people import person_colour
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.state.latest import Latest
from castviewer.gui.state.selection import EXTRAS, owner

_SAMPLES = 12  # of one track, at most
_ALL_SAMPLES = 12_000
_COLOURED = 24  # people with a colour of their own
_REACH = 12  # pixels
_TICK_GAP = 70  # pixels


class _Clock(pg.AxisItem):
    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        return [clock_text(value) if value == int(value) else "" for value in values]

    def tickSpacing(self, low: float, high: float, size: float) -> list[tuple[float, float]]:
        return [(tick_seconds(_TICK_GAP * (high - low) / max(size, 1)), 0)]


class Traces:
    """A film's tracks as one line, broken between tracks. It is made off the window's thread."""

    def __init__(self, cast: Cast, film: int) -> None:
        self.film = film
        tracks = [track for track in cast.face_tracks if track.film == film]
        samples = min(max(_ALL_SAMPLES // max(len(tracks), 1), 2), _SAMPLES)
        coloured = {person.id for person in cast.people[:_COLOURED]}
        owners = [owner(cast, track.id) for track in tracks]
        self.points = np.array([_trace(track, samples) for track in tracks]).reshape(-1, samples + 1, 2)
        self.ids = np.array([track.id for track in tracks], int)
        self.owners = np.array([person if person in coloured else EXTRAS for person in owners], int)

    def line(self, chosen: np.ndarray) -> Iterable[np.ndarray]:
        return self.points[chosen].reshape(-1, 2).T


def _trace(track: Track, samples: int) -> np.ndarray:
    times, boxes = np.linspace(track.start, track.end, samples), track.boxes
    return np.vstack([np.c_[times, np.interp(times, boxes[:, 0], boxes[:, 1] + boxes[:, 3] / 2)], [np.nan, np.nan]])


class Positions(pg.GraphicsLayoutWidget):
    def __init__(self, document: Document) -> None:
        self._axes: list[pg.AxisItem] = []
        super().__init__()
        self.traces: Traces | None = None
        self._document = document
        self._tracing = Latest(document, "positions", self)
        self.box = pg.ViewBox(enableMenu=False, invertY=True)
        self.box.setMouseEnabled(y=False)
        self.box.setYRange(0, 1)
        self._axes = side, clock = [pg.AxisItem("left", linkView=self.box), _Clock("bottom", linkView=self.box)]
        side.setTicks([[(0.04, "Left"), (0.5, "Middle"), (0.96, "Right")]])
        side.setWidth(56)
        for item, line, place in ((side, 0, 0), (self.box, 0, 1), (clock, 1, 1)):
            self.ci.addItem(item, line, place)
        self.ci.setSpacing(0)
        self.ci.setContentsMargins(6, 4, 16, 4)
        self._curves: list[pg.PlotCurveItem] = []
        self._chosen = self._curve()
        self._chosen.setZValue(-1)
        self.setAccessibleName("Face position against time")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(110)
        self._restyle()
        self.scene().sigMouseClicked.connect(self._pick)
        for signal in (document.cast_changed, document.playhead.film_changed):
            signal.connect(self._refresh)
        document.selection_changed.connect(self._follow_selection)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._axes and event.type() == QEvent.Type.StyleChange:
            self._restyle()

    def _restyle(self) -> None:
        look = colours()
        self.setBackground(look.panel)
        self._chosen.setPen(pg.mkPen(look.text, width=6))
        for axis in self._axes:
            axis.setPen(look.line)
            axis.setTextPen(look.muted)
            axis.setTickFont(font(0.85))

    def _curve(self) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(connect="finite")
        curve.setSegmentedLineMode("on")
        self.box.addItem(curve, ignoreBounds=True)
        return curve

    def _refresh(self) -> None:
        if self.isVisible():
            cast, film = self._document.cast, self._document.playhead.film
            self._tracing.submit(lambda _: Traces(cast, film), self._show)

    def _show(self, traces: Traces) -> None:
        if not (film := self._document.cast.films.get(traces.film)):
            return
        if self.traces is None or self.traces.film != traces.film:
            self.box.setLimits(xMin=0, xMax=film.duration, minXRange=min(2, film.duration))
            self.box.setXRange(0, film.duration, padding=0)
        self.traces = traces
        people = np.unique(traces.owners).tolist()
        self._curves += [self._curve() for _ in range(len(people) - len(self._curves))]
        for curve, person in zip(self._curves, people, strict=False):
            curve.setData(
                *traces.line(traces.owners == person), connect="finite", pen=pg.mkPen(person_colour(person), width=3)
            )
        for curve in self._curves[len(people) :]:
            curve.setData([], [])
        self._follow_selection()

    def _follow_selection(self) -> None:
        if self.traces:
            chosen = np.isin(self.traces.ids, list(self._document.selection.tracks))
            self._chosen.setData(*self.traces.line(chosen), connect="finite")

    def _pick(self, event: Any) -> None:
        if self.traces is None or not len(self.traces.ids):
            return
        place, points = self.box.mapSceneToView(event.scenePos()), self.traces.points[:, :-1]
        seconds, share = self.box.viewPixelSize()
        times = np.clip(place.x(), points[:, 0, 0], points[:, -1, 0])
        nearest = points[np.arange(len(points)), np.abs(points[:, :, 0] - times[:, None]).argmin(axis=1), 1]
        gaps = np.hypot((times - place.x()) / seconds, (nearest - place.y()) / share)
        if gaps.min() <= _REACH and (track := self._document.cast.tracks.get(int(self.traces.ids[gaps.argmin()]))):
            self._document.select(tracks=[track.id])
            self._document.show_track(track)
