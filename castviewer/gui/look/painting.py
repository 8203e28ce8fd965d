"""Strokes that the hand-painted views share."""

from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QImage, QPainter, QPen, QTransform

from castviewer.gui.look.icons import paint_icon
from castviewer.gui.look.theme import Colours, colours, font

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter
SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform


def fill(painter: QPainter, area: QRectF, colour: str | QColor | QBrush, radius: float) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour) if isinstance(colour, str) else colour)
    painter.drawRoundedRect(area, radius, radius)


def outline(painter: QPainter, area: QRectF, colour: str | QColor, radius: float, width: float = 1.0) -> None:
    painter.setPen(QPen(QColor(colour), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(area, radius, radius)


def write(painter: QPainter, area: QRectF, text: str, colour: str, font: QFont, align: Qt.AlignmentFlag = LEFT) -> None:
    """One line of plain text, shortened to fit."""
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(
        area, align, painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()))
    )


def paint_face(painter: QPainter, area: QRectF, crop: QImage | None, radius: float) -> None:
    """A square crop with round corners, or its place while it loads."""
    if crop is None:
        fill(painter, area, colours().raised, radius)
        return
    side = round(area.width() * painter.device().devicePixelRatioF())
    if side < crop.width() * 0.7:  # a brush alone would alias
        crop = crop.scaled(side, side, mode=Qt.TransformationMode.SmoothTransformation)
    brush, scale = QBrush(crop), area.width() / crop.width()
    brush.setTransform(QTransform(scale, 0, 0, scale, area.x(), area.y()))
    fill(painter, area, brush, radius)


def inset(area: QRectF, by: float) -> QRectF:
    return area.adjusted(by, by, -by, -by)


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
