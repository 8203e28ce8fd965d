"""Typing a name, with completion from the cast list and from the names in use."""

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView, QStyledItemDelegate, QWidget

from castviewer.gui.widgets.parts import keep_keys, named
from castviewer.project.cast import Cast
from castviewer.project.edit_checks import MAX_NAME
from castviewer.project.records import Person

ENDING_KEYS: dict[int, int] = {Qt.Key.Key_Return: 0, Qt.Key.Key_Enter: 0, Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1}
"""Each ends the typing, and goes on by so many people."""


class NameField(QLineEdit):
    ended = Signal(int)

    def __init__(self, parent: QWidget, person: Person, cast: Cast) -> None:
        super().__init__(person.name if person.is_named else "", parent, maxLength=MAX_NAME)
        self.setPlaceholderText("Name")
        self.setAccessibleName(f"Name of {person.name}")
        keep_keys(self, Qt.Key.Key_Up, Qt.Key.Key_Down)
        roles = {each.name: each.role for each in cast.people if each.is_named and each.id != person.id}
        roles |= dict(cast.credits)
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
