"""Which frame a player shows, and when."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial
from time import monotonic

from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal

from castviewer.api import Excerpt
from castviewer.errors import CastviewerError
from castviewer.gui.player.decoder import Decoder, Frame, Request
from castviewer.gui.player.speaker import Speaker
from castviewer.gui.state.document import Document
from castviewer.gui.state.selection import Playhead
from castviewer.video.film import Video

_TICK_MILLISECONDS = 5
_FASTEST = 8
_ROUNDING_SECONDS = 1e-4
_LAST_MOMENT_SECONDS = 1e-3  # so long before an end, the last frame shows
_DRIFT_SECONDS = 0.03  # the sound's clock moves in steps, so smaller differences mean nothing
_DRIFT_CORRECTION = 0.05  # per tick


class Playback(QObject):
    """Follows a playhead, and moves it while playing.

    frame    the picture to show, or None
    speed    0 when paused, negative backwards
    problem  why there is no picture
    """

    frame_changed = Signal()
    state_changed = Signal()
    reached = Signal(object)  # the next excerpt, as playing goes on to it

    def __init__(self, document: Document, playhead: Playhead, parent: QObject) -> None:
        super().__init__(parent)
        self.playhead = playhead
        self.video: Video | None = None
        self.frame: Frame | None = None
        self.speed = 0
        self.problem = ""
        self.dropped_frames = 0
        self.speaker = Speaker(document, self)
        self._document = document
        decoder: Decoder
        self.destroyed.connect(lambda: decoder.request(None))  # first, while its worker is still open
        self._worker = document.worker("pictures", self)
        self._decoder = decoder = Decoder(self._worker, self._show_still, self._fail)
        self._source: object = None
        self._retry: Future[None] | None = None
        self._room = QSize(640, 360)
        self._excerpts: deque[Excerpt] = deque()  # playing keeps to these, and is in the first
        self._is_looping = False
        self._origin = 0.0  # where this run started
        self._started: float | None = None  # and when; None until its first frame is ready
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        playhead.sought.connect(self._on_seek)
        document.cast_changed.connect(self._load)
        document.closing.connect(self._unload)
        self._load()

    def play(self, speed: int = 1) -> None:
        video = self.video
        if video and speed > 0 and len(self._excerpts) < 2:
            start, end = self._excerpts[0][1:] if self._excerpts else (0.0, video.duration)
            if video.frame_at(self.playhead.time) >= video.frame_at(end - _LAST_MOMENT_SECONDS):
                self.playhead.follow(start)
        self.speed = 0 if self.problem else speed
        self._restart()
        self.state_changed.emit()

    def pause(self) -> None:
        if self.speed:
            self.play(0)

    def toggle(self) -> None:
        self.play(0 if self.speed else 1)

    def shuttle(self, direction: int) -> None:
        """As J and L do: play that way, and faster each time."""
        self.play(direction * min(abs(self.speed) * 2, _FASTEST) if self.speed * direction > 0 else direction)

    def step(self, frames: int) -> None:
        if video := self.video:
            self.pause()
            number = min(max(video.frame_at(self.playhead.time) + frames, 0), video.frame_count - 1)
            self.playhead.seek(video.time_of(number))

    def loop(self, film: int, start: float, end: float) -> None:
        """Play a stretch over and over, until the next seek."""
        self.playhead.seek(start, film)
        self._excerpts, self._is_looping = deque([Excerpt(film, start, end)]), True
        self.play()

    def keep_to(self, excerpts: Iterable[Excerpt]) -> None:
        """Playing forwards jumps from the end of each to the start of the next, and stops after the last."""
        self._excerpts, self._is_looping = deque(excerpts), False

    def fit(self, room: QSize) -> None:
        """Decode for this many device pixels."""
        if room != self._room:
            self._room = room
            self._restart()

    def _on_seek(self) -> None:
        if self._is_looping:
            self.keep_to(())
        self._load()
        self._restart()
        if self.problem and (self._retry is None or self._retry.done()):  # its drive may be back
            video = partial(self._document.session.video, self.playhead.film)
            self._retry = self._worker.submit(video, partial(self._loaded, self._source), lambda _: None)

    def _load(self) -> None:
        film = self._document.cast.films.get(self.playhead.film)
        source = film and (film.id, film.path)
        if source != self._source:
            self._unload()
            self._source, self.frame, self.problem = source, None, ""
            self.frame_changed.emit()
            if film:
                session = self._document.session
                self._worker.submit(
                    partial(session.video, film.id),
                    partial(self._loaded, source),
                    lambda error: self._fail(error) if source == self._source else None,
                )

    def _loaded(self, source: object, video: Video) -> None:
        if source == self._source:
            self.video, self.problem = video, ""
            self._restart()
            self.state_changed.emit()

    def _unload(self) -> None:
        self.video = None
        self._timer.stop()
        self.speaker.stop()
        self._decoder.request(None)

    def _fail(self, error: BaseException) -> None:
        if not isinstance(error, CastviewerError):
            self._document.notices.report(error)
        self._unload()
        self.frame, self.speed = None, 0
        self.problem = str(error) if isinstance(error, CastviewerError) else "Its pictures cannot be read."
        self.frame_changed.emit()
        self.state_changed.emit()

    def _restart(self) -> None:
        self._timer.stop()
        self.speaker.stop()
        if (video := self.video) is None:
            return
        number = video.frame_at(self.playhead.time)
        room = max(self._room.width(), 1), max(self._room.height(), 1)
        self._decoder.request(Request(self.playhead.film, video, number, room, self.speed))
        if self.speed:
            self._origin, self._started = video.time_of(number), None
            if self.speed == 1:
                self.speaker.cue(video, self._origin)
            self._timer.start()

    def _show_still(self, frame: Frame) -> None:
        if frame.film == self.playhead.film and not self.speed:
            self.frame = frame
            self.frame_changed.emit()

    def _tick(self) -> None:
        assert self.video
        is_first = self._started is None
        if is_first and not (self._decoder.has_frames and self.speaker.is_ready):
            return
        self.speaker.feed()
        due = self.video.frame_at(self._clock())
        end = self._excerpts[0].end if self._excerpts and self.speed > 0 else None
        if end is not None and (self.video.time_of(due) > end - _ROUNDING_SECONDS or self._decoder.is_spent):
            self._leave_excerpt()
        elif frame := self._decoder.take(due):
            if self.frame and self.speed == 1 and not is_first:
                self.dropped_frames += max(frame.number - self.frame.number - 1, 0)
            self.frame = frame
            self.frame_changed.emit()
            self.playhead.follow(frame.time)
        elif self._decoder.is_spent:
            self.pause()

    def _leave_excerpt(self) -> None:
        assert self.video
        film, start, end = self._excerpts[0]
        if self._is_looping:
            self.playhead.follow(start)
            self._restart()
        elif len(self._excerpts) == 1:
            self.playhead.follow(self.video.time_of(self.video.frame_at(end - _LAST_MOMENT_SECONDS)))
            self.pause()
        else:
            self._excerpts.popleft()
            following = self._excerpts[0]
            if following[:2] != (film, end) or self._decoder.is_spent:  # neighbours play on without a break
                self.playhead.seek(following.start, following.film)
            self.reached.emit(following)

    def _clock(self) -> float:
        """The time in the film: by the system's clock, drawn towards the sound's."""
        now = monotonic()
        self._started = self._started or now
        time = self._origin + (now - self._started) * self.speed
        heard = self.speaker.position
        if heard is not None and abs(heard - time) > _DRIFT_SECONDS:
            self._started -= (heard - time) * _DRIFT_CORRECTION
        return time
