"""The cast as a list to tick."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import RIGHT, SMOOTH, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.empty import Empty
from castviewer.gui.widgets.keyed_list import Index, KeyedList
from castviewer.gui.widgets.parts import Key, keep_keys

NUMBERED = 9
_ROW = 46


class Ticks(KeyedList):
    """`ticked` holds people's ids, also those that a search hides."""

    def __init__(self, document: Document) -> None:
        super().__init__("Who is visible", lambda person: person.name)
        self.document = document
        self.ticked: set[int] = set()
        self.empty = Empty("users", "Nobody to tick")
        self._wanted = ""
        self.setSelectionMode(QListView.SelectionMode.MultiSelection)
        self.setItemDelegate(_Row(self))
        keep_keys(self, Key.Key_Space)
        self.chosen.connect(lambda ids: self.tick(self.ticked - set(self.contents.keys) | set(ids)))
        document.thumbnails.loaded.connect(self.viewport().update)

    def tick(self, people: set[int]) -> None:
        self.ticked = people
        self.show_selection(people)

    def toggle(self, row: int) -> None:
        self.tick(self.ticked ^ set(self.contents.keys[row : row + 1]))

    def search(self, text: str) -> None:
        self._wanted = text.strip().casefold()
        self.follow_cast()

    def follow_cast(self) -> None:
        people = self.document.cast.people
        self.ticked &= {person.id for person in people}
        self.show_items({person.id: person for person in people if self._wanted in person.name.casefold()}, self.ticked)


class _Row(QStyledItemDelegate):
    def __init__(self, view: Ticks) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(0, _ROW)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        person, look, cell = self._view.contents.item(index), colours(), inset(QRectF(option.rect), 2)
        is_ticked = person.id in self._view.ticked
        painter.save()
        painter.setRenderHints(SMOOTH)
        if is_ticked or option.state & QStyle.StateFlag.State_MouseOver:
            fill(painter, cell, look.chosen if is_ticked else look.hover, 8)
        if option.state & QStyle.StateFlag.State_HasFocus:
            outline(painter, cell, look.faint, 8)
        box = QRectF(cell.x() + 6, cell.center().y() - 11, 22, 22)
        paint_icon(
            painter, box, "check-square-fill" if is_ticked else "square", look.accent if is_ticked else look.muted
        )
        face = QRectF(box.right() + 8, cell.y() + 2, cell.height() - 4, cell.height() - 4)
        paint_face(painter, face, self._view.document.thumbnails.get(person.portrait.id), 6)
        write(painter, cell.adjusted(face.right() - cell.x() + 10, 0, -28, 0), person.name, look.text, font())
        if index.row() < NUMBERED:
            write(painter, cell.adjusted(0, 0, -10, 0), str(index.row() + 1), look.muted, font(0.9), RIGHT)
        painter.restore()
