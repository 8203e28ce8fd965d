"""What the deformation prior does to this film's pairs of faces."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.api.research import PriorEffect
from castviewer.common.wording import counted
from castviewer.gui.look.painting import CENTRE, SMOOTH, paint_face, write
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.thumbnails import array_image
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import Label

_COLUMNS = ("As detected", "No prior", "Default prior", "Your prior")
_FACE, _GAP, _HEAD = 81, 4, 46
_COLUMN = 2 * _FACE + _GAP + 18
_ROW = _FACE + 2 * _GAP
_LIMIT = "That is all that the prior does. On the films measured it hardly changes the cast; Scores tells for this one."


class EffectDialog(Dialog):
    def __init__(self, parent: QWidget, effect: PriorEffect) -> None:
        advice = (
            "Without a prior, the alignment of two faces can run off to an extreme warp. These are the worst of"
            f" {counted(effect.pairs, 'pair')} of tracks, each pair of one person."
        )
        super().__init__(parent, "What the Prior Does", advice, "Done")
        self.cancel.hide()
        self.pairs = AlignedPairs(effect)
        self.show_parts(self.pairs, Label(_LIMIT, "caption", wrap=True), focus=self.yes, width=self.pairs.width() + 48)


class AlignedPairs(QWidget):
    def __init__(self, effect: PriorEffect) -> None:
        super().__init__()
        self.counts = ["", *(counted(count, "diverges", "diverge") for count in effect.diverged)]
        self._images = [
            [array_image(face) for face in np.concatenate(pairs)] for pairs in (effect.raw, *effect.aligned)
        ]
        self.setAccessibleName(", ".join(map(" ".join, zip(_COLUMNS, self.counts, strict=False))))
        self.setFixedSize(len(self._images) * _COLUMN - 18, _HEAD + len(effect.raw) * _ROW)

    def paintEvent(self, event: QPaintEvent) -> None:
        look = colours()
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for column, (title, count, images) in enumerate(zip(_COLUMNS, self.counts, self._images, strict=False)):
                heading = QRectF(column * _COLUMN, 0, 2 * _FACE + _GAP, 20)
                write(painter, heading, title, look.text, font(bold=True), CENTRE)
                write(painter, heading.translated(0, 20), count, look.muted, font(0.9), CENTRE)
                for place, image in enumerate(images):
                    line, side = divmod(place, 2)
                    area = QRectF(heading.left() + side * (_FACE + _GAP), _HEAD + line * _ROW, _FACE, _FACE)
                    paint_face(painter, area, image, 6)
