"""Choosing the face models."""

from collections.abc import Callable

from PySide6.QtWidgets import QFileDialog, QLineEdit, QRadioButton, QWidget

from castviewer.api import BUILT_IN, DEFAULT, check_models_folder
from castviewer.errors import CastviewerError
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.widgets.parts import Dialog, Label, Part, button, column, named, row


class PreferencesDialog(Dialog):
    def __init__(
        self, parent: QWidget, preferences: Preferences, asked: str | None, changed: Callable[[], None]
    ) -> None:
        """`asked` is the command line's setting. `changed` is called once another is saved."""
        advice = "They find faces and tell people apart. Your names and edits outlast a change."
        super().__init__(parent, "Face Models", advice, "Save")
        self._preferences = preferences
        self._changed = changed
        self._before = asked or preferences.get("models", DEFAULT)
        self.standard = QRadioButton("Standard (recommended)")
        self.own = QRadioButton("From a folder")
        self.built_in = QRadioButton("Built-in")
        self.folder = named(QLineEdit(placeholderText="Folder"), "Models folder")
        self.problem = Label(role="danger", wrap=True)
        chosen = {DEFAULT: self.standard, BUILT_IN: self.built_in}.get(self._before, self.own)
        self.folder.setText(self._before if chosen is self.own else "")
        self.folder.textChanged.connect(lambda: self.own.setChecked(True))
        chosen.setChecked(True)
        self.setWindowTitle("Preferences")
        self.show_parts(
            column(
                *_choice(self.standard, "YuNet and SFace: the most accurate. A 39 MB download, made once."),
                *_choice(self.own, "A YuNet file, and at most one other ONNX file that describes faces."),
                row(26, self.folder, button("Choose…", self._browse)),
                8,
                *_choice(self.built_in, "Needs no download, and finds fewer faces."),
                self.problem,
                spacing=6,
            ),
            focus=chosen,
            width=560,
        )

    def accept(self) -> None:
        setting = DEFAULT if self.standard.isChecked() else BUILT_IN
        if self.own.isChecked():
            try:
                setting = check_models_folder(self.folder.text())
            except (CastviewerError, OSError) as error:
                self.problem.setText(str(error))
                return
        self._preferences.setValue("models", setting)
        if setting != self._before:
            self._changed()
        super().accept()

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose the Models Folder", self.folder.text()):
            self.folder.setText(folder)


def _choice(option: QRadioButton, explanation: str) -> tuple[Part, ...]:
    option.setAccessibleDescription(explanation)
    return option, row(26, Label(explanation, "caption", wrap=True)), 6
