"""The bar under a player: how far the film is played and scanned. Drag it to go elsewhere."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.gui.look.painting import SMOOTH, fill
from castviewer.gui.look.theme import colours
from castviewer.gui.player.playback import Playback
from castviewer.gui.state.document import Document

_KNOB = 6


class Scrubber(QWidget):
    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self._document = document
        self._playback = playback
        self._resume_speed = 0
        self.setAccessibleName("Position in the film")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedHeight(16)
        playback.playhead.moved.connect(self.update)
        document.cast_changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        playhead, look = self._playback.playhead, colours()
        if (film := self._document.cast.films.get(playhead.film)) is None:
            return
        length, middle = self.width() - 2 * _KNOB, self.height() / 2
        played = min(playhead.time / film.duration, 1.0)
        scanned = 0.0 if film.is_scanned else film.scanned / film.duration
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for share, colour in ((1.0, look.line), (scanned, look.faint), (played, look.accent)):
                fill(painter, QRectF(_KNOB, middle - 2, length * share, 4), colour, 2)
            fill(painter, QRectF(length * played, middle - _KNOB, 2 * _KNOB, 2 * _KNOB), look.accent, _KNOB)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._resume_speed = self._playback.speed
        self._playback.pause()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        playhead = self._playback.playhead
        if film := self._document.cast.films.get(playhead.film):
            playhead.seek(min((event.position().x() - _KNOB) / (self.width() - 2 * _KNOB), 1.0) * film.duration)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._resume_speed:
            self._playback.play(self._resume_speed)
