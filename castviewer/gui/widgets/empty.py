"""What a view shows when it has nothing to show."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.painting import CENTRE, write
from castviewer.gui.look.theme import Colours, colours, font


class Empty(NamedTuple):
    icon: str
    title: str
    advice: str = ""

    def paint(self, painter: QPainter, area: QRect, look: Colours | None = None) -> None:
        look = look or colours()
        width = min(area.width() - 40, 380)
        left, top = area.center().x() - width / 2, area.center().y() - 64
        paint_icon(painter, QRectF(left, top, width, 40), self.icon, look.faint)
        write(painter, QRectF(left, top + 50, width, 24), self.title, look.text, font(bold=True), CENTRE)
        painter.setFont(font(0.95))
        painter.setPen(QColor(look.muted))
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(QRectF(left, top + 78, width, 120), flags, self.advice)
