"""Opening and closing."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu

from castviewer.film_suffixes import FILM_SUFFIXES
from castviewer.gui.look.wording import menu_text

if TYPE_CHECKING:
    from castviewer.gui.window import Window


def install(window: Window) -> None:
    add, standard = window.commands.add, QKeySequence.StandardKey
    add("File/open", "Open…", partial(choose_and_open, window), standard.Open)
    add("File/open", "Open a Folder of Films…", partial(_choose_folder, window))
    recent = window.commands.add_menu("File/open", "Open Recent")
    recent.aboutToShow.connect(partial(_list_recent, window, recent))
    add("File/open", "Open the Demo", window.open_demo)
    add("File/close", "Close Project", window.close_project, ["Ctrl+W", standard.Close], enabled=lambda: window.page)
    add("File/close", "Quit", window.close, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)


def choose_and_open(window: Window) -> None:
    patterns = " ".join(f"*{suffix}" for suffix in (".cast", *FILM_SUFFIXES))
    folder = window.preferences.get("folder", str(Path.home()))
    names, _ = QFileDialog.getOpenFileNames(
        window, "Open a Film or Project", folder, f"Films and projects ({patterns});;All files (*)"
    )
    if names:
        window.preferences.setValue("folder", str(Path(names[0]).parent))
        window.open(*map(Path, names))


def _choose_folder(window: Window) -> None:
    start = window.preferences.get("folder", str(Path.home()))
    if folder := QFileDialog.getExistingDirectory(window, "Open a Folder of Films", start):
        window.preferences.setValue("folder", str(Path(folder).parent))
        window.open(Path(folder))


def _list_recent(window: Window, menu: QMenu) -> None:
    def forget() -> None:
        window.preferences.set_recent([])
        window.welcome.refresh()

    menu.clear()
    for title, project in window.preferences.recent:
        menu.addAction(menu_text(title), partial(window.open, project))
    menu.addSeparator()
    menu.addAction("Clear the List", forget).setEnabled(bool(window.preferences.recent))
