"""A film's sound from any moment, in step with its pictures."""

from collections.abc import Generator, Iterator
from itertools import chain

import av
from av.audio.stream import AudioStream
from av.container import InputContainer

from castviewer.video.container import open_container
from castviewer.video.film import Video

RATE = 48_000
CHANNELS = 2
SAMPLE_BYTES = 2 * CHANNELS  # signed 16-bit, interleaved
_RUN_UP_SECONDS = 0.5  # codecs need a few packets to settle, and seeks land roughly
_SLACK = RATE // 50  # samples by which a stamp may be off before it is believed
_LONGEST_GAP = 10 * RATE  # more than this in mid-sound is a break in the file's clock, not a silence


def read_sound(video: Video, start: float) -> Generator[bytes, None, None]:
    """Blocks of samples from `start`, in seconds from the first picture. Gaps and damage are silent."""
    with open_container(video.path) as container:
        stream = container.streams.best("audio")
        if not isinstance(stream, AudioStream) or stream.codec_context is None:
            return
        origin = video.index.origin + start
        if start > _RUN_UP_SECONDS:
            try:
                container.seek(round((origin - _RUN_UP_SECONDS) * av.time_base))
            except av.FFmpegError:
                return
        given = 0
        for time, samples in _blocks(container, stream):
            gap = 0 if time is None else round((time - origin) * RATE) - given
            if given and not _SLACK < abs(gap) < _LONGEST_GAP:
                gap = 0
            for second in range(0, gap, RATE):
                yield bytes(min(gap - second, RATE) * SAMPLE_BYTES)
            samples = samples[max(-gap, 0) * SAMPLE_BYTES :]
            given += max(gap, 0) + len(samples) // SAMPLE_BYTES
            if samples:
                yield samples


def _blocks(container: InputContainer, stream: AudioStream) -> Iterator[tuple[float | None, bytes]]:
    """Each decoded frame's time on the file's clock, and its samples in our format."""
    source, resampler = None, av.AudioResampler("s16", "stereo", RATE)
    for frame in chain.from_iterable(_decoded(container, stream)):
        if source != (kind := (frame.format.name, frame.layout.name, frame.sample_rate)):
            source, resampler = kind, av.AudioResampler("s16", "stereo", RATE)
        time, frame.pts = frame.time, None
        yield time, b"".join(each.to_ndarray().tobytes() for each in resampler.resample(frame))


def _decoded(container: InputContainer, stream: AudioStream) -> Iterator[list[av.AudioFrame]]:
    try:
        for packet in container.demux(stream):
            try:
                yield stream.decode(packet)
            except av.FFmpegError:
                continue
    except av.FFmpegError:
        return
