"""How a method sees one pair of tracks."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.api.research import AffinePair, CuePair, ProfilePair
from castviewer.common.boxes import Box
from castviewer.gui.look.painting import CENTRE, RIGHT, SMOOTH, fill, outline, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import share_text
from castviewer.gui.state.thumbnails import array_image
from castviewer.gui.widgets.keys import Key, keep_keys

PANEL_WIDTH = 276
_STAGES = ("Raw", "Filtered", "Aligned", "Residual")
_TERMS = {"image": "Image", "deformation": "Deformation", "speed": "Speed", "shot": "Shot"}
_GAP = 5
_TILE = (PANEL_WIDTH + _GAP) / len(_STAGES)
_TERM_ROW = 21
_CUE_ZERO, _CUE_BAR = 194, 42  # where a cue's bar starts, and its greatest length
_CONTRAST = 55  # grey levels to a standard deviation
_REGIONS = ("Hair", "Brow", "Middle", "Mouth", "Chin")
_REGION_ROW = 23
_FACE = 77
_MATRIX = 160  # four pixels to an entry
_PICTURES_TOP = (len(_REGIONS) + 2) * _REGION_ROW + 8
_FULL_COLOUR = 0.5  # a correlation
_NEGATIVE, _POSITIVE = np.array([33, 102, 172]), np.array([178, 24, 43])


class CueDetail(QWidget):
    """A bar for each cue: to the right if it speaks for one person, and to the left if for two."""

    def __init__(self) -> None:
        super().__init__()
        self.odds: dict[str, float] = {}
        self.setAccessibleName("Cues")

    def show_pair(self, pair: CuePair) -> None:
        self.odds = pair.odds | {"Together": sum(pair.odds.values())}
        self.setAccessibleDescription(", ".join(f"{name} {odds:+.1f}" for name, odds in self.odds.items()))
        self.setFixedSize(PANEL_WIDTH, (len(self.odds) + 2) * _TERM_ROW)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, line = colours(), QRectF(0, 0, PANEL_WIDTH, _TERM_ROW)
        pixels = _CUE_BAR / max([1, *map(abs, self.odds.values())])
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            write(painter, line, "Each cue's log odds", look.text, font(bold=True))
            for place, (name, odds) in enumerate(self.odds.items(), 1):
                line.translate(0, _TERM_ROW)
                lettering, bar = font(0.9, place == len(self.odds)), QRectF(_CUE_ZERO, line.top() + 7, odds * pixels, 6)
                write(painter, QRectF(0, line.top(), _CUE_ZERO - _CUE_BAR, _TERM_ROW), name, look.muted, lettering)
                fill(painter, bar.normalized(), look.accent if odds > 0 else look.faint, 2)
                fill(painter, QRectF(_CUE_ZERO - 0.5, line.top(), 1, _TERM_ROW), look.line, 0)
                write(painter, line, f"{odds:+.1f}", look.text, lettering, RIGHT)
            write(painter, line.translated(0, _TERM_ROW), "Above 0 speaks for one person.", look.muted, font(0.85))


class AffineDetail(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.stages: list[list[QImage]] = []
        self.terms: dict[str, tuple[float, float]] = {}  # each one's value and share
        self.setFixedSize(PANEL_WIDTH, round(2 * _TILE + (len(_TERMS) + 2) * _TERM_ROW + 12))

    def show_pair(self, pair: AffinePair) -> None:
        why = pair.why
        signed = (why.preprocessed, why.aligned, why.residual[None])
        greys = [pair.crops, *(128 + _CONTRAST * np.asarray(images) for images in signed)]
        self.stages = [[array_image(image) for image in images] for images in greys]
        self.terms = {name: (why.terms[name], why.shares[name]) for name in _TERMS}
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        look, side = colours(), _TILE - _GAP
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for place, (title, images) in enumerate(zip(_STAGES, self.stages, strict=False)):
                write(painter, QRectF(place * _TILE, 0, side, _TERM_ROW), title, look.muted, font(0.85), CENTRE)
                top = _TERM_ROW + (2 - len(images)) * _TILE / 2
                for line, image in enumerate(images):
                    paint_face(painter, QRectF(place * _TILE, top + line * _TILE, side, side), image, 6)
            line_area = QRectF(0, _TERM_ROW + 2 * _TILE + 10, PANEL_WIDTH, _TERM_ROW)
            write(painter, line_area, "Each term's share", look.text, font(bold=True))
            for name, (value, share) in self.terms.items():
                line_area.translate(0, _TERM_ROW)
                bar = QRectF(88, line_area.center().y() - 3, 96, 6)
                write(painter, line_area, _TERMS[name], look.muted, font(0.9))
                fill(painter, bar, look.raised, 3)
                fill(painter, bar.adjusted(0, 0, (share - 1) * bar.width(), 0), look.accent, 3)
                write(painter, line_area.adjusted(0, 0, -42, 0), f"{value:.3f}", look.muted, font(0.9), RIGHT)
                write(painter, line_area, share_text(share), look.text, font(0.9), RIGHT)


class ProfileDetail(QWidget):
    """Click a region, or use the up and down keys, to see where it lies and its matrix."""

    def __init__(self) -> None:
        super().__init__()
        self.pair: ProfilePair | None = None
        self.region = 0
        self.setFixedSize(PANEL_WIDTH, _PICTURES_TOP + _MATRIX + 2 * _REGION_ROW)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Regions")
        keep_keys(self, Key.Key_Up, Key.Key_Down)

    def show_pair(self, pair: ProfilePair) -> None:
        self.pair = pair
        self.setAccessibleDescription(
            ", ".join(f"{name} {text}" for name, text in zip(_REGIONS, self._scores(), strict=True))
        )
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choose(int(event.position().y() // _REGION_ROW) - 1)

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
        if 0 <= region < len(_REGIONS):
            self.region = region
            self.update()

    def _scores(self) -> list[str]:
        assert self.pair
        why = self.pair.why
        return [
            f"dropped  {score:.2f}" if place == why.dropped else f"{score:.2f}"
            for place, score in enumerate(why.scores)
        ]

    def _paint_scores(self, painter: QPainter, pair: ProfilePair) -> None:
        look, why, line = colours(), pair.why, QRectF(0, 0, PANEL_WIDTH, _REGION_ROW)
        write(painter, line, "Each region's score", look.text, font(bold=True))
        for place, (name, text) in enumerate(zip(_REGIONS, self._scores(), strict=True)):
            line.translate(0, _REGION_ROW)
            if place == self.region:
                fill(painter, line, look.chosen, 5)
            is_dropped, words = place == why.dropped, line.adjusted(6, 0, -6, 0)
            bar = QRectF(66, line.center().y() - 3, 106 * why.scores[place] / (why.scores.max() or 1), 6)
            fill(painter, bar, look.faint if is_dropped else look.accent, 3)
            write(painter, words, name, look.muted, font(0.9))
            write(painter, words, text, look.muted if is_dropped else look.text, font(0.9), RIGHT)

    def _paint_region(self, painter: QPainter, pair: ProfilePair) -> None:
        look = colours()
        title = QRectF(0, _PICTURES_TOP - _REGION_ROW, PANEL_WIDTH, _REGION_ROW)
        write(painter, title, f"{_REGIONS[self.region]}: VᵀCV", look.text, font(bold=True))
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
