"""Adding and finding films, from any workspace."""

from functools import partial

from PySide6.QtWidgets import QWidget

from castviewer.gui.films.actions import FilmActions
from castviewer.gui.window import Window


def install(window: Window, owner: QWidget) -> None:
    document = window.document
    actions = FilmActions(document, owner)
    add = partial(window.commands.add, "File/films", owner=owner)
    add("Add Films…", actions.choose_files, "Ctrl+Shift+O")
    add("Add a Folder of Films…", actions.choose_folder)
    add("Find Missing Films…", actions.choose_where_lost)
    actions.report_refused()
    document.worker("missing films", owner).submit(document.session.films.missing, actions.report_missing)
