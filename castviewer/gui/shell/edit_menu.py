"""Undo, redo and preferences."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence

if TYPE_CHECKING:
    from castviewer.gui.window import Window

_LONGEST_TITLE = 60


def install(window: Window) -> None:
    def next_undo() -> str:
        done = window.document.cast.history.done if window.page else ()
        return done[-1].title[:_LONGEST_TITLE] if done else ""

    def next_redo() -> str:
        undone = window.document.cast.history.undone if window.page else ()
        return undone[0].title[:_LONGEST_TITLE] if undone else ""

    def show_preferences() -> None:
        from castviewer.gui.shell.preferences_dialog import PreferencesDialog

        PreferencesDialog(window)

    add, standard = window.commands.add, QKeySequence.StandardKey
    add(
        "Edit/history",
        lambda: f"Undo {next_undo()}".strip(),
        lambda: window.document.edit(lambda edit: edit.undo()),
        standard.Undo,
        enabled=next_undo,
    ).setWhatsThis("Undo")
    add(
        "Edit/history",
        lambda: f"Redo {next_redo()}".strip(),
        lambda: window.document.edit(lambda edit: edit.redo()),
        ["Ctrl+Shift+Z", standard.Redo],
        enabled=next_redo,
    ).setWhatsThis("Redo")
    add("Edit/preferences", "Preferences…", show_preferences, "Ctrl+,").setMenuRole(QAction.MenuRole.PreferencesRole)
