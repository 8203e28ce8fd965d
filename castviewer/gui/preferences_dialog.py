"""Choosing the face models, and the projects that names are taken from."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QListWidget, QRadioButton, QWidget

from castviewer.api import BUILT_IN, DEFAULT, check_models_folder
from castviewer.errors import CastviewerError
from castviewer.gui.look.wording import file_kinds
from castviewer.gui.state.preferences import Preferences
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import STRETCH, Label, Part, button, column, named, row, well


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
        self.known = named(QListWidget(), "Projects with known people")
        self.known.setFixedHeight(84)
        self.known.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.known.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.known.addItems(preferences.known)
        remove = button("Remove", lambda: self.known.takeItem(max(self.known.currentRow(), 0)))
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
                Label("Known People", "title"),
                Label("Whoever is named in these projects is named in new films too.", "muted", True),
                row(well(self.known), column(button("Add…", self._add_known), remove, STRETCH)),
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
        self._preferences.setValue("known", self._listed())
        if setting != self._before:
            self._changed()
        super().accept()

    def _listed(self) -> list[str]:
        return [self.known.item(place).text() for place in range(self.known.count())]

    def _add_known(self) -> None:
        kinds = file_kinds("Projects", [".cast"])
        chosen = QFileDialog.getOpenFileNames(self, "Projects with Known People", self._preferences.folder(), kinds)[0]
        self.known.addItems([path for path in chosen if path not in self._listed()])

    def _browse(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Choose the Models Folder", self.folder.text()):
            self.folder.setText(folder)


def _choice(option: QRadioButton, explanation: str) -> tuple[Part, ...]:
    option.setAccessibleDescription(explanation)
    return option, row(26, Label(explanation, "caption", wrap=True)), 6
