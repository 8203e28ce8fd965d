"""Playing some stretches of the films, and nothing between them."""

from collections import deque

from PySide6.QtCore import QObject

from castviewer.gui.player.playback import Playback
from castviewer.project.records import Span

_ROUNDING_SECONDS = 1e-3


class Reel(QObject):
    """It can be paused. It ends with its last stretch, or when the user seeks."""

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self._playback = playback
        self._left: deque[tuple[int, Span]] = deque()
        self._is_seeking = False
        playback.playhead.sought.connect(self._on_seek)
        playback.playhead.moved.connect(self._keep_inside)

    def play(self, spans: dict[int, list[Span]]) -> None:
        self._left = deque((film, span) for film in sorted(spans) for span in spans[film])
        if self._left:
            self._start_next()
            self._playback.play()

    def _start_next(self) -> None:
        film, (start, _) = self._left[0]
        self._is_seeking = True
        self._playback.playhead.seek(start, film)
        self._is_seeking = False

    def _on_seek(self) -> None:
        if not self._is_seeking:
            self._left.clear()

    def _keep_inside(self) -> None:
        playback = self._playback
        if self._is_seeking or not (self._left and playback.video and playback.speed > 0):
            return
        next_frame = playback.video.time_of(playback.video.frame_at(playback.playhead.time) + 1)
        if next_frame > self._left[0][1][1] - _ROUNDING_SECONDS:
            self._left.popleft()
            self._start_next() if self._left else playback.pause()
