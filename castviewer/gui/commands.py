"""Everything that the user can ask for: menus, shortcuts, context menus and buttons share one action each."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget
from shiboken6 import isValid

from castviewer.gui.look.icons import icon as named_icon
from castviewer.gui.look.wording import menu_text, tooltip

MENUS = {
    "File": ("open", "films", "export", "analysis", "close"),
    "Edit": ("history", "search", "selection", "range", "preferences"),
    "View": ("workspaces", "panels", "player", "timeline", "window"),
    "People": ("name", "edit", "regroup", "find", "erase"),
    "Tracks": ("name", "place", "faces", "draw"),
    "Shots": ("list", "chosen"),
    "Play": ("transport", "frames", "cuts", "appearances", "sound"),
    "Help": ("help", "about"),
}
"""The groups of each menu, in order. A group that is not listed is added before the last."""

Keys = str | QKeySequence.StandardKey


class _Command(NamedTuple):
    action: QAction
    owner: QWidget
    text: str | Callable[[], str]
    enabled: Callable[[], object] | None
    checked: Callable[[], bool] | None
    contexts: Sequence[str]
    place: str


class Commands(QObject):
    """A command belongs to an `owner` widget: it is offered while that shows, and goes when that does."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._commands: list[_Command] = []
        self.menus = {title: window.menuBar().addMenu(f"&{title}") for title in MENUS}
        self.menus["People"].setTitle("Peop&le")
        self._ends = {
            f"{title}/{group}": self.menus[title].addSeparator() for title, groups in MENUS.items() for group in groups
        }

    def add(
        self,
        place: str,
        text: str | Callable[[], str],
        run: Callable[[], object],
        keys: Keys | Sequence[Keys] = (),
        icon: str = "",
        owner: QWidget | None = None,
        enabled: Callable[[], object] | None = None,
        checked: Callable[[], bool] | None = None,
        contexts: Sequence[str] = (),
    ) -> QAction:
        """Add a command at a place such as "People/edit".

        `text`, `enabled` and `checked` are asked again after every change of cast, selection or workspace.
        `contexts` names the context menus that also hold it: "people", "tracks", "player", "timeline" or "shots".
        """
        action = QAction(owner or self._window, checkable=checked is not None, iconVisibleInMenu=False)
        each_key = [keys] if isinstance(keys, Keys) else keys
        sequences = [each for key in each_key for each in _sequences(key)]
        action.setShortcuts(list({each.toString(): each for each in sequences}.values()))
        if icon:
            action.setIcon(named_icon(icon))
        action.triggered.connect(lambda: run())
        action.triggered.connect(self.refresh)
        menu, end = self._end_of(place)
        menu.insertAction(end, action)
        self._window.addAction(action)
        self._commands.append(_Command(action, owner or self._window, text, enabled, checked, contexts, place))
        self._update(self._commands[-1])
        return action

    def add_menu(self, place: str, title: str) -> QMenu:
        menu, end = self._end_of(place)
        submenu = QMenu(title, menu)
        menu.insertMenu(end, submenu)
        return submenu

    def refresh(self) -> None:
        self._commands = [command for command in self._commands if isValid(command.action)]
        for command in self._commands:
            self._update(command)
        for title, menu in self.menus.items():
            menu.menuAction().setVisible(any(self.offered(title)))

    def offered(self, title: str) -> Iterator[QAction]:
        """What a menu holds at present."""
        return (action for action in self.menus[title].actions() if action.isVisible() and not action.isSeparator())

    def pop_up(self, context: str, position: QPoint) -> None:
        """Show a context menu at a place on the screen."""
        self.refresh()
        offered = [each for each in self._commands if context in each.contexts and each.action.isEnabled()]
        if offered:
            menu = QMenu(self._window)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for _, group in groupby(offered, lambda each: each.place):
                menu.addSeparator()  # Qt hides the one at the top
                menu.addActions([each.action for each in group])
            menu.popup(position)

    def _end_of(self, place: str) -> tuple[QMenu, QAction]:
        title = place.partition("/")[0]
        menu = self.menus[title]
        if place not in self._ends:
            actions = menu.actions()
            last_group = actions[actions.index(self._ends[f"{title}/{MENUS[title][-2]}"]) + 1]
            self._ends[place] = menu.insertSeparator(last_group)
        return menu, self._ends[place]

    def _update(self, command: _Command) -> None:
        action, owner = command.action, command.owner
        is_offered = owner is self._window or owner.isVisibleTo(self._window)
        action.setVisible(is_offered)
        if is_offered or not action.text():
            text = command.text() if callable(command.text) else command.text
            keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setText(menu_text(text))
            action.setToolTip(tooltip(f"{text}  ({keys})" if keys else text))
        if is_offered:
            action.setEnabled(command.enabled is None or bool(command.enabled()))
            action.setChecked(command.checked is not None and command.checked())


def _sequences(keys: Keys) -> list[QKeySequence]:
    return [QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys)
