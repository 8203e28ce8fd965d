"""The frame that the Cast workspace's questions share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from castviewer.gui.widgets.parts import STRETCH, Label, Part, button, column, row


class Question(QDialog):
    """A title, some advice, a body and buttons. Enter says `yes`, and Escape cancels."""

    def __init__(self, parent: QWidget, title: str, advice: str, yes: str) -> None:
        super().__init__(parent)
        self.advice = Label(advice, "muted", wrap=True)
        self.body = column()
        self.yes = button(yes, self.accept, "primary")
        self.cancel = button("Cancel", self.reject)
        self.choices = row()  # other answers, at the left
        heading = column(Label(title, "title", wrap=True), self.advice, spacing=4)
        buttons = row(self.choices, STRETCH, self.cancel, self.yes)
        layout = column(heading, self.body, buttons, margins=(24, 20, 24, 18), spacing=14)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.yes.setDefault(True)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def show_parts(self, *parts: Part, focus: QWidget, width: int, height: int = 0) -> None:
        """Fill the body and ask."""
        self.body.addLayout(column(*parts))
        self.setMinimumWidth(min(width, 520))
        self.resize(width, height or self.sizeHint().height())
        self.open()
        focus.setFocus()
