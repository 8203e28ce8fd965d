"""Sound for a player."""

from collections.abc import Generator
from functools import partial

from PySide6.QtCore import QIODevice, QObject

from castviewer.common.log import log
from castviewer.gui.state.document import Document
from castviewer.video.film import Video
from castviewer.video.sound import CHANNELS, RATE, read_sound

try:
    from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

    _HAS_SOUND_LIBRARY = True
except ImportError as error:  # on Linux, without libpulse
    log.warning(error)
    _HAS_SOUND_LIBRARY = False

_DEVICE_BUFFER_MICROSECONDS = 250_000
_READ_AHEAD = 96_000  # bytes: half a second

Blocks = Generator[bytes, None, None]


class Speaker(QObject):
    """Silent, with no `position`, where there is no sound or nothing to play it on."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.is_muted = False
        self._worker = document.worker("sound", self)
        self._sink: QAudioSink | None = None
        self._device: QIODevice | None = None
        self._blocks: Blocks | None = None
        self._waiting = bytearray()
        self._start = 0.0
        self._is_reading = False

    @property
    def position(self) -> float | None:
        """The time in the film that is being heard."""
        sink = self._sink
        if sink is None or sink.bytesFree() >= sink.bufferSize() or not sink.processedUSecs():
            return None
        return self._start + sink.processedUSecs() / 1e6

    @property
    def is_ready(self) -> bool:
        """Whether playing can begin."""
        return not self._is_reading or bool(self._waiting)

    def cue(self, video: Video, time: float) -> None:
        """Get ready to play from `time`. The first `feed` starts the sound."""
        self.stop()
        if video.has_sound and (sink := self._open_sink()):
            self._sink, self._start, self._blocks = sink, time, read_sound(video, time)
            self.set_muted(self.is_muted)
            self._read()

    def feed(self) -> None:
        if self._sink is None:
            return
        self._device = self._device or self._sink.start()
        if self._device is None or not self._device.isOpen():
            self.stop()
            return
        sample = self._sink.format().bytesPerFrame()
        if count := min(self._sink.bytesFree(), len(self._waiting)) // sample * sample:
            del self._waiting[: max(self._device.write(bytes(self._waiting[:count])), 0)]
        if len(self._waiting) < _READ_AHEAD:
            self._read()

    def stop(self) -> None:
        if self._sink:
            self._sink.reset()
            self._sink.deleteLater()
        if self._blocks:
            self._worker.submit(self._blocks.close)
        self._sink = self._device = self._blocks = None
        self._is_reading = False
        self._waiting.clear()

    def set_muted(self, muted: bool) -> None:
        self.is_muted = muted
        if self._sink:
            self._sink.setVolume(0.0 if muted else 1.0)

    def _open_sink(self) -> "QAudioSink | None":
        if not _HAS_SOUND_LIBRARY:
            return None
        output = QMediaDevices.defaultAudioOutput()
        if output.isNull():
            return None
        samples = QAudioFormat()
        samples.setSampleRate(RATE)
        samples.setChannelCount(CHANNELS)
        samples.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        sink = QAudioSink(output, samples, self)
        sink.setBufferSize(samples.bytesForDuration(_DEVICE_BUFFER_MICROSECONDS))
        return sink

    def _read(self) -> None:
        if self._blocks and not self._is_reading:
            self._is_reading = True
            self._worker.submit(partial(_next_stretch, self._blocks), partial(self._receive, self._blocks))

    def _receive(self, blocks: Blocks, samples: bytearray) -> None:
        if blocks is self._blocks:
            self._is_reading = False
            self._waiting += samples
            if not samples:
                self._blocks = None


def _next_stretch(blocks: Blocks) -> bytearray:
    samples = bytearray()
    try:
        while len(samples) < _READ_AHEAD and (block := next(blocks, None)):
            samples += block
    except Exception:  # the pictures play on
        log.exception("The sound cannot be read")
    return samples
