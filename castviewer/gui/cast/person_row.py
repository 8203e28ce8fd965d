"""One row of the cast list: how it is painted, and its name editor."""

from typing import NamedTuple

from PySide6.QtCore import QAbstractItemModel, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from castviewer.clock import duration_text
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import RIGHT, SMOOTH, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font, person_colour
from castviewer.gui.look.wording import counted, share_text
from castviewer.gui.state.selection import EXTRAS
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.keyed_list import Index, KeyedList
from castviewer.gui.widgets.parts import keep_keys
from castviewer.project.editor import MAX_NAME
from castviewer.project.records import Person

_HEIGHT = 62
_PORTRAIT = 44
_TEXT_LEFT = 74


class Entry(NamedTuple):
    person: Person | None  # None for the extras
    name: str
    seconds: float
    share: float  # of the films' length
    track_count: int

    def describe(self) -> str:
        on_screen = f"{duration_text(self.seconds)} on screen ({share_text(self.share)})"
        return f"{self.name}\n{on_screen}, in {counted(self.track_count, 'track')}"


def paint_portrait(painter: QPainter, area: QRectF, person: Person | None, thumbnails: Thumbnails) -> None:
    """A round portrait in a ring of the person's colour; for the extras, a sign."""
    radius = area.width() / 2
    paint_face(painter, inset(area, 3), thumbnails.get(person.portrait.id) if person else None, radius - 3)
    outline(painter, inset(area, 0.5), person_colour(person.id if person else EXTRAS), radius, 2)
    if person is None:
        paint_icon(painter, inset(area, radius / 2), "users-three", colours().muted)


class PersonRow(QStyledItemDelegate):
    named = Signal(object, str)

    def __init__(self, view: KeyedList, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._view = view
        self._thumbnails = thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, _HEIGHT)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry: Entry = self._view.contents.item(index)
        look, person, cell, state = colours(), entry.person, QRectF(option.rect), option.state
        painter.save()
        painter.setRenderHints(SMOOTH)
        card, is_chosen = cell.adjusted(8, 1, -8, -1), state & QStyle.StateFlag.State_Selected
        if is_chosen or state & QStyle.StateFlag.State_MouseOver:
            fill(painter, card, look.chosen if is_chosen else look.hover, 9)
        if state & QStyle.StateFlag.State_HasFocus:
            outline(painter, inset(card, 0.5), look.accent, 9)
        paint_portrait(painter, QRectF(18, cell.top() + 9, _PORTRAIT, _PORTRAIT), person, self._thumbnails)
        line = QRectF(_TEXT_LEFT, cell.top() + 8, cell.width() - _TEXT_LEFT - 20, 20)
        is_confirmed = bool(person and person.is_confirmed)
        if is_confirmed:
            paint_icon(painter, QRectF(line.right() - 15, line.top(), 15, 20), "check-circle-fill", look.accent)
        write(painter, line.adjusted(0, 0, -20 * is_confirmed, 0), entry.name, look.text, font(bold=True))
        line.translate(0, 18)
        role = f"  ·  {person.role}" if person and person.role else ""
        write(painter, line.adjusted(0, 0, -38, 0), duration_text(entry.seconds) + role, look.muted, font(0.9))
        write(painter, line, share_text(entry.share), look.muted, font(0.9), RIGHT)
        bar = QRectF(line.left(), line.bottom() + 2, line.width(), 3)
        fill(painter, bar, look.line if is_chosen else look.raised, 1.5)
        bar.setWidth(max(bar.width() * min(entry.share, 1.0), 3))
        fill(painter, bar, person_colour(person.id if person else EXTRAS), 1.5)
        painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        person = self._view.contents.item(index).person
        editor = QLineEdit(person.name if person.is_named else "", parent, maxLength=MAX_NAME)
        editor.setPlaceholderText("Name")
        editor.setAccessibleName(f"Name of {person.name}")
        keep_keys(editor, Qt.Key.Key_Up, Qt.Key.Key_Down)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor is filled once, when it is made."""

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(_TEXT_LEFT - 4, 8, -14, -8))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        self.named.emit(self._view.contents.item(index).person, editor.text())
