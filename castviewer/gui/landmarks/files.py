"""Choosing files for priors and landmarks."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from castviewer.gui.window import Window

_KINDS = {"JSON (*.json)": "json", "CSV (*.csv)": "csv"}


def import_file(window: Window) -> None:
    document = window.document
    dialog = _dialog(window, "Import a Prior or Landmarks", ["Priors and landmarks (*.json *.csv)", "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(
        lambda name: document.edit(lambda _: document.session.prior_files.load(name), document.notices.tell)
    )
    dialog.open()


def export_file(window: Window, what: str, save: Callable[[Path], None]) -> None:
    document = window.document
    dialog = _dialog(window, f"Export the {what}", list(_KINDS))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("json")
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_KINDS[kind]))
    dialog.selectFile(what.lower())

    def write(name: str) -> None:
        document.edit(lambda _: save(Path(name)), lambda _: document.notices.tell(f"Exported {Path(name).name}."))

    dialog.fileSelected.connect(write)
    dialog.open()


def _dialog(window: Window, title: str, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(window, title, window.preferences.get("folder", str(Path.home())))
    dialog.setNameFilters(filters)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
