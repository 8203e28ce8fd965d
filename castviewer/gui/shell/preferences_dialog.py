"""Choosing the face models."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QRadioButton

from castviewer.errors import CastviewerError
from castviewer.faces.settings import BUILT_IN, DEFAULT, files_in
from castviewer.gui.widgets.parts import Label, Part, button, column, named, row
from castviewer.gui.widgets.question import Question
from castviewer.gui.window import Window


class PreferencesDialog(Question):
    def __init__(self, window: Window) -> None:
        advice = "They find faces and tell people apart. Your names and edits outlast a change."
        super().__init__(window, "Face Models", advice, "Save")
        self._window = window
        self._before = window.models or window.preferences.get("models", DEFAULT)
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
            folder = Path(self.folder.text()).expanduser().absolute()
            try:
                files_in(folder)
            except (CastviewerError, OSError) as error:
                self.problem.setText(str(error))
                return
            setting = str(folder)
        window = self._window
        window.preferences.setValue("models", setting)
        if setting != self._before:
            window.models = None
            if window.page:
                window.document.analysis.models = None
                window.document.analysis.offer_again("The new face models apply from the next analysis.")
        super().accept()

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose the Models Folder", self.folder.text()):
            self.folder.setText(folder)


def _choice(option: QRadioButton, explanation: str) -> tuple[Part, ...]:
    option.setAccessibleDescription(explanation)
    return option, row(26, Label(explanation, "caption", wrap=True)), 6
