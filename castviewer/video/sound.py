"""A film's sound from any moment, in step with its pictures."""

from collections.abc import Generator, Iterator
from itertools import chain

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer

from castviewer.video.container import has_breaks, open_container, read_packets
from castviewer.video.film import Video

RATE = 48_000
CHANNELS = 2
SAMPLE_BYTES = 2 * CHANNELS  # signed 16-bit, interleaved
_RUN_UP_SECONDS = 0.5  # codecs need a few packets to settle, and seeks land roughly
_BROADCAST_RUN_UP_SECONDS = 1.5  # sound is stored up to a second from its pictures
_SLACK = RATE // 50  # samples by which a stamp may be off before it is believed
_LONGEST_OVERLAP = 10 * RATE


def read_sound(video: Video, start: float) -> Generator[bytes, None, None]:
    """Blocks of samples from `start`, in seconds from the first picture. Gaps and damage are silent."""
    with open_container(video.path, video.framing.is_joined) as container:
        stream = container.streams.best("audio")
        if not isinstance(stream, AudioStream) or stream.codec_context is None:
            return
        time = 0.0
        if start > _RUN_UP_SECONDS:
            try:
                time = _seek(container, video, start)
            except av.FFmpegError:
                return
        given = 0
        for clock, samples in _blocks(container, stream):
            gap = 0
            if clock is not None:
                # Of the clock's runs between jumps, this block belongs to the one that lets the sound go on.
                times = clock - np.array(video.index.origins)
                time = float(times[np.abs(times - time).argmin()])
                gap = round((time - start) * RATE) - given
            # A stamp far back, or past the film's end, is a break in the file's clock.
            if given and not (abs(gap) > _SLACK and gap > -_LONGEST_OVERLAP and time < video.duration):
                gap = 0
            for second in range(0, gap, RATE):
                yield bytes(min(gap - second, RATE) * SAMPLE_BYTES)
            samples = samples[max(-gap, 0) * SAMPLE_BYTES :]
            given += max(gap, 0) + len(samples) // SAMPLE_BYTES
            if samples:
                yield samples


def _seek(container: InputContainer, video: Video, start: float) -> float:
    """Go to a little before `start`, and give roughly where that is."""
    if not has_breaks(container):
        container.seek(round((video.index.origins[0] + start - _RUN_UP_SECONDS) * av.time_base))
        return start
    keyframe = video.keyframe_before(video.frame_at(start - _BROADCAST_RUN_UP_SECONDS))
    container.seek(keyframe.position if keyframe.frame else 0, unsupported_byte_offset=True)
    return video.time_of(keyframe.frame)


def _blocks(container: InputContainer, stream: AudioStream) -> Iterator[tuple[float | None, bytes]]:
    """Each decoded frame's time on the file's clock, and its samples in our format."""
    source, resampler = None, av.AudioResampler("s16", "stereo", RATE)
    for frame in chain.from_iterable(_decoded(container, stream)):
        if source != (kind := (frame.format.name, frame.layout.name, frame.sample_rate)):
            source, resampler = kind, av.AudioResampler("s16", "stereo", RATE)
        time, frame.pts = frame.time, None
        yield time, b"".join(each.to_ndarray().tobytes() for each in resampler.resample(frame))


def _decoded(container: InputContainer, stream: AudioStream) -> Iterator[list[av.AudioFrame]]:
    for packet in chain(read_packets(container, stream), [None]):
        try:
            yield stream.decode(packet)
        except av.FFmpegError:
            continue
