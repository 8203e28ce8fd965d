"""The Export command: ask what, ask where, and write in the background."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from castviewer.api import CHARTS, Choices, Query, file_names, find_format
from castviewer.common.folders import data_folder
from castviewer.gui.commands import Commands
from castviewer.gui.exporting.dialog import ExportDialog
from castviewer.gui.state.document import Document
from castviewer.gui.state.notices import PASSING

_FOLDER = "export/folder"


def ask_to_export(owner: QWidget, document: Document, shots: Query | None = None, label: str = "") -> None:
    """The cast, or the shots that a search finds. `label` says what they are, in the file's name."""
    is_listed = shots is not None and shots.excerpts is not None  # then they go as they are, from whichever film
    start = Choices(films=() if is_listed else document.scope, shots=shots, together=document.together)
    ExportDialog(owner, document, partial(_ask_where, owner, document, label), start, "")


def ask_to_export_figure(owner: QWidget, document: Document, figure: Choices, format: str) -> None:
    ExportDialog(owner, document, partial(_ask_where, owner, document, ""), figure, format)


def add_export_commands(owner: QWidget, document: Document, commands: Commands) -> QAction:
    """Gives Export, for a button."""
    add, ask = partial(commands.add, "File/export", owner=owner), partial(ask_to_export, owner, document)

    def ask_for_their_shots() -> None:
        people = document.selection.persons(document.cast)
        ask(Query(people=[people[0].id]), people[0].name)

    action = add("Export…", ask, "Ctrl+E", "export", enabled=lambda: document.cast.tracks)
    add(
        "Export Their Shots…",
        ask_for_their_shots,
        "Ctrl+Shift+E",
        enabled=lambda: len(document.selection.persons(document.cast)) == 1,
        contexts=["people"],
    )
    return action


def _ask_where(owner: QWidget, document: Document, label: str, name: str, choices: Choices) -> None:
    format = find_format(name, choices.chart)
    is_folder = format.is_folder(document.cast.films, choices.films)
    suffix = "" if is_folder else format.suffix
    folder = document.preferences.get(_FOLDER, _usual_folder(document))
    chooser = QFileDialog(owner, "Export to a New Folder" if is_folder else "Export", folder)
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if suffix:
        chooser.setNameFilter(f"{format.title.partition(' (')[0]} (*{suffix})")
        chooser.setDefaultSuffix(suffix)
    chooser.selectFile(_suggested_name(document, label, name, choices) + suffix)
    chooser.fileSelected.connect(lambda path: _write(document, name, choices, Path(path)))
    chooser.open()


def _usual_folder(document: Document) -> str:
    """The project's, unless that is hidden away with the program's own files, as the demo's is."""
    folder = document.session.path.absolute().parent
    return str(Path.home() if folder.is_relative_to(data_folder()) else folder)


def _suggested_name(document: Document, label: str, name: str, choices: Choices) -> str:
    """Such as "Drama - Anna - Selects", so that one export does not offer to replace another."""
    films = [film.stem for film in document.cast.films.values() if film.id in choices.films] or [document.title]
    films = films if len(films) <= 2 else [document.title, f"{len(films)} films"]
    what = CHARTS.get(choices.chart or "") or find_format(name).title.partition(" (")[0]
    people = [each.name for each in document.cast.members if each.id in choices.people]
    who = [label] if label else people if len(people) <= 2 else [f"{len(people)} people"]
    return file_names({0: " - ".join([*films, *who, what, *filter(None, [choices.by])])})[0]


def _write(document: Document, name: str, choices: Choices, path: Path) -> None:
    def show() -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path if path.is_dir() else path.parent))

    document.preferences.remember_folder(path, _FOLDER)
    document.sync(  # a name that was just typed belongs in the export
        lambda: document.jobs.start(
            "Exporting",
            lambda job: document.session.export(name, path, job, **choices._asdict()),
            lambda _: document.notices.tell(f"Exported {path.name}.", ("Show in Folder", show), PASSING),
        )
    )
