"""One shot from cut to cut, with the part that is kept. Drag an end to trim it, or anywhere else to scrub."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from castviewer.api import Excerpt, Shot, Span
from castviewer.gui.look.painting import SMOOTH, fill
from castviewer.gui.look.theme import colours
from castviewer.gui.player.playback import Playback

_GRIP = 9
_SLACK_SECONDS = 1e-3


class TrimBar(QWidget):
    trimmed = Signal(object, object)  # the excerpt as it was, and as it should be

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self._playback = playback
        self._shown: Excerpt | None = None
        self._kept: Excerpt | None = None  # differs from it during a drag
        self._whole: Span = 0.0, 1.0
        self._held = ""  # "start" or "end", while one is dragged
        self.setAccessibleName("Trim the shot")
        self.setToolTip("Drag an end to trim the shot, or press I and O at the first and last frame to keep.")
        self.setMouseTracking(True)
        self.setFixedHeight(30)
        playback.playhead.moved.connect(self.update)

    def show_shot(self, shot: Shot | None) -> None:
        if (excerpt := shot.excerpt if shot else None) != self._shown:
            self._shown = self._kept = excerpt
        if shot:
            film = shot.film
            first, last = (film.shot_around(time) for time in (shot.start, shot.end - _SLACK_SECONDS))
            self._whole = first[0], max(last[1], shot.end)
        self.update()

    def trim_to_playhead(self, side: str) -> None:
        self._move(side, self._playback.playhead.time)
        self._finish()

    def x_of(self, time: float) -> float:
        start, end = self._whole
        return _GRIP + min(max((time - start) / (end - start), 0), 1) * (self.width() - 2 * _GRIP)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._kept is None:
            return
        look, left, right = colours(), self.x_of(self._kept.start), self.x_of(self._kept.end)
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            fill(painter, QRectF(0, 7, self.width(), 16), look.raised, 4)
            fill(painter, QRectF(left - _GRIP, 4, right - left + 2 * _GRIP, 22), look.accent, 5)
            painter.fillRect(QRectF(left, 6, right - left, 18), QColor(look.chosen))
            for middle in (left - _GRIP / 2, right + _GRIP / 2):
                fill(painter, QRectF(middle - 1, 10, 2, 10), look.on_accent, 1)
            fill(painter, QRectF(self.x_of(self._playback.playhead.time) - 1, 0, 2, 30), look.text, 1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._playback.pause()
        self._held = self._side_at(event.position().x())
        if not self._held:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, (start, end) = event.position().x(), self._whole
        time = start + min(max((x - _GRIP) / (self.width() - 2 * _GRIP), 0), 1) * (end - start - _SLACK_SECONDS)
        if not event.buttons():
            self.setCursor(Qt.CursorShape.SizeHorCursor if self._side_at(x) else Qt.CursorShape.PointingHandCursor)
        elif self._kept:
            self._playback.playhead.seek(self._move(self._held, time) if self._held else time, self._kept.film)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._finish()

    def _side_at(self, x: float) -> str:
        if self._kept is None:
            return ""
        if -_GRIP - 2 <= x - self.x_of(self._kept.start) <= 2:
            return "start"
        return "end" if -2 <= x - self.x_of(self._kept.end) <= _GRIP + 2 else ""

    def _move(self, side: str, time: float) -> float:
        """Make the frame at `time` the first or last, as far as the cuts and the other end allow. Gives its time."""
        video, kept = self._playback.video, self._kept
        if not (video and kept):
            return time
        lowest, highest = (self._whole[0], kept.end) if side == "start" else (kept.start, self._whole[1])
        frame = video.frame_at(min(max(time, lowest), highest - _SLACK_SECONDS))
        if side == "start":
            self._kept = kept._replace(start=video.time_of(frame))
        else:
            self._kept = kept._replace(end=video.time_of(frame + 1))
        return video.time_of(frame)

    def _finish(self) -> None:
        self._held = ""
        if self._kept != self._shown:
            self.trimmed.emit(self._shown, self._kept)
