"""The source timecode of the frame on show. Type another to go there."""

import re

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit

from castviewer.api import Clock, Film
from castviewer.errors import CastviewerError
from castviewer.gui.look.theme import font
from castviewer.gui.player.playback import Playback
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.keys import Key, keep_keys

_INTO_THE_FRAME = 0.2  # a file's times are rounded, so a frame may start just after its nominal time


class TimecodeField(QLineEdit):
    left = Signal()  # the typing is over

    def __init__(self, document: Document, playback: Playback) -> None:
        super().__init__()
        self._document = document
        self._playback = playback
        self.setAccessibleName("Timecode")
        self.setToolTip("Source timecode. Type one to go there, or a time such as 1:30, or frames such as +12.")
        self.setProperty("role", "bare")
        self.setFont(font(0.95))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("00:00:00:000") + 10)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        keep_keys(self, Key.Key_Escape, Key.Key_Return, Key.Key_Enter)
        self.returnPressed.connect(self._go)
        playback.playhead.moved.connect(self._follow)
        playback.state_changed.connect(self._follow)
        self._follow()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.selectAll()
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # after the click, which would drop the selection

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._follow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Key.Key_Escape:
            self.left.emit()
        else:
            super().keyPressEvent(event)

    def _frame(self, film: Film) -> int:
        video, time = self._playback.video, self._playback.playhead.time
        return Clock.of(film.clip).frame(video.time_of(video.frame_at(time)) if video else time)

    def _follow(self) -> None:
        if (film := self._document.cast.films.get(self._playback.playhead.film)) and not self.hasFocus():
            self.setText(Clock.of(film.clip).timecode(self._frame(film)))

    def _go(self) -> None:
        notices, video = self._document.notices, self._playback.video
        if video and (film := self._document.cast.films.get(self._playback.playhead.film)):
            try:
                frame = typed_frame(self.text(), film, self._frame(film))
            except CastviewerError as error:
                notices.tell(str(error), topic="timecode")
                self.selectAll()
                return
            notices.withdrawn.emit("timecode")
            self._playback.playhead.seek(
                video.time_of(video.frame_at(float((frame + _INTO_THE_FRAME) / film.clip.rate)))
            )
        self.left.emit()


def typed_frame(text: str, film: Film, now: int) -> int:
    """As in editing programs, bare digits replace the end of the timecode `now`, and a sign steps by frames."""
    clock, text = Clock.of(film.clip), "".join(text.split())
    last, frame = clock.frame(film.duration) - 1, -1
    fields = re.split("[:;.]", text)
    if re.fullmatch(r"[+-][0-9]{1,8}", text):
        return min(max(now + int(text), 0), last)
    if re.fullmatch(r"[0-9]{1,4}(:[0-5][0-9]){1,2}", text):
        frame = clock.frame(sum(int(field) * 60**place for place, field in enumerate(reversed(fields))))
    elif re.fullmatch("[0-9]{1,8}", text):
        digits = "".join(field[-2:] for field in re.split("[:;]", clock.timecode(now)))[: 8 - len(text)] + text
        fields = [digits[at : at + 2] for at in range(0, 8, 2)]
    separator = ";" if clock.is_drop_frame else ":"
    typed = Clock.starting_at(":".join(fields[:-1]) + separator + fields[-1], clock.rate)
    if typed and (noon := Clock.starting_at(f"12:00:00{separator}00", clock.rate)):
        frame = (typed.start - clock.start) % (2 * noon.start)  # a recording may run past midnight
    if not 0 <= frame <= last:
        raise CastviewerError(f"Type a timecode from {clock.timecode(0)} to {clock.timecode(last)}.")
    return frame
