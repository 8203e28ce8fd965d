"""The timeline: it zooms and scrolls, a click seeks, and a click on a name or bar chooses it."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from castviewer.api import Span
from castviewer.gui.commands import Commands
from castviewer.gui.look.painting import SMOOTH, fill
from castviewer.gui.look.theme import colours
from castviewer.gui.state.document import Document
from castviewer.gui.timeline.lanes import (
    LANE,
    NAMES,
    RULER,
    TIMES,
    Lane,
    Scale,
    lanes_of,
    paint_backdrop,
    paint_band,
    paint_lane,
    paint_ruler,
    paint_scenes,
)
from castviewer.gui.widgets.parts import STRETCH, row, tool_button

_ZOOM_STEP = 1.6
_WHEEL_NOTCH = 120
_MILLISECONDS = 1000
_LATER_MILLISECONDS = 80


class Timeline(QAbstractScrollArea):
    range_dragged = Signal(object)  # the span that a drag with Shift has reached
    name_clicked = Signal()

    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.scale = Scale(left=NAMES)
        self.lanes: list[Lane] = []
        self.scenes: Sequence[Span] = ()
        self._document = document
        self._film = 0
        self._picture: QPixmap | None = None  # all but the playhead, which moves far more often
        self._playhead_x = 0
        self._is_scrubbing = False
        self._range_from: float | None = None
        self._bands: dict[str, Mapping[int, Sequence[Span]]] = {}
        self.setProperty("role", "panel")
        self.setAccessibleName("Timeline")
        self.setMinimumHeight(RULER + 3 * LANE)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.horizontalScrollBar().actionTriggered.connect(self._on_scroll)
        self._add_zoom_commands(commands)
        self._later = QTimer(self, singleShot=True, interval=_LATER_MILLISECONDS)
        self._later.timeout.connect(self._refresh)
        document.cast_changed.connect(self._follow_cast)
        document.analysis.changed.connect(self._refresh)
        document.playhead.film_changed.connect(self._refresh)
        document.selection_changed.connect(self._reveal_selection)
        document.playhead.moved.connect(self._follow_playhead)
        self._refresh()

    def zoom(self, factor: float, about: float | None = None) -> None:
        self.scale.zoom(factor, self._document.playhead.time if about is None else about)
        self._rescale()

    def show_band(self, name: str, spans: Mapping[int, Sequence[Span]]) -> None:
        """Pick out these stretches, by film, in place of the last ones of that name."""
        self._bands[name] = spans
        self._redraw()

    def show_scenes(self, scenes: Sequence[Span]) -> None:
        self.scenes = scenes
        self._redraw()

    def lane_top(self, place: int) -> int:
        return RULER + 4 + place * LANE - self.verticalScrollBar().value()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None or self._picture.devicePixelRatio() != self.devicePixelRatioF():
            self._picture = self._paint_picture()
        x = self._playhead_x = round(self.scale.x(min(self._document.playhead.time, self.scale.duration)))
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if NAMES <= x <= NAMES + self.scale.width + 1:
                painter.setRenderHints(SMOOTH)
                painter.fillRect(QRectF(x - 1, RULER - 4, 2, self.height()), QColor(colours().accent))
                fill(painter, QRectF(x - 5, RULER - 11, 10, 10), colours().accent, 5)
            if self.hasFocus():
                painter.fillRect(QRectF(0, 0, self.width(), 1), QColor(colours().accent))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._rescale()

    def changeEvent(self, event: QEvent) -> None:
        self._picture = None
        super().changeEvent(event)

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._redraw()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn, point = event.angleDelta(), event.position()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier or (point.y() < RULER and turn.y()):
            self.zoom(_ZOOM_STEP ** (turn.y() / _WHEEL_NOTCH), self.scale.time(point.x()))
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(turn.x()) > abs(turn.y()):
            self.scale.pan_to(self.scale.start - (turn.x() or turn.y()) / _WHEEL_NOTCH * self.scale.span / 10)
            self._rescale()
        else:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, document = event.position(), self._document
        lane, time = self._lane_at(point), self.scale.time(point.x())
        if point.x() < NAMES:
            if lane:
                document.select([lane.person])
                self.name_clicked.emit()
            return
        self._is_scrubbing = event.button() == Qt.MouseButton.LeftButton
        self._range_from = time if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else None
        if lane and (under := [t.id for t in lane.tracks if t.film == self._film and t.covers(time)]):
            document.select(tracks=under[:1])
        document.playhead.seek(time)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a scene, it marks that as the range."""
        point = event.position()
        self.mousePressEvent(event)
        if TIMES <= point.y() < RULER and point.x() >= NAMES:
            time = self.scale.time(point.x())
            self.range_dragged.emit(next((scene for scene in self.scenes if scene[0] <= time < scene[1]), None))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_scrubbing:
            time = self.scale.time(event.position().x())
            self._document.playhead.seek(time)
            if self._range_from is not None:
                self.range_dragged.emit((min(time, self._range_from), max(time, self._range_from)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_scrubbing = False

    def _add_zoom_commands(self, commands: Commands) -> None:
        add = partial(commands.add, "View/timeline", owner=self, contexts=["timeline"])
        closer = add("Zoom In", partial(self.zoom, _ZOOM_STEP), ["=", "+", "Ctrl+="], "magnifying-glass-plus")
        further = add("Zoom Out", partial(self.zoom, 1 / _ZOOM_STEP), ["-", "Ctrl+-"], "magnifying-glass-minus")
        whole = add("Zoom to Fit", partial(self.zoom, 1e-9), ["Shift+Z", "Ctrl+0"], "frame-corners")
        corner = QWidget(self)
        buttons = [tool_button(action, 16) for action in (further, closer, whole)]
        corner.setLayout(row(*buttons, STRETCH, margins=(8, 0, 0, 0), spacing=0))
        corner.setGeometry(0, 1, NAMES - 8, TIMES + 2)

    def _lane_at(self, point: QPointF) -> Lane | None:
        place = int((point.y() - self.lane_top(0)) // LANE)
        return self.lanes[place] if point.y() > RULER and 0 <= place < len(self.lanes) else None

    def _follow_cast(self) -> None:
        """A scan leaves the window half a core, on which painting this with the list would hold it too long."""
        if not self._document.analysis.is_running:
            self._refresh()
        elif not self._later.isActive():
            self._later.start()

    def _refresh(self) -> None:
        film = self._document.film
        if film and film.id != self._film:
            self._film = film.id
            self.scale = Scale(film.duration, 0.0, film.duration, NAMES)
        self.lanes = lanes_of(self._document.cast, self._document.people, self._film)
        self._rescale()

    def _rescale(self) -> None:
        scale, across, down = self.scale, self.horizontalScrollBar(), self.verticalScrollBar()
        scale.width = max(self.viewport().width() - NAMES - 12, 1)
        across.setRange(0, round((scale.duration - scale.span) * _MILLISECONDS))
        across.setPageStep(round(scale.span * _MILLISECONDS))
        across.setSingleStep(across.pageStep() // 10)
        across.setValue(round(scale.start * _MILLISECONDS))
        across.setEnabled(across.maximum() > 0)
        room = self.viewport().height() - RULER - 8
        down.setRange(0, max(len(self.lanes) * LANE - room, 0))
        down.setPageStep(room)
        down.setSingleStep(LANE // 2)
        self._redraw()

    def _on_scroll(self) -> None:
        self.scale.pan_to(self.horizontalScrollBar().sliderPosition() / _MILLISECONDS)

    def _redraw(self) -> None:
        self._picture = None
        self.viewport().update()

    def _reveal_selection(self) -> None:
        chosen = self._document.selection.people[-1:]
        place = next((place for place, lane in enumerate(self.lanes) if lane.person in chosen), None)
        if place is not None:
            bar = self.verticalScrollBar()
            bar.setValue(min(max(bar.value(), (place + 1) * LANE - bar.pageStep()), place * LANE))
        self._redraw()

    def _follow_playhead(self) -> None:
        scale, time = self.scale, self._document.playhead.time
        is_held = self.horizontalScrollBar().isSliderDown()
        if not (scale.start <= time <= scale.start + scale.span or is_held):
            scale.pan_to(time - scale.span * (0.95 if self._is_scrubbing and time > scale.start else 0.05))
            self._rescale()
        elif (x := round(scale.x(time))) != self._playhead_x:
            for each in (x, self._playhead_x):
                self.viewport().update(QRect(each - 6, 0, 13, self.height()))

    def _paint_picture(self) -> QPixmap:
        document, size, ratio = self._document, self.viewport().size(), self.devicePixelRatioF()
        picture = QPixmap(size * ratio)
        picture.setDevicePixelRatio(ratio)
        picture.fill(QColor(colours().panel))
        if film := document.film:
            with QPainter(picture) as painter:
                left_out = document.cast.verdicts.left_out.get(film.id, ())
                paint_backdrop(painter, self.scale, film, left_out, size.height())
                painter.setRenderHints(SMOOTH)
                first = self.verticalScrollBar().value() // LANE
                for place, lane in enumerate(self.lanes[first : first + size.height() // LANE + 1], first):
                    paint_lane(painter, self.scale, film.id, lane, self.lane_top(place), document.selection)
                painter.setRenderHints(SMOOTH, False)
                paint_ruler(painter, self.scale, film, size.width())
                paint_scenes(painter, self.scale, self.scenes, film.stem if len(document.cast.films) > 1 else "Scenes")
                paint_band(painter, self.scale, left_out, size.height(), "Left out")
                for spans in self._bands.values():
                    paint_band(painter, self.scale, spans.get(film.id, ()), size.height())
        return picture
