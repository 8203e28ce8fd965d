"""Shots as whole frames with their facts. They scrub under the mouse, and can be ticked and dragged into order."""

from textwrap import wrap

from PySide6.QtCore import QPoint, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem

from castviewer.api import Clock, Shot
from castviewer.common.wording import duration_text
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import CENTRE, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import STAGE, colours, font
from castviewer.gui.shots.results import Results
from castviewer.gui.shots.stills import Moment, Stills
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keyed_list import KeyedGrid, RowPainter

_PADDING = 6
_LINE = 17
_SCRUB_STEPS = 12
_SCROLL_EDGE = 30
_SHADE = QColor(0, 0, 0, 170)


class ShotGrid(KeyedGrid):
    """Its keys are excerpts, and its items `Shot`s."""

    narrowest = 204

    def __init__(self, document: Document, results: Results) -> None:
        super().__init__("Shots", _describe)
        self.document = document
        self.results = results
        self.stills = Stills(document, self)
        self._drop_place: int | None = None  # while shots are dragged
        _CardPainter(self)
        self.stills.loaded.connect(self.viewport().update)
        document.thumbnails.loaded.connect(self.viewport().update)

    def cell_height(self, width: int) -> int:
        return (width - 2 * _PADDING) * 9 // 16 + 2 * _PADDING + 3 * _LINE + 4

    def poster(self, shot: Shot) -> tuple[Moment, int | None]:
        """The moment that stands for the shot, and its face: the clearest of somebody sought, or else of anybody."""
        cast, sought = self.document.cast, self.results.query.people
        tracks = cast.footage.touching(shot.film.id, (shot.start, shot.end)) if shot.film.id in cast.films else []
        faces = [
            (t, face) for t in tracks if t.id in cast.tracks for face in t.faces if shot.start <= face.time < shot.end
        ]
        if not faces:
            return Moment(shot.film.id, shot.start + shot.duration / 2, shot.start), None
        track, face = max(faces, key=lambda each: (cast.owner(each[0].id) in sought, each[1].quality))
        return Moment(shot.film.id, face.time, max(track.start, shot.start)), face.id

    def startDrag(self, supportedActions: Qt.DropAction) -> None:
        self._drop_place = self._place_at(self.mouse)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        is_on_tick = inset(tick_area(QRectF(self.visualRect(index))), -_PADDING).contains(event.position())
        if index.isValid() and is_on_tick and event.button() == Qt.MouseButton.LeftButton:
            self.results.toggle([self.contents.keys[index.row()]])
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drop_place is None:
            super().mouseMoveEvent(event)
            return
        point, bar = event.position().toPoint(), self.verticalScrollBar()
        way = (point.y() > self.viewport().height() - _SCROLL_EDGE) - (point.y() < _SCROLL_EDGE)
        bar.setValue(bar.value() + way * bar.singleStep())
        self._drop_place = self._place_at(point)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drop_place is None:
            super().mouseReleaseEvent(event)
        else:
            self._drop_place = None
            self.results.move(self.selected_keys(), self._place_at(event.position().toPoint()))
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        keys, items, grid = self.contents.keys, self.contents.items, self.gridSize()
        first = self.verticalScrollBar().value() // grid.height() * self.columns
        in_view = keys[first : first + (self.viewport().height() // grid.height() + 2) * self.columns]
        hovered = self.indexAt(self.mouse)
        strip = scrub_moments(self.contents.item(hovered)) if hovered.isValid() and self.viewport().underMouse() else []
        self.stills.want([*(self.poster(items[key])[0] for key in in_view), *strip])
        if self._drop_place is not None and keys:
            cell = QRectF(self.visualRect(self.contents.index(min(self._drop_place, len(keys) - 1))))
            edge = cell.right() - 2 if self._drop_place == len(keys) else cell.left()
            with QPainter(self.viewport()) as painter:
                fill(painter, QRectF(edge, cell.top() + 4, 3, cell.height() - 8), colours().accent, 1.5)

    def _place_at(self, point: QPoint) -> int:
        """The place in the list of the gap between two shots that is nearest the point."""
        grid = self.gridSize()
        line = max(point.y() + self.verticalScrollBar().value(), 0) // grid.height()
        gap = min(max(round(point.x() / grid.width()), 0), self.columns)
        return min(line * self.columns + gap, len(self.contents.keys))


def scrub_moments(shot: Shot) -> list[Moment]:
    times = (shot.start + shot.duration * step / _SCRUB_STEPS for step in range(_SCRUB_STEPS))
    return [Moment(shot.film.id, time, time) for time in times]


def tick_area(cell: QRectF) -> QRectF:
    return QRectF(cell.left() + _PADDING + 5, cell.top() + _PADDING + 5, 20, 20)


def timecodes(shot: Shot) -> str:
    clock = Clock.of(shot.film.clip)
    return " – ".join(clock.in_and_out(clock.frames(shot.start, shot.end)))


def _names(shot: Shot) -> str:
    return ", ".join(person.name for person in shot.people)


def _facts(shot: Shot) -> str:
    return "  ·  ".join(filter(None, [shot.size.capitalize(), duration_text(shot.duration)]))


def _describe(shot: Shot) -> str:
    return "\n".join(filter(None, [shot.film.name, timecodes(shot), _facts(shot), _names(shot), *wrap(shot.words)]))


class _CardPainter(RowPainter):
    view: ShotGrid

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, shot: Shot) -> None:
        look, cell, is_ticked = colours(), QRectF(option.rect), shot.excerpt not in self.view.results.unticked
        frame = inset(cell, _PADDING)
        frame.setHeight(frame.width() * 9 // 16)
        if option.state & QStyle.StateFlag.State_Selected:
            fill(painter, inset(cell, 1), look.chosen, 8)
            outline(painter, inset(cell, 1), look.accent, 8, 1.5)
        painter.setOpacity(1.0 if is_ticked else 0.35)
        self._paint_frame(painter, frame, shot, bool(option.state & QStyle.StateFlag.State_MouseOver))
        _paint_tag(painter, frame, _facts(shot), frame.bottom() - 22)
        if len(self.view.document.cast.films) > 1:
            _paint_tag(painter, frame, shot.film.name, frame.top() + 5)
        line = QRectF(frame.left() + 1, frame.bottom() + 4, frame.width() - 2, _LINE)
        write(painter, line, _names(shot) or "Nobody", look.text if shot.people else look.muted, font(0.88, True))
        write(painter, line.translated(0, _LINE), timecodes(shot), look.muted, font(0.82))
        write(painter, line.translated(0, 2 * _LINE), shot.words, look.text, font(0.85))
        painter.setOpacity(1.0)
        tick = tick_area(cell)
        fill(painter, tick, look.accent if is_ticked else look.panel, 5)
        outline(painter, tick, look.on_accent if is_ticked else look.muted, 5)
        if is_ticked:
            paint_icon(painter, inset(tick, 3), "check-bold", look.on_accent)

    def _paint_frame(self, painter: QPainter, frame: QRectF, shot: Shot, is_hovered: bool) -> None:
        view = self.view
        poster, face = view.poster(shot)
        image = view.stills.get(poster)
        step = min(max(int((view.mouse.x() - frame.left()) / frame.width() * _SCRUB_STEPS), 0), _SCRUB_STEPS - 1)
        if is_hovered:
            image = view.stills.get(scrub_moments(shot)[step]) or image
        painter.fillRect(frame, QColor(colours().raised if image is None else STAGE))
        if image is not None and not image.isNull():
            painter.drawImage(_fitted(image, frame), image)
        elif image is not None and face and (crop := view.document.thumbnails.get(face)):  # the film is missing
            paint_face(painter, _fitted(crop, frame), crop, 0)
        if is_hovered:
            width = frame.width() / _SCRUB_STEPS
            painter.fillRect(QRectF(frame.left() + step * width, frame.bottom() - 3, width, 3), QColor("white"))


def _fitted(image: QImage, frame: QRectF) -> QRectF:
    area = QRectF(frame.topLeft(), QSizeF(image.size()).scaled(frame.size(), Qt.AspectRatioMode.KeepAspectRatio))
    area.moveCenter(frame.center())
    return area


def _paint_tag(painter: QPainter, frame: QRectF, text: str, top: float) -> None:
    type = font(0.8)
    width = min(QFontMetricsF(type).horizontalAdvance(text) + 12, frame.width() - 38)
    tag = QRectF(frame.right() - 5 - width, top, width, 17)
    fill(painter, tag, _SHADE, 4)
    write(painter, tag, text, "white", type, CENTRE)
