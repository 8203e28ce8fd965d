"""A matrix with its person bands, names and colour bar."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QCursor, QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QWidget

from castviewer.gui.distances.pair import PairCard
from castviewer.gui.distances.picture import Band, Picture
from castviewer.gui.distances.plane import SHADES, Plane
from castviewer.gui.look.painting import CENTRE, LEFT, RIGHT, Empty, write
from castviewer.gui.look.people import person_colour
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.state.thumbnails import array_image

_NAMES = 76  # the margin for names or times
_BAND = 8
_EDGE = 17  # a band, and the line that shows what is selected
_FOOT = 46
_LINE = 15


class Chart(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.picture: Picture | None = None
        self.plane = Plane()
        self.plane.setParent(self)
        self.plane.hide()
        self.card = PairCard(document, is_floating=True)
        self.card.setParent(self)
        self.card.hide()
        self._document = document
        self._empty = Empty("grid-four", "")
        self._chosen: list[int] = []
        self._owners = self._tried = self._bar = array_image(SHADES[None])
        self.setMinimumSize(250, 220)
        self.plane.box.sigRangeChanged.connect(self._follow_range)
        self.plane.hovered.connect(self._hover)
        document.selection_changed.connect(self._follow_selection)

    def show_picture(self, picture: Picture) -> None:
        self.picture = picture
        owners = [band.person for band in picture.bands for _ in range(band.start, band.stop)]
        self._owners, self._tried = _band_image(owners), _band_image(picture.tried or owners)
        self.plane.show_picture(picture)
        self.plane.show()
        self._follow_selection()

    def show_empty(self, empty: Empty) -> None:
        self.picture, self._empty = None, empty
        self.plane.hide()
        self.card.hide()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        left = _NAMES + _EDGE
        side = min(self.width() - left - 12, self.height() - _EDGE - _FOOT)
        spare = self.width() - side
        top = (self.height() - side - _FOOT + _EDGE) // 2
        self.plane.setGeometry(max(spare // 2, left), top, side, side)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A band or a name chooses its person."""
        area, point = self.plane.geometry(), event.position()
        if self.picture and area.adjusted(-_NAMES - _EDGE, -_EDGE, 0, 0).contains(point.toPoint()):
            row, column = self.plane.cell_at(point - area.topLeft())
            place = row if point.x() < area.left() else column
            self._document.select([next(band.person for band in self.picture.bands if place < band.stop)])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.picture is None:
                self._empty.paint(painter, self.rect())
                return
            area, view = QRectF(self.plane.geometry()), self.plane.box.viewRect()
            along_top = QTransform(1, 0, 0, 1, area.left(), area.top())
            down_left = QTransform(0, 1, 1, 0, area.left(), area.top())
            for transform, first, band in (
                (along_top, view.left(), self._tried),
                (down_left, view.top(), self._owners),
            ):
                painter.setTransform(transform)
                self._paint_edge(painter, band, first, view.width(), area.width())
            painter.resetTransform()
            for middle, text in self._labels(self.picture, view.top(), view.height(), area.height()):
                place = QRectF(area.left() - _NAMES - _EDGE, area.top() + middle - _LINE / 2, _NAMES - 4, _LINE)
                write(painter, place, text, colours().muted, font(0.85), RIGHT)
            if self.picture.tried:
                corner = QRectF(area.left() - _NAMES - _EDGE, area.top() - _EDGE, _NAMES + _EDGE - 6, _EDGE)
                write(painter, corner, "If adopted", colours().accent, font(0.85, bold=True), RIGHT)
            self._paint_bar(painter, self.picture, area)

    def _paint_edge(self, painter: QPainter, band: QImage, first: float, cells: float, side: float) -> None:
        painter.save()
        painter.setClipRect(QRectF(0, -_EDGE, side, _EDGE))
        scale = side / cells
        painter.drawImage(QRectF(-first * scale, -_BAND - 3, band.width() * scale, _BAND), band)
        ticks = [QRectF((row - first) * scale, -_EDGE, max(scale, 1.5), 3) for row in self._chosen]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.palette().accent())
        painter.drawRects(ticks)
        painter.restore()

    def _labels(self, picture: Picture, first: float, cells: float, side: float) -> Iterator[tuple[float, str]]:
        scale = side / cells
        if not picture.by_person:
            for row in range(int(first + 0.5), int(first + cells), max(round(3 * _LINE / scale), 1)):
                yield (row + 0.5 - first) * scale, picture.time_text(row)
            return
        free = -_LINE
        for band in picture.bands:
            top, bottom = _visible(band, first, cells)
            middle = (top + bottom) / 2 * scale
            if (bottom - top) * scale >= _LINE / 3 and middle - free >= _LINE:
                free = int(middle)
                yield middle, band.name

    def _paint_bar(self, painter: QPainter, picture: Picture, area: QRectF) -> None:
        bar = QRectF(area.left(), area.bottom() + 12, area.width(), 8)
        painter.drawImage(bar, self._bar)
        words, look = QRectF(bar.left(), bar.bottom() + 3, bar.width(), 18), colours()
        write(painter, words, f"Alike  {picture.low:.2g}", look.muted, font(0.85), LEFT)
        write(painter, words, f"{picture.high:.2g}  Unlike", look.muted, font(0.85), RIGHT)
        if bar.width() > 300:
            write(painter, words, f"{len(picture.tracks):,} tracks", look.muted, font(0.85), CENTRE)

    def _follow_range(self) -> None:
        self.card.hide()
        self.update()

    def _follow_selection(self) -> None:
        rows = self.picture.rows if self.picture else {}
        self._chosen = [rows[track] for track in self._document.selection.tracks if track in rows]
        self.update()

    def _hover(self, cell: tuple[int, int] | None) -> None:
        self.card.setVisible(bool(cell and self.picture))
        if cell and self.picture:
            self.card.show_pair(self.picture.pair(*cell))
            pointer = self.mapFromGlobal(QCursor.pos())
            place = QRect(pointer + QPoint(18, 18), self.card.size())
            if place.right() > self.width():
                place.moveLeft(max(pointer.x() - 18 - place.width(), 0))
            if place.bottom() > self.height():
                place.moveTop(max(pointer.y() - 18 - place.height(), 0))
            self.card.move(place.topLeft())


def _band_image(people: list[int]) -> QImage:
    shades = {person: person_colour(person).getRgb() for person in set(people)}
    return array_image(np.array([shades[person] for person in people])[None, :, :3])


def _visible(band: Band, first: float, cells: float) -> tuple[float, float]:
    return max(band.start - first, 0), min(band.stop - first, cells)
