"""Typing a name, with completion from the cast list and from the names in use."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from castviewer.gui.widgets.parts import keep_keys
from castviewer.project.cast import Cast
from castviewer.project.editor import MAX_NAME
from castviewer.project.records import Person


class NameField(QLineEdit):
    def __init__(self, parent: QWidget, person: Person, cast: Cast) -> None:
        super().__init__(person.name if person.is_named else "", parent, maxLength=MAX_NAME)
        self.setPlaceholderText("Name")
        self.setAccessibleName(f"Name of {person.name}")
        keep_keys(self, Qt.Key.Key_Up, Qt.Key.Key_Down)
        roles = {each.name: each.role for each in cast.people if each.is_named and each.id != person.id}
        roles |= dict(cast.credits)
        self.setCompleter(_Names({f"{name}  ·  {role}" if role else name: name for name, role in roles.items()}, self))


class _Names(QCompleter):
    """Any part of a name or a role finds it, and the name alone is filled in."""

    def __init__(self, names: dict[str, str], field: QLineEdit) -> None:
        super().__init__(list(names), field)
        self._names = names
        self.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setFilterMode(Qt.MatchFlag.MatchContains)
        if popup := self.popup():
            popup.setAccessibleName("Names")
            popup.setProperty("role", "popup")
            popup.setMinimumWidth(340)

    def pathFromIndex(self, index: QModelIndex | QPersistentModelIndex) -> str:
        return self._names[index.data()]
