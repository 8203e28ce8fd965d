"""How covariance profiles see a pair: five regions, their scores, and the VᵀCV behind each."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.boxes import Box
from castviewer.gui.distances.pair_card import PANEL_WIDTH
from castviewer.gui.look.arrays import array_image
from castviewer.gui.look.painting import RIGHT, SMOOTH, fill, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import Key, keep_keys
from castviewer.people.profiles import ProfilePair

_NAMES = ("Hair", "Brow", "Middle", "Mouth", "Chin")
_ROW = 23
_FACE = 77
_MATRIX = 160  # four pixels to an entry
_PICTURES_TOP = (len(_NAMES) + 2) * _ROW + 8
_FULL_COLOUR = 0.5  # a correlation
_NEGATIVE, _POSITIVE = np.array([33, 102, 172]), np.array([178, 24, 43])


class Detail(QWidget):
    """Click a region, or use the up and down keys, to see where it lies and its matrix."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.pair: ProfilePair | None = None
        self.region = 0
        self.setFixedSize(PANEL_WIDTH, _PICTURES_TOP + _MATRIX + 2 * _ROW)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Regions")
        keep_keys(self, Key.Key_Up, Key.Key_Down)

    def show_pair(self, pair: ProfilePair) -> None:
        self.pair = pair
        self.setAccessibleDescription(
            ", ".join(f"{name} {text}" for name, text in zip(_NAMES, self._scores(), strict=True))
        )
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(int(event.position().y() // _ROW) - 1)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Key.Key_Up: -1, Key.Key_Down: 1}.get(Key(event.key()), 0)
        event.setAccepted(bool(step))
        self._choose(self.region + step)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.pair:
            with QPainter(self) as painter:
                painter.setRenderHints(SMOOTH)
                self._paint_scores(painter, self.pair)
                self._paint_region(painter, self.pair)

    def _choose(self, region: int) -> None:
        if 0 <= region < len(_NAMES):
            self.region = region
            self.update()

    def _scores(self) -> list[str]:
        assert self.pair
        why = self.pair.why
        return [f"{'dropped  ' * (place == why.dropped)}{score:.2f}" for place, score in enumerate(why.scores)]

    def _paint_scores(self, painter: QPainter, pair: ProfilePair) -> None:
        look, why, line = colours(), pair.why, QRectF(0, 0, PANEL_WIDTH, _ROW)
        write(painter, line, "Each region's score", look.text, font(bold=True))
        for place, (name, text) in enumerate(zip(_NAMES, self._scores(), strict=True)):
            line.translate(0, _ROW)
            if place == self.region:
                fill(painter, line, look.chosen, 5)
            is_dropped, words = place == why.dropped, line.adjusted(6, 0, -6, 0)
            bar = QRectF(66, line.center().y() - 3, 106 * why.scores[place] / (why.scores.max() or 1), 6)
            fill(painter, bar, look.faint if is_dropped else look.accent, 3)
            write(painter, words, name, look.muted, font(0.9))
            write(painter, words, text, look.muted if is_dropped else look.text, font(0.9), RIGHT)

    def _paint_region(self, painter: QPainter, pair: ProfilePair) -> None:
        look = colours()
        title = QRectF(0, _PICTURES_TOP - _ROW, PANEL_WIDTH, _ROW)
        write(painter, title, f"{_NAMES[self.region]}: VᵀCV", look.text, font(bold=True))
        for place, crop in enumerate(pair.crops):
            face = Box(0, _PICTURES_TOP + place * (_MATRIX - _FACE), _FACE, _FACE)
            paint_face(painter, QRectF(*face), array_image(crop), 6)
            region = QRectF(*face.part(Box(*pair.why.regions[self.region]))).adjusted(1, 1, -1, -1)
            outline(painter, region, QColor(0, 0, 0, 150), 3, 3.5)
            outline(painter, region, "white", 3, 1.5)
        matrix = QRectF(_FACE + 12, _PICTURES_TOP, _MATRIX, _MATRIX)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
        painter.drawImage(matrix, _matrix_image(pair.why.transformed[self.region]))
        outline(painter, matrix, look.line, 0)
        for row, words in enumerate(
            ("Red is positive and blue negative.", "The more alike, the paler off the diagonal.")
        ):
            write(painter, QRectF(0, matrix.bottom() + 6 + 18 * row, PANEL_WIDTH, 18), words, look.muted, font(0.85))


def _matrix_image(correlations: np.ndarray) -> QImage:
    strength = np.minimum(np.abs(correlations) / _FULL_COLOUR, 1)[..., None]
    return array_image(255 + strength * (np.where(correlations[..., None] > 0, _POSITIVE, _NEGATIVE) - 255))
