"""Pictures for a player, decoded on a thread of its own."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from threading import Condition
from typing import NamedTuple

from PySide6.QtGui import QImage

from castviewer.gui.state.worker import Worker
from castviewer.video.film import Video
from castviewer.video.picture import Picture
from castviewer.video.reader import Reader

_AHEAD_BYTES = 96 << 20
_MOST_AHEAD = 32


class Frame(NamedTuple):
    film: int
    number: int
    time: float
    image: QImage


class Request(NamedTuple):
    film: int
    video: Video
    frame: int
    size: tuple[int, int]  # the room for it, in device pixels
    step: int  # 0 for that frame alone; else frames to go on by, backwards if negative


class KeptReader:
    """The reader of the film last asked for, as opening one for every picture would be slow. For one thread."""

    def __init__(self, open_reader: Callable[[Video], Reader]) -> None:
        self._open_reader = open_reader
        self._reader: Reader | None = None

    def of(self, video: Video) -> Reader:
        if self._reader is None or self._reader.video is not video:
            self.close()
            self._reader = self._open_reader(video)
        return self._reader

    def close(self) -> None:
        if self._reader:
            self._reader.close()
            self._reader = None


class Decoder:
    """A still goes to `show`. The frames of a run wait for `take`. A new request replaces the last."""

    def __init__(self, worker: Worker, show: Callable[[Frame], None], failed: Callable[[BaseException], None]) -> None:
        self._worker = worker
        self._show = show
        self._failed = failed
        self._changed = Condition()
        self._request: Request | None = None
        self._finished: Request | None = None
        self._ready: deque[Frame] = deque()
        self._due = 0
        self._reader = KeptReader(partial(Reader, threads=0))

    @property
    def has_frames(self) -> bool:
        return bool(self._ready)

    @property
    def is_spent(self) -> bool:
        return self._finished is self._request and not self._ready

    def request(self, request: Request | None) -> None:
        """With None, stop and let go of the file."""
        with self._changed:
            self._request = request
            self._due = request.frame if request else 0
            self._ready.clear()
            self._changed.notify()
        self._worker.submit(partial(self._serve, request) if request else self._reader.close, failed=self._failed)

    def take(self, due: int) -> Frame | None:
        """The run's latest frame that is due by frame `due`, if there is a new one."""
        frame = None
        with self._changed:
            self._due = due
            while self._request and self._ready and (due - self._ready[0].number) * self._request.step >= 0:
                frame = self._ready.popleft()
            if frame:
                self._changed.notify()
        return frame

    def _serve(self, request: Request) -> None:
        if request is not self._request:
            return
        reader = self._reader.of(request.video)
        if not request.step:
            self._worker.post(partial(self._show, _frame(request, reader.picture(request.frame))))
            return
        room = max(min(_AHEAD_BYTES // (4 * request.size[0] * request.size[1]), _MOST_AHEAD), 3)
        run = self._forwards(request, reader) if request.step > 0 else self._backwards(request, reader, room)
        for frame in run:
            with self._changed:
                self._changed.wait_for(lambda: request is not self._request or len(self._ready) < room)
                if request is not self._request:
                    return
                self._ready.append(frame)
        self._finished = request

    def _forwards(self, request: Request, reader: Reader) -> Iterator[Frame]:
        number, last = request.frame, request.video.frame_count - 1
        while True:
            picture = reader.picture(number)
            yield _frame(request, picture)
            if number == last or picture.number < number:
                return
            number = min(max(picture.number + request.step, self._due), last)

    def _backwards(self, request: Request, reader: Reader, room: int) -> Iterator[Frame]:
        """Codecs only go forwards, so decode a stretch and hand it over in reverse."""
        top = request.frame
        while top >= 0 and request is self._request:
            bottom = max(top + request.step * room, request.video.keyframe_before(top).frame - 1, -1)
            numbers = range(top, min(bottom, top - 1), request.step)
            yield from reversed([_frame(request, reader.picture(number)) for number in reversed(numbers)])
            top = min(numbers[-1] + request.step, self._due)


def picture_image(picture: Picture, room: tuple[int, int]) -> QImage:
    """As large as fits in so many pixels."""
    video = picture.video
    scale = min(room[0] / video.width, room[1] / video.height)
    size = max(round(video.width * scale), 2), max(round(video.height * scale), 2)
    pixels = picture.display(*size)
    return QImage(pixels.data, *size, pixels.strides[0], QImage.Format.Format_RGB32).copy()


def _frame(request: Request, picture: Picture) -> Frame:
    return Frame(request.film, picture.number, picture.time, picture_image(picture, request.size))
