"""The list of shortcuts, the log and the version."""

from functools import partial
from importlib.metadata import version

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence
from PySide6.QtWidgets import QWidget

from castviewer.common.log import log_file
from castviewer.gui.commands import Commands
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import STRETCH, Label, Part, column, row, scroller, well

_ROWS = 20
_COLUMNS = 3


def add_help_commands(window: QWidget, commands: Commands) -> None:
    add = commands.add
    add("Help/help", "Keyboard Shortcuts", partial(_show_shortcuts, window, commands), ["F1", "Ctrl+/"])
    add("Help/help", "Open the Log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_file())))
    add("Help/about", "About castviewer", partial(_show_about, window)).setMenuRole(QAction.MenuRole.AboutRole)


def _show_shortcuts(window: QWidget, commands: Commands) -> None:
    keyed = {
        title: actions
        for title in commands.menus
        if (actions := [action for action in commands.offered(title) if action.shortcuts()])
    }
    count = 1 + min(sum(map(len, keyed.values())) // _ROWS, _COLUMNS - 1)
    columns, lengths = [column(spacing=3) for _ in range(count)], [0] * count
    for title, actions in keyed.items():
        shortest = lengths.index(min(lengths))
        lengths[shortest] += len(actions) + 2
        columns[shortest].addLayout(column(Label(title, "heading"), *map(_shortcut_line, actions), 12, spacing=3))
    for each in columns:
        each.addStretch(1)
    content = row(*columns, margins=(14, 10, 14, 0), spacing=32)
    dialog = Dialog(window, "Keyboard Shortcuts", "Each workspace has its own.", "Close")
    dialog.cancel.hide()
    height = max(lengths) * (window.fontMetrics().height() + 3) + 150
    dialog.show_parts(well(scroller(content)), focus=dialog.yes, width=300 * count + 80, height=height)


def _shortcut_line(action: QAction) -> Part:
    title = action.whatsThis() or action.text().replace("&&", "&").removesuffix("…")
    return row(
        Label(title), STRETCH, Label(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), "muted")
    )


def _show_about(window: QWidget) -> None:
    logo = Label()
    logo.setPixmap(window.windowIcon().pixmap(64, 64))
    advice = "See who is in a film, when, and for how long.\nMIT licence."
    dialog = Dialog(window, f"castviewer {version('castviewer')}", advice, "Close", logo)
    dialog.cancel.hide()
    dialog.show_parts(focus=dialog.yes, width=460)
