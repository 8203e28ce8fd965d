"""The list of shortcuts, the log and the version."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QAction, QDesktopServices, QKeySequence

from castviewer.gui.widgets.parts import STRETCH, Label, Part, column, row, well
from castviewer.gui.widgets.question import Question
from castviewer.gui.widgets.scroller import scroller
from castviewer.log import log_file

if TYPE_CHECKING:
    from castviewer.gui.window import Window

_ROWS = 20
_COLUMNS = 3


def install(window: Window) -> None:
    add = window.commands.add
    add("Help/help", "Keyboard Shortcuts", partial(_show_shortcuts, window), ["F1", "Ctrl+/"])
    add("Help/help", "Open the Log", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(log_file())))
    add("Help/about", "About castviewer", partial(_show_about, window)).setMenuRole(QAction.MenuRole.AboutRole)


def _show_shortcuts(window: Window) -> None:
    keyed = {
        title: actions
        for title in window.commands.menus
        if (actions := [action for action in window.commands.offered(title) if action.shortcuts()])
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
    dialog = Question(window, "Keyboard Shortcuts", "Each workspace has its own." if window.page else "", "Close")
    dialog.cancel.hide()
    height = max(lengths) * (window.fontMetrics().height() + 3) + 150
    dialog.show_parts(well(scroller(content)), focus=dialog.yes, width=300 * count + 80, height=height)


def _shortcut_line(action: QAction) -> Part:
    title = action.whatsThis() or action.text().replace("&&", "&").removesuffix("…")
    return row(
        Label(title), STRETCH, Label(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText), "muted")
    )


def _show_about(window: Window) -> None:
    from importlib.metadata import version

    logo = Label()
    logo.setPixmap(window.windowIcon().pixmap(64, 64))
    advice = "See who is in a film, when, and for how long.\nMIT licence."
    dialog = Question(window, f"castviewer {version('castviewer')}", advice, "Close", logo)
    dialog.cancel.hide()
    dialog.show_parts(focus=dialog.yes, width=460)
