"""One row of the cast list: how it is painted, and its name editor."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QAbstractItemModel, QEvent, QObject, QRectF, QSize, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from castviewer.clock import duration_text
from castviewer.gui.cast.name_field import ENDING_KEYS, NameField
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import RIGHT, SMOOTH, fill, inset, outline, paint_face, write
from castviewer.gui.look.theme import colours, font, person_colour
from castviewer.gui.look.wording import counted, share_text
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.keyed_list import Index, KeyedList
from castviewer.project.cast import Cast
from castviewer.project.records import Person

_HEIGHT = 62
_HEADING = 36
_PORTRAIT = 44
_TEXT_LEFT = 74


class Entry(NamedTuple):
    person: Person | None  # None for the extras
    name: str
    seconds: float
    share: float  # of the films' length
    track_count: int
    heading: str = ""  # of the section that it starts

    @classmethod
    def of(cls, person: Person | None, cast: Cast) -> "Entry":
        name, seconds, tracks = (
            (person.name, person.screen_time, person.tracks) if person else ("Extras", cast.extras_time, cast.extras)
        )
        return cls(person, name, seconds, seconds / (cast.duration or 1.0), len(tracks))

    def matches(self, search: str) -> bool:
        return search.strip().casefold() in f"{self.name}\n{self.person.role if self.person else ''}".casefold()

    def describe(self) -> str:
        person = self.person
        lines = [
            self.name + (", confirmed" if person and person.is_confirmed else ""),
            person.role if person else "Faces that belong to nobody in the cast",
            f"{duration_text(self.seconds)} visible ({share_text(self.share)}), {counted(self.track_count, 'track')}",
            f"{duration_text(person.shot_time)} in shot" if person else "",
        ]
        return "\n".join(filter(None, lines))


def paint_card(painter: QPainter, option: QStyleOptionViewItem, top: float = 0) -> None:
    """A row's background when it is chosen or under the mouse, and its outline when it has the focus."""
    look, card, state = colours(), QRectF(option.rect).adjusted(8, top + 1, -8, -1), option.state
    if state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_MouseOver):
        fill(painter, card, look.chosen if state & QStyle.StateFlag.State_Selected else look.hover, 9)
    if state & QStyle.StateFlag.State_HasFocus:
        outline(painter, inset(card, 0.5), look.accent, 9)


def paint_portrait(painter: QPainter, area: QRectF, person: Person | None, thumbnails: Thumbnails) -> None:
    """A round portrait in a ring of the person's colour; for the extras, a sign."""
    radius = area.width() / 2
    paint_face(painter, inset(area, 3), thumbnails.get(person.portrait.id) if person else None, radius - 3)
    outline(painter, inset(area, 0.5), person_colour(person.id if person else EXTRAS), radius, 2)
    if person is None:
        paint_icon(painter, inset(area, radius / 2), "users-three", colours().muted)


class PersonRow(QStyledItemDelegate):
    def __init__(self, view: KeyedList, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._view = view
        self._thumbnails = thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, _HEIGHT + _HEADING * bool(self._view.contents.item(index).heading))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        entry: Entry = self._view.contents.item(index)
        look, person, cell, state = colours(), entry.person, QRectF(option.rect), option.state
        painter.save()
        painter.setRenderHints(SMOOTH)
        is_chosen = state & QStyle.StateFlag.State_Selected
        if entry.heading:
            write(
                painter,
                QRectF(16, cell.top() + 8, cell.width(), _HEADING - 8),
                entry.heading,
                look.text,
                font(1.1, True),
            )
            cell.setTop(cell.top() + _HEADING)
        paint_card(painter, option, cell.top() - option.rect.top())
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


class NamingRow(PersonRow):
    """A row whose name can be typed in place."""

    named = Signal(object, str)
    tabbed = Signal(int)

    def __init__(self, view: KeyedList, document: Document) -> None:
        super().__init__(view, document.thumbnails)
        self._document = document

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = NameField(parent, self._view.contents.item(index).person, self._document.cast)
        field.ended.connect(partial(self._finish, field))
        return field

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_the_fields = isinstance(event, QKeyEvent) and event.key() in ENDING_KEYS
        return not is_the_fields and super().eventFilter(watched, event)

    def _finish(self, field: NameField, onward: int) -> None:
        self.commitData.emit(field)
        self.closeEditor.emit(field)
        if onward:
            self.tabbed.emit(onward)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor is filled once, when it is made."""

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(_TEXT_LEFT - 4, option.rect.height() - _HEIGHT + 8, -14, -8))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        self.named.emit(self._view.contents.item(index).person, editor.text())
