"""Lists to choose from, among them those that the figures, Together and Export share."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QComboBox, QListWidget, QListWidgetItem

from castviewer.api import TOGETHER, Cast, field_values
from castviewer.gui.look.icons import icon
from castviewer.gui.widgets.keys import ARROW_KEYS, Key, keep_keys

TOGETHER_TITLES = {each: f"In one {each}" for each in TOGETHER}


class Choice(QComboBox):
    """Its items are values, each with a title. Only the user's choice emits a signal."""

    def __init__(self, name: str, titles: Mapping[Any, str] | None = None, value: Any = None) -> None:
        super().__init__(minimumContentsLength=12)
        self._titles: list[tuple[Any, str]] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        keep_keys(self, Key.Key_Space, *ARROW_KEYS)
        self.offer(titles or {}, value)

    @property
    def value(self) -> Any:
        return self._titles[self.currentIndex()][0] if self._titles else None

    def offer(self, titles: Mapping[Any, str], value: Any) -> None:
        """With `value` chosen, or the first if that is not among them."""
        with QSignalBlocker(self):
            if list(titles.items()) != self._titles:
                self._titles = list(titles.items())
                self.clear()
                self.addItems(list(titles.values()))
            self.setCurrentIndex(list(titles).index(value) if value in titles else 0)


def field_titles(cast: Cast) -> dict[str | None, str]:
    """What screen time can be counted by."""
    fields = list(field_values(cast))
    if any(person.role for person in cast.people):
        fields.append("role")
    return {None: "Person", **{field: field for field in fields}}


def icon_list(name: str, icons: Mapping[str, str]) -> QListWidget:
    """A short list of titles, each with its icon."""
    entries = QListWidget()
    entries.setAccessibleName(name)
    entries.setProperty("role", "faces")
    entries.setIconSize(QSize(24, 18))
    for title, icon_name in icons.items():
        QListWidgetItem(icon(icon_name), title, entries)
    entries.ensurePolished()
    entries.setFixedHeight(sum(map(entries.sizeHintForRow, range(entries.count()))) + 12)
    entries.setCurrentRow(0)
    keep_keys(entries, *ARROW_KEYS)
    return entries
