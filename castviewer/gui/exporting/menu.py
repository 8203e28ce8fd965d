"""The Export command: ask what, ask where, and write in the background."""

from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QWidget

from castviewer.export.formats import FORMATS, Choices
from castviewer.export.text import file_names
from castviewer.gui.exporting.dialog import ExportDialog
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import tool_button
from castviewer.gui.window import Window

if TYPE_CHECKING:
    from castviewer.gui.cast.workspace import CastWorkspace

_FOLDER = "export/folder"


def install(window: Window, owner: QWidget) -> None:
    document = window.document

    def ask(their_shots: bool = False) -> None:
        ExportDialog(owner, document, lambda name, choices: _ask_where(owner, document, name, choices), their_shots)

    action = window.commands.add(
        "File/export", "Export…", ask, "Ctrl+E", "export", owner, enabled=lambda: document.cast.tracks
    )
    their_shots = window.commands.add(
        "File/export",
        "Export Their Shots…",
        lambda: ask(their_shots=True),
        "Ctrl+Shift+E",
        "scissors",
        owner=owner,
        enabled=lambda: document.selection.persons(document.cast),
        contexts=["people"],
    )
    their_shots.setIconText("Export Their Shots")
    assert window.page
    window.page.tools.addWidget(tool_button(action, labelled=True))
    cast("CastWorkspace", window.page.workspace("Cast")).gallery.beside_name.addWidget(tool_button(their_shots))


def _ask_where(owner: QWidget, document: Document, name: str, choices: Choices) -> None:
    format = FORMATS[name]
    is_folder = format.is_folder(len(choices.films or document.cast.films))
    suffix = "" if is_folder else format.suffix
    folder = document.preferences.get(_FOLDER, str(document.session.path.absolute().parent))
    chooser = QFileDialog(owner, "Export to a New Folder" if is_folder else "Export", folder)
    chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if suffix:
        chooser.setNameFilter(f"{format.title.partition(' (')[0]} (*{suffix})")
        chooser.setDefaultSuffix(suffix)
    chooser.selectFile(_suggested_name(document, name, choices) + suffix)
    chooser.fileSelected.connect(lambda path: _write(document, name, choices, Path(path)))
    chooser.open()


def _suggested_name(document: Document, name: str, choices: Choices) -> str:
    """Such as "Drama - Anna - Selects", so that one export does not offer to replace another."""
    films = [film.path.stem for film in document.cast.films.values() if film.id in choices.films] or [document.title]
    people = [each.name for each in (*document.cast.people, *document.cast.objects) if each.id in choices.people]
    who = people if len(people) <= 2 else [f"{len(people)} people"]
    return file_names({0: " - ".join([*films, *who, FORMATS[name].title.partition(" (")[0]])})[0]


def _write(document: Document, name: str, choices: Choices, path: Path) -> None:
    def show() -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(path if path.is_dir() else path.parent))

    document.preferences.setValue(_FOLDER, str(path.parent))
    document.sync(  # a name that was just typed belongs in the export
        lambda: document.jobs.start(
            "Exporting",
            lambda job: document.session.export(name, path, job, **choices._asdict()),
            lambda _: document.notices.tell(f"Exported {path.name}.", ("Show in Folder", show), "export"),
        )
    )
