"""Every frame's time and every keyframe's place, read from the packets: headers lie."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags
from av.video.stream import VideoStream

_JUMP_SECONDS = 10.0  # FFmpeg's own limit between a pause and a break in a broadcast's clock
_SHORTFALL_SECONDS = 1.0


class Keyframe(NamedTuple):
    """A place where decoding can start."""

    packet: int  # its number in file order
    frame: int  # the first frame that decoding from here gives
    stamp: int  # its decoding timestamp
    position: int
    size: int


@dataclass(frozen=True)
class Index:
    times: np.ndarray  # seconds from the first frame, in the order shown
    duration: float
    origin: float  # the first frame's time on the file's own clock
    frames: np.ndarray  # each packet's frame number, or -1 if it is never shown
    keyframes: list[Keyframe]
    stamped_in_file_order: bool  # as in AVI with B-frames: frames must be counted as they come out
    promised_duration: float  # longer than `duration` if the file was cut short


def video_packets(container: InputContainer, stream: VideoStream) -> Iterator[av.Packet]:
    """The stream's packets, as far as they can be read."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except av.error.InvalidDataError:
        return


def has_breaks(container: InputContainer) -> bool:
    """Whether the format's clock may jump, as in MPEG transport and program streams."""
    return Flags.ts_discont in Flags(container.format.flags)


def read_index(container: InputContainer, stream: VideoStream) -> Index | None:
    """Read the whole file without decoding it. None if it holds no frame to show."""
    rows = [
        (
            packet.pts,
            packet.dts,
            packet.duration,
            packet.is_keyframe,
            packet.is_discard,
            packet.pos,
            packet.size,
        )
        for packet in video_packets(container, stream)
    ]
    if not rows or not stream.time_base:
        return None
    pts, dts, lengths, is_key, discarded, positions, sizes = map(np.asarray, np.array(rows, dtype=float).T)
    tick = float(stream.time_base)
    step = 1 / float(stream.guessed_rate or stream.average_rate or 25) / tick
    dts = _filled(np.where(np.isnan(dts), pts, dts), step)
    pts = np.where(np.isnan(pts), dts, pts)
    if has_breaks(container):
        pts = pts + _break_offsets(dts, step, _JUMP_SECONDS / tick)

    first_key = int(np.argmax(is_key))
    shown = np.flatnonzero((discarded == 0) & (np.arange(len(rows)) >= first_key) & (pts >= pts[first_key]))
    if not len(shown):
        return None
    shown = shown[np.argsort(pts[shown], kind="stable")]
    frames = np.full(len(rows), -1)
    frames[shown] = np.arange(len(shown))
    times = (pts[shown] - pts[shown[0]]) * tick
    last_length = lengths[shown[-1]] if lengths[shown[-1]] > 0 else step
    duration = float(times[-1] + last_length * tick)

    findable = np.flatnonzero((is_key == 1) & (positions >= 0))
    starts = [first_key, *findable[findable > first_key].tolist()]
    first_frames = np.searchsorted(pts[shown], pts[starts])
    first_frames = np.where(frames[starts] >= 0, frames[starts], first_frames)
    keyframes = [
        Keyframe(packet, frame, int(dts[packet]), int(np.nan_to_num(positions[packet])), int(sizes[packet]))
        for packet, frame in zip(starts, np.maximum.accumulate(first_frames).tolist(), strict=True)
        if frame < len(shown)
    ]
    origin = float(pts[shown[0]] * tick)
    promised = _promised_duration(container, stream, origin)
    return Index(
        times=times,
        duration=duration,
        origin=origin,
        frames=frames,
        keyframes=keyframes,
        stamped_in_file_order=bool(stream.codec_context.has_b_frames and (np.diff(shown) > 0).all()),
        promised_duration=promised if promised > duration + _SHORTFALL_SECONDS else duration,
    )


def _filled(stamps: np.ndarray, step: float) -> np.ndarray:
    """Missing stamps go on from the last known one at the usual frame rate."""
    numbers = np.arange(len(stamps))
    last_known = np.maximum.accumulate(np.where(np.isnan(stamps), 0, numbers))
    return np.nan_to_num(stamps[last_known]) + (numbers - last_known) * step


def _break_offsets(dts: np.ndarray, step: float, longest_pause: float) -> np.ndarray:
    """What to add to each stamp so that the clock runs on across its jumps."""
    gaps = np.diff(dts, prepend=dts[0])
    return np.cumsum(np.where((gaps < -4 * step) | (gaps > longest_pause), step - gaps, 0))


def _promised_duration(container: InputContainer, stream: VideoStream, origin: float) -> float:
    """The picture's length as the header gives it, or 0 where the header is only an estimate."""
    if has_breaks(container) or not stream.time_base:
        return 0.0
    if stream.duration:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base) - origin
    if clock := stream.metadata.get("DURATION"):  # Matroska
        try:
            hours, minutes, seconds = map(float, clock.split(":"))
        except ValueError:
            return 0.0
        return hours * 3600 + minutes * 60 + seconds - origin
    return 0.0
