"""The reel's file: H.264 and AAC in MP4, which plays anywhere."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType

from castviewer.common.files import REEL_MARK
from castviewer.export.reel.conform import Canvas
from castviewer.video import sound

X264 = {"preset": "veryfast", "crf": "18"}
SOUND_BITS = 192_000  # a second
_VIDEO_LEVELS = 1


class Encoder:
    def __init__(self, container: OutputContainer, canvas: Canvas, rate: Fraction, has_sound: bool) -> None:
        self.rate = rate
        self.frames = 0  # written so far
        self._samples = 0
        self._container = container
        self._picture = container.add_stream("libx264", rate, dict(X264), width=canvas.width, height=canvas.height)
        codec = self._picture.codec_context
        codec.thread_type, codec.thread_count = "FRAME", 0  # PyAV's default, slices, is slower and compresses less
        codec.pix_fmt, codec.color_range, codec.sample_aspect_ratio = "yuv420p", _VIDEO_LEVELS, Fraction(1)
        codec.colorspace, codec.color_primaries, codec.color_trc = canvas.tags
        self._sound = None
        if has_sound:
            self._sound = container.add_stream("aac", sound.RATE, layout="stereo", bit_rate=SOUND_BITS)

    @property
    def samples_due(self) -> int:
        """How far the sound is behind the picture. Counting both from the reel's start, they cannot drift apart."""
        return round(self.frames * sound.RATE / self.rate) - self._samples if self._sound else 0

    def add_frame(self, frame: av.VideoFrame, is_cut: bool) -> None:
        frame.pts, frame.duration, frame.time_base = self.frames, 1, 1 / self.rate
        frame.pict_type = PictureType.I if is_cut else PictureType.NONE
        self._container.mux(self._picture.encode(frame))
        self.frames += 1

    def add_sound(self, samples: bytes) -> None:
        """In the form that `read_sound` gives."""
        if self._sound and samples:
            frame = av.AudioFrame.from_ndarray(np.frombuffer(samples, np.int16)[None], "s16", "stereo")
            frame.pts, frame.sample_rate, frame.time_base = self._samples, sound.RATE, Fraction(1, sound.RATE)
            self._container.mux(self._sound.encode(frame))
            self._samples += frame.samples

    def finish(self) -> None:
        self._container.mux(self._picture.encode(None))
        if self._sound:
            self._container.mux(self._sound.encode(None))


@contextmanager
def encoding(path: Path, canvas: Canvas, rate: Fraction, has_sound: bool) -> Iterator[Encoder]:
    # With its index first, a reel plays while it downloads.
    with av.open(f"file:{path}", "w", "mp4", container_options={"movflags": "+faststart"}) as container:
        encoder = Encoder(container, canvas, rate, has_sound)
        yield encoder
        encoder.finish()
    with path.open("ab") as file:
        file.write(REEL_MARK)
