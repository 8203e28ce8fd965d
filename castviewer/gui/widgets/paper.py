"""A picture as it will print: on white in both looks, as wide as there is room, and scrolled if it is tall."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea

from castviewer.gui.look.painting import Empty

_MARGIN = 10
_WIDEST = 900
_LEGIBLE = 560  # a picture is not made narrower than this just to save scrolling


class Paper(QAbstractScrollArea):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.picture = QImage()
        self.empty: Empty | None = None
        self._scaled = QImage()
        self.setAccessibleName(name)
        self.setProperty("role", "panel")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)

    @property
    def area(self) -> QRectF:
        """Where the picture lies in the viewport."""
        shape = self.picture.height() / max(self.picture.width(), 1) or 1.0
        room = self.viewport().size()
        whole = max((room.height() - 2 * _MARGIN) / shape, _LEGIBLE)
        width = int(max(min(room.width() - 2 * _MARGIN, whole, _WIDEST), 1))
        return QRectF((room.width() - width) // 2, _MARGIN - self.verticalScrollBar().value(), width, width * shape)

    def fraction_at(self, point: QPointF) -> tuple[float, float]:
        area = self.area
        return (point.x() - area.left()) / area.width(), (point.y() - area.top()) / area.height()

    def show_picture(self, picture: QImage) -> None:
        self.picture, self._scaled = picture, QImage()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            if not self.picture.isNull():
                width = round(self.area.width() * self.devicePixelRatioF())
                if self._scaled.width() != width:  # a painter alone would alias the text
                    self._scaled = self.picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
                    self._scaled.setDevicePixelRatio(self.devicePixelRatioF())
                painter.drawImage(self.area.topLeft(), self._scaled)
            elif self.empty:
                self.empty.paint(painter, self.viewport().rect())

    def _fit(self) -> None:
        bar, room = self.verticalScrollBar(), self.viewport().height()
        bar.setRange(0, 0 if self.picture.isNull() else max(int(self.area.height()) + 2 * _MARGIN - room, 0))
        bar.setPageStep(room)
        bar.setEnabled(bar.maximum() > 0)
        self.viewport().update()
