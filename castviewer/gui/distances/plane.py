"""The matrix itself: the wheel zooms, the right button pans, a click picks a pair and a drag a block."""

from math import floor

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsRectItem

from castviewer.gui.distances.picture import Picture

SHADES = pg.colormap.get("magma").getLookupTable(0.97, 0.03, 256, alpha=False)
"""Bright is alike."""

_MARK = "#4de1ff"  # stands out from every shade
_DRAG = 4
_FEWEST_CELLS = 4


class Plane(pg.GraphicsView):
    """It is kept square, so a cell is too."""

    hovered = Signal(object)  # a row and a column, or None
    picked = Signal(int, int)
    dragged = Signal(object)  # the rows, and the columns, as ranges
    menu_asked = Signal(QPoint)  # by a right click that did not pan

    def __init__(self) -> None:
        self._picture: Picture | None = None
        super().__init__(background=None)
        self.box = pg.ViewBox(invertY=True, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.setCentralItem(self.box)
        self.image = pg.ImageItem(axisOrder="row-major")
        self.box.addItem(self.image)
        self._block, self._cell = self._frame(40), self._frame(0)
        self._level = -1
        self._pressed = self._last = QPointF()
        self._is_dragging = False
        self.setAccessibleName("Distance matrix")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.box.sigRangeChanged.connect(self._choose_level)

    def show_picture(self, picture: Picture) -> None:
        before, self._picture, self._level = self._picture, picture, -1
        count = len(picture.tracks)
        if before is None or len(before.tracks) != count:
            fewest = min(_FEWEST_CELLS, count)
            self.box.setLimits(xMin=0, xMax=count, yMin=0, yMax=count, minXRange=fewest, minYRange=fewest)
            self.fit()
        if before is None or before.rows != picture.rows:
            self.forget_block()
        self._choose_level()

    def fit(self) -> None:
        if self._picture:
            count = len(self._picture.tracks)
            self.box.setRange(QRectF(0, 0, count, count), padding=0)

    def zoom(self, factor: float) -> None:
        self.box.scaleBy((1 / factor, 1 / factor))

    def mark_cell(self, cell: tuple[int, int] | None) -> None:
        self._cell.setVisible(cell is not None)
        if cell:
            self._cell.setRect(cell[1], cell[0], 1, 1)

    def show_block(self, rows: range, columns: range) -> None:
        self._block.setRect(columns.start, rows.start, len(columns), len(rows))
        self._block.show()

    def forget_block(self) -> None:
        self._block.hide()

    def cell_at(self, position: QPointF) -> tuple[int, int]:
        assert self._picture
        place, last = self.box.mapSceneToView(self.mapToScene(position.toPoint())), len(self._picture.tracks) - 1
        return min(max(floor(place.y()), 0), last), min(max(floor(place.x()), 0), last)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = self._last = event.position()
        self._is_dragging = False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        self.fit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        self._is_dragging |= bool(event.buttons()) and (position - self._pressed).manhattanLength() >= _DRAG
        if event.buttons() & Qt.MouseButton.LeftButton:
            if self._is_dragging:
                self.show_block(*self._spans(position))
        elif event.buttons():
            self.box.translateBy((self._last - position) * (self.box.viewRect().width() / self.width()))
        self._last = position
        self.hovered.emit(None if event.buttons() else self.cell_at(position))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton and not self._is_dragging:
            self._ask_for_menu(event)
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self._is_dragging:
            self.dragged.emit(self._spans(event.position()))
        else:
            self.forget_block()
            self.picked.emit(*self.cell_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._choose_level()

    def _ask_for_menu(self, event: QMouseEvent) -> None:
        """For the block, if the click is in it, and otherwise for the cell."""
        row, column = self.cell_at(event.position())
        if not (self._block.isVisible() and self._block.rect().contains(column + 0.5, row + 0.5)):
            self.forget_block()
            self.picked.emit(row, column)
        self.menu_asked.emit(event.globalPosition().toPoint())

    def _spans(self, position: QPointF) -> list[range]:
        ends = np.sort([self.cell_at(self._pressed), self.cell_at(position)], axis=0)
        return [range(first, last + 1) for first, last in ends.T.tolist()]

    def _frame(self, opacity: int) -> QGraphicsRectItem:
        frame, tint = QGraphicsRectItem(), QColor(_MARK)
        tint.setAlpha(opacity)
        frame.setPen(pg.mkPen(_MARK, width=2))
        frame.setBrush(tint)
        frame.hide()
        self.box.addItem(frame, ignoreBounds=True)
        return frame

    def _choose_level(self) -> None:
        """No more than two cells to a pixel, so that drawing costs the same at any size."""
        if self._picture is None:
            return
        levels, count = self._picture.levels, len(self._picture.tracks)
        cells_per_pixel = self.box.viewRect().width() / max(self.width() * self.devicePixelRatioF(), 1)
        level = min(int(np.log2(max(cells_per_pixel, 1))), len(levels) - 1)
        if level != self._level:
            self._level = level
            self.image.setImage(levels[level], autoLevels=False, lut=SHADES)
            self.image.setRect(0, 0, count, count)
