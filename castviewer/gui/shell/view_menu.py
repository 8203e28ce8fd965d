"""Light or dark, and full screen."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup, QKeySequence

from castviewer.gui.look.theme import APPEARANCES

if TYPE_CHECKING:
    from castviewer.gui.window import Window


def install(window: Window) -> None:
    def choose(appearance: str) -> None:
        window.preferences.setValue("appearance", appearance)
        window.follow_appearance()

    menu = window.commands.add_menu("View/window", "Appearance")
    group = QActionGroup(menu)
    for appearance in APPEARANCES:
        action = group.addAction(menu.addAction(appearance, partial(choose, appearance)))
        action.setCheckable(True)
        action.setChecked(appearance == window.preferences.get("appearance", "System"))
    window.commands.add(
        "View/window",
        "Full Screen",
        lambda: window.setWindowState(window.windowState() ^ Qt.WindowState.WindowFullScreen),
        [QKeySequence.StandardKey.FullScreen, "F11"],
        checked=window.isFullScreen,
    )
