"""The frame that every dialog shares."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from castviewer.gui.widgets.parts import STRETCH, Label, Part, button, column, row

_SCREEN_MARGIN = QSize(32, 64)


class Dialog(QDialog):
    """A title, some advice, a body and buttons. Enter says `yes`, and Escape cancels."""

    def __init__(self, parent: QWidget, title: str, advice: str, yes: str, beside: Part = 0) -> None:
        """`beside` stands to the right of the title and the advice."""
        super().__init__(parent)
        self.heading, self.advice = Label(title, "title", wrap=True), Label(advice, "muted", wrap=True)
        self.body = column()
        self.yes = button(yes, self.accept, "primary")
        self.cancel = button("Cancel", self.reject)
        self.choices = row()  # other answers, at the left
        top = row(column(self.heading, self.advice, STRETCH, spacing=4), beside, spacing=16)
        top.setStretch(0, 1)
        buttons = row(self.choices, STRETCH, self.cancel, self.yes)
        layout = column(top, self.body, buttons, margins=(24, 20, 24, 18), spacing=14)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.yes.setDefault(True)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if not advice:
            self.advice.hide()

    def show_parts(self, *parts: Part, focus: QWidget, width: int, height: int = 0) -> None:
        """Fill the body and ask."""
        self.body.addLayout(column(*parts))
        self.setMinimumWidth(min(width, 520))
        wanted = QSize(width, height or self.heightForWidth(width))
        self.resize(wanted.boundedTo(self.screen().availableSize() - _SCREEN_MARGIN))
        self.open()
        focus.setFocus()

    def warn(self) -> None:
        """Ask about something that cannot be undone, so Enter cancels."""
        self.yes.setProperty("role", "danger")
        self.cancel.setDefault(True)
        self.show_parts(focus=self.cancel, width=500)
