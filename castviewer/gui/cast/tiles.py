"""A grid of tracks, each shown by its best face."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from castviewer.clock import clock_text, duration_text
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import RIGHT, SMOOTH, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keyed_list import Index, KeyedList
from castviewer.project.records import Track

_NARROWEST = 92
_CAPTION = 18


class Tiles(KeyedList):
    """Its keys are track ids, and its items tracks."""

    def __init__(self, document: Document) -> None:
        super().__init__("Gallery", self._describe)
        self.document = document
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or the columns would jump
        self.setViewportMargins(10, 0, 0, 0)
        self.setItemDelegate(_Tile(self))
        self.verticalScrollBar().rangeChanged.connect(lambda _, most: self.verticalScrollBar().setEnabled(most > 0))
        self.verticalScrollBar().setEnabled(False)
        self.verticalScrollBar().setSingleStep(24)
        document.thumbnails.loaded.connect(self.viewport().update)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = self.viewport().width() - 1
        side = room // max(room // _NARROWEST, 1)
        if side != self.gridSize().width():
            self.setGridSize(QSize(side, side + _CAPTION))
            self.doItemsLayout()
        super().resizeEvent(event)

    def _describe(self, track: Track) -> str:
        cast = self.document.cast
        film = f"{cast.films[track.film].path.name}\n" if len(cast.films) > 1 else ""
        confirmed = ", confirmed" if cast.is_confirmed(track.id) else ""
        return f"{film}At {clock_text(track.start)}, for {duration_text(track.duration)}{confirmed}"


class _Tile(QStyledItemDelegate):
    def __init__(self, view: Tiles) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self._view.gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        track: Track = self._view.contents.item(index)
        document, look, cell, state = self._view.document, colours(), QRectF(option.rect), option.state
        face = inset(QRectF(cell.x(), cell.y(), cell.width(), cell.width()), 5)
        is_chosen = bool(state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHints(SMOOTH)
        paint_face(painter, face, document.thumbnails.get(track.best_face.id), 8)
        if is_chosen:
            outline(painter, inset(face, -2.5), look.accent, 10, 2.5)
        elif state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus):
            outline(painter, inset(face, -2.5), look.faint, 10, 1.5)
        if document.cast.is_confirmed(track.id):
            badge = QRectF(face.right() - 20, face.top() + 4, 16, 16)
            fill(painter, badge, look.accent, 8)
            paint_icon(painter, inset(badge, 3), "check-bold", look.on_accent)
        caption = QRectF(face.left() + 1, face.bottom() + 4, face.width() - 2, 16)
        write(painter, caption, clock_text(track.start), look.text, font(0.82, is_chosen))
        write(painter, caption, duration_text(track.duration), look.muted, font(0.82), RIGHT)
        painter.restore()
