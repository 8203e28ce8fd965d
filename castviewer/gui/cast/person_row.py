"""One row of the cast list: how it is painted, and its name editor."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import (
    QAbstractItemModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from castviewer.api import MAX_NAME, Cast, Person
from castviewer.common.wording import counted, duration_text
from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import RIGHT, fill, write
from castviewer.gui.look.people import paint_portrait, person_colour
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import share_text
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import EXTRAS
from castviewer.gui.state.thumbnails import Thumbnails
from castviewer.gui.widgets.keyed_list import Index, KeyedList, RowPainter, paint_card
from castviewer.gui.widgets.keys import keep_keys
from castviewer.gui.widgets.parts import named

ENDING_KEYS: dict[int, int] = {Qt.Key.Key_Return: 0, Qt.Key.Key_Enter: 0, Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1}
"""Each ends the typing, and goes on by so many people."""
_HEIGHT = 62
_HEADING = 36
_PORTRAIT = 44
_TEXT_LEFT = 74


class NameField(QLineEdit):
    ended = Signal(int)

    def __init__(self, parent: QWidget, person: Person, cast: Cast) -> None:
        super().__init__(person.name if person.is_named else "", parent, maxLength=MAX_NAME)
        self.setPlaceholderText("Name")
        self.setAccessibleName(f"Name of {person.name}")
        keep_keys(self, Qt.Key.Key_Up, Qt.Key.Key_Down)
        roles = {each.name: each.role for each in cast.people if each.is_named and each.id != person.id}
        roles |= {credit.name: credit.role for credit in cast.credits}
        offers = {name if role in ("", name) else f"{name}  ·  {role}": name for name, role in roles.items()}
        self._names = _Names(offers, self)
        self.setCompleter(self._names)
        self._names.activated.connect(lambda: self.ended.emit(0), Qt.ConnectionType.QueuedConnection)

    def event(self, event: QEvent) -> bool:
        # Here rather than in a filter, which the list of completions goes round.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in ENDING_KEYS:
            self._names.offers.hide()
            self.ended.emit(ENDING_KEYS[event.key()])
            return True
        return super().event(event)


class _Names(QCompleter):
    """Any part of a name or a role finds it, and the name alone is filled in."""

    def __init__(self, names: dict[str, str], field: QLineEdit) -> None:
        super().__init__(list(names), field)
        self._names = names
        self.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setFilterMode(Qt.MatchFlag.MatchContains)
        self.offers = named(QListView(uniformItemSizes=True), "Names")
        self.offers.setMinimumWidth(320)
        self.offers.setProperty("role", "popup")
        self.offers.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setPopup(self.offers)
        self.offers.setItemDelegate(QStyledItemDelegate(self.offers))  # the completer's own ignores the style
        self.offers.ensurePolished()

    def pathFromIndex(self, index: QModelIndex | QPersistentModelIndex) -> str:
        return self._names[index.data()]


def traits(person: Person) -> str:
    """The role, and the values of their fields."""
    return "  ·  ".join(filter(None, [person.role, *person.fields.values()]))


class Entry(NamedTuple):
    person: Person | None  # None for the extras, and for a name that nobody has yet
    name: str
    seconds: float
    share: float  # of the films' length
    track_count: int
    proposed: int = 0  # more tracks that look like them
    heading: str = ""  # of the section that it starts

    @classmethod
    def of(cls, person: Person | None, cast: Cast, proposed: int = 0) -> "Entry":
        name, seconds, tracks = (
            (person.name, person.screen_time, person.tracks) if person else ("Extras", cast.extras_time, cast.extras)
        )
        return cls(person, name, seconds, seconds / (cast.duration or 1.0), len(tracks), proposed)

    def matches(self, search: str) -> bool:
        return search.strip().casefold() in f"{self.name}\n{traits(self.person) if self.person else ''}".casefold()

    def describe(self) -> str:
        if not self.track_count:
            return f"{self.name}, a new person"
        person = self.person
        lines = [
            self.name + (", confirmed" if person and person.is_confirmed else ""),
            traits(person) if person else "Faces that belong to nobody in the cast",
            f"{duration_text(self.seconds)} visible ({share_text(self.share)}), {counted(self.track_count, 'track')}",
            f"{duration_text(person.shot_time)} in shot" if person else "",
            f"{counted(self.proposed, 'more track')} proposed" if self.proposed else "",
        ]
        return "\n".join(filter(None, lines))


class PersonRow(RowPainter):
    def __init__(self, view: KeyedList, thumbnails: Thumbnails) -> None:
        super().__init__(view)
        self._thumbnails = thumbnails

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(120, _HEIGHT + _HEADING * bool(self.view.contents.item(index).heading))

    def paint_row(self, painter: QPainter, option: QStyleOptionViewItem, entry: Entry) -> None:
        look, person, cell, state = colours(), entry.person, QRectF(option.rect), option.state
        is_chosen = state & QStyle.StateFlag.State_Selected
        if entry.heading:
            heading = QRectF(16, cell.top() + 8, cell.width(), _HEADING - 8)
            write(painter, heading, entry.heading, look.text, font(1.1, True))
            cell.setTop(cell.top() + _HEADING)
        paint_card(painter, option, cell.top() - option.rect.top())
        portrait = QRectF(18, cell.top() + 9, _PORTRAIT, _PORTRAIT)
        line = QRectF(_TEXT_LEFT, cell.top() + 8, cell.width() - _TEXT_LEFT - 20, 20)
        if not entry.track_count:
            paint_icon(painter, portrait.adjusted(8, 8, -8, -8), "user-plus", look.accent)
            write(painter, line.translated(0, 3), entry.name, look.text, font(bold=True))
            write(painter, line.translated(0, 22), "A new person", look.muted, font(0.9))
            return
        paint_portrait(painter, portrait, person, self._thumbnails)
        is_confirmed = bool(person and person.is_confirmed)
        if entry.proposed:
            write(painter, line, f"+{entry.proposed}?", look.accent, font(0.9, bold=True), RIGHT)
        elif is_confirmed:
            paint_icon(painter, QRectF(line.right() - 15, line.top(), 15, 20), "check-circle-fill", look.accent)
        write(
            painter,
            line.adjusted(0, 0, -38 if entry.proposed else -20 * is_confirmed, 0),
            entry.name,
            look.text,
            font(bold=True),
        )
        line.translate(0, 18)
        role = f"  ·  {person.role}" if person and person.role else ""
        role += "  ·  recognised" if person and person.is_recognised else ""
        write(painter, line.adjusted(0, 0, -38, 0), duration_text(entry.seconds) + role, look.muted, font(0.9))
        write(painter, line, share_text(entry.share), look.muted, font(0.9), RIGHT)
        bar = QRectF(line.left(), line.bottom() + 2, line.width(), 3)
        fill(painter, bar, look.line if is_chosen else look.raised, 1.5)
        bar.setWidth(max(bar.width() * min(entry.share, 1.0), 3))
        fill(painter, bar, person_colour(person.id if person else EXTRAS), 1.5)


class NamingRow(PersonRow):
    """A row whose name can be typed in place."""

    named = Signal(object, str)
    tabbed = Signal(int)
    enter_steps = 0  # how far Enter goes on

    def __init__(self, view: KeyedList, document: Document) -> None:
        super().__init__(view, document.thumbnails)
        self._document = document

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        field = NameField(parent, self.view.contents.item(index).person, self._document.cast)
        field.ended.connect(partial(self._finish, field))
        return field

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_the_fields = isinstance(event, QKeyEvent) and event.key() in ENDING_KEYS
        return not is_the_fields and super().eventFilter(watched, event)

    def _finish(self, field: NameField, onward: int) -> None:
        self.commitData.emit(field)
        self.closeEditor.emit(field)
        if onward := onward or self.enter_steps:
            self.tabbed.emit(onward)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """The editor is filled once, when it is made."""

    def updateEditorGeometry(self, editor: QWidget, option: QStyleOptionViewItem, index: Index) -> None:
        editor.setGeometry(option.rect.adjusted(_TEXT_LEFT - 4, option.rect.height() - _HEIGHT + 8, -14, -8))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        self.named.emit(self.view.contents.item(index).person, editor.text())
