"""Icons by their Phosphor name, in the colours of the look in use."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

from castviewer.gui.look.theme import colours


@cache
def icon(name: str, colour: str = "text") -> QIcon:
    """`colour` names a field of `Colours`."""
    return QIcon(_Glyph(name, colour))


def paint_icon(painter: QPainter, area: QRect | QRectF, name: str, colour: str | QColor) -> None:
    family, glyphs = _phosphor()
    font = QFont(family)
    font.setPixelSize(max(round(min(area.width(), area.height())), 1))
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    painter.save()
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter, chr(int(glyphs[name], 16)))
    painter.restore()


@cache
def _phosphor() -> tuple[str, dict[str, str]]:
    # Found, not imported: qtawesome itself would load a dozen fonts before the window shows.
    package = find_spec("qtawesome")
    assert package and package.origin
    fonts = Path(package.origin).parent / "fonts"
    loaded = QFontDatabase.addApplicationFont(str(next(fonts.glob("phosphor*.ttf"))))
    return QFontDatabase.applicationFontFamilies(loaded)[0], json.loads(next(fonts.glob("phosphor*.json")).read_bytes())


class _Glyph(QIconEngine):
    def __init__(self, name: str, colour: str) -> None:
        super().__init__()
        self._name = name
        self._colour = colour

    def clone(self) -> QIconEngine:
        return _Glyph(self._name, self._colour)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        colour = "faint" if mode == QIcon.Mode.Disabled else self._colour
        paint_icon(painter, rect, self._name, getattr(colours(), colour))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
