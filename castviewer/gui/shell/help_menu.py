"""The list of shortcuts, the log and the version."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QMessageBox

from castviewer.gui.widgets.parts import STRETCH, Label, button, column, row
from castviewer.log import log_file

if TYPE_CHECKING:
    from castviewer.gui.window import Window

_ROWS = 28


def install(window: Window) -> None:
    add = window.commands.add
    add("Help/help", "Keyboard Shortcuts", partial(_show_shortcuts, window), ["F1", "Ctrl+/"])
    add("Help/help", "Open the Log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_file())))
    add("Help/about", "About castviewer", partial(_show_about, window)).setMenuRole(QAction.MenuRole.AboutRole)


def _show_shortcuts(window: Window) -> None:
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setVerticalSpacing(3)
    line = left = 0
    for title in window.commands.menus:
        actions = [action for action in window.commands.offered(title) if action.shortcuts()]
        if line and line + len(actions) > _ROWS:
            line, left = 0, left + 2
        if actions:
            grid.addWidget(Label(title, "heading"), line, left)
            for action in actions:
                line += 1
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                grid.addWidget(Label(action.text().replace("&&", "&").removesuffix("…")), line, left)
                grid.addWidget(Label(keys, "muted"), line, left + 1)
            grid.addWidget(Label(), line + 1, left)
            line += 2
    dialog = QDialog(window)
    dialog.setWindowTitle("Keyboard Shortcuts")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setLayout(column(grid, row(STRETCH, button("Close", dialog.accept)), margins=(28, 24, 28, 20)))
    dialog.open()


def _show_about(window: Window) -> None:
    from importlib.metadata import version

    text = f"castviewer {version('castviewer')}\n\nSee who is in a film, when, and for how long.\nMIT licence."
    QMessageBox.about(window, "About castviewer", text)
