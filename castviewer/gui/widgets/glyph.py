"""An icon by itself."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.gui.look.icons import icon


class Glyph(QWidget):
    def __init__(self, name: str, colour: str = "muted", side: int = 18) -> None:
        super().__init__()
        self._icon = icon(name, colour)
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())
