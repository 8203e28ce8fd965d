"""How the affine invariant distance, or one of its baselines, sees a pair."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.gui.distances.pair_card import PANEL_WIDTH
from castviewer.gui.look.arrays import array_image
from castviewer.gui.look.painting import CENTRE, RIGHT, SMOOTH, fill, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.look.wording import share_text
from castviewer.gui.state.document import Document
from castviewer.people.aidm.adapters import AffinePair

_STAGES = ("Raw", "Filtered", "Aligned", "Residual")
_TERMS = {"image": "Image", "deformation": "Deformation", "speed": "Speed", "shot": "Shot"}
_GAP = 5
_TILE = (PANEL_WIDTH + _GAP) / len(_STAGES)
_ROW = 21
_CONTRAST = 55  # grey levels to a standard deviation


class Detail(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.stages: list[list[QImage]] = []
        self.terms: dict[str, tuple[float, float]] = {}  # each one's value and share
        self.setFixedSize(PANEL_WIDTH, round(2 * _TILE + (len(_TERMS) + 2) * _ROW + 12))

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
                write(painter, QRectF(place * _TILE, 0, side, _ROW), title, look.muted, font(0.85), CENTRE)
                top = _ROW + (2 - len(images)) * _TILE / 2
                for line, image in enumerate(images):
                    paint_face(painter, QRectF(place * _TILE, top + line * _TILE, side, side), image, 6)
            line_area = QRectF(0, _ROW + 2 * _TILE + 10, PANEL_WIDTH, _ROW)
            write(painter, line_area, "Each term's share", look.text, font(bold=True))
            for name, (value, share) in self.terms.items():
                line_area.translate(0, _ROW)
                bar = QRectF(88, line_area.center().y() - 3, 96, 6)
                write(painter, line_area, _TERMS[name], look.muted, font(0.9))
                fill(painter, bar, look.raised, 3)
                fill(painter, bar.adjusted(0, 0, (share - 1) * bar.width(), 0), look.accent, 3)
                write(painter, line_area.adjusted(0, 0, -42, 0), f"{value:.3f}", look.muted, font(0.9), RIGHT)
                write(painter, line_area, share_text(share), look.text, font(0.9), RIGHT)
