"""Every frame's time and every keyframe's place, read from the packets: headers lie."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from av.container import InputContainer
from av.video.frame import VideoFrame
from av.video.stream import VideoStream

from castviewer.errors import CastviewerError
from castviewer.video.container import has_breaks, is_fragmented, read_packets
from castviewer.video.damage import is_cut_short, promised_end, unexplained_bytes
from castviewer.video.fragments import lost_fragments
from castviewer.video.stamps import Clock, filled, steadied

MAX_FRAMES = 20_000_000
_SHORTFALL_SECONDS = 1.0
_FASTEST_USUAL_RATE = 61
_PLACEHOLDER_BYTES = 8
_LEAST_HOLE_FRAMES = 8
_AVI_CHUNK_HEADER_BYTES = 8

_Row = tuple[int | None, ...]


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
    rate: float
    origins: tuple[float, ...]  # the file's clock less the film's: one for each run between jumps, longest first
    frames: np.ndarray  # each packet's frame number, or -1 if it is never shown
    keyframes: list[Keyframe]
    stamped_in_file_order: bool  # as in AVI with B-frames: frames must be counted as they come out
    missing: list[tuple[float, float]]  # what the file has lost; past `duration` if it was cut short


class _Packets:
    """The picture's packets in file order, a column for each fact. NaN is unknown."""

    def __init__(self, container: InputContainer, stream: VideoStream, path: Path) -> None:
        self.others_end = 0.0  # of sound and subtitles, in seconds on the file's clock
        found = self._listed_rows(container, stream) or self._rows(container, stream)
        rows = np.fromiter(islice(found, MAX_FRAMES + 1), np.dtype((float, 9)))
        if len(rows) > MAX_FRAMES:
            raise CastviewerError(f"{path.name} is over the limit of {MAX_FRAMES:,} frames.")
        self.pts, self.dts, self.lengths, self.positions, self.sizes, self.other_bytes = rows.T[:6]
        self.is_key, self.is_discarded, self.is_corrupt = rows.T[6:] == 1

    def _listed_rows(self, container: InputContainer, stream: VideoStream) -> Iterator[_Row] | None:
        """From QuickTime's own table, if frames are stored whole and in order: a ProRes master takes minutes to read.

        The last packet is read, to see that the file holds what the table says.
        """
        entries = stream.index_entries
        is_plain = container.format.name.startswith("mov") and stream.codec_context.codec.intra_only
        if not (is_plain and stream.frames == len(entries) > 1):
            return None
        if not all(one.size and not one.is_discard and one.pos < other.pos for one, other in pairwise(entries)):
            return None
        last = entries[-1]
        container.seek(last.timestamp, stream=stream)
        tail = list(islice(self._rows(container, stream), 2))
        if [(*row[:2], *row[3:5]) for row in tail] != [(last.timestamp, last.timestamp, last.pos, last.size)]:
            container.seek(entries[0].timestamp, stream=stream)
            return None
        listed = (
            (one.timestamp, one.timestamp, other.timestamp - one.timestamp, one.pos, one.size, 0, True, False, False)
            for one, other in pairwise(entries)
        )
        return chain(listed, tail)

    def _rows(self, container: InputContainer, stream: VideoStream) -> Iterator[_Row]:
        picture, other_bytes, last = stream.index, 0, {}
        for packet in read_packets(container):
            if packet.stream_index == picture:
                flags = packet.is_keyframe, packet.is_discard, packet.is_corrupt
                yield packet.pts, packet.dts, packet.duration, packet.pos, packet.size, other_bytes, *flags
            else:
                other_bytes += packet.size
                last[packet.stream_index] = packet
        ends = (((each.pts or 0) + (each.duration or 0)) * (each.time_base or 0) for each in last.values())
        self.others_end = float(max(ends, default=0))


def read_index(
    container: InputContainer, stream: VideoStream, path: Path, joined: bool, opening: VideoFrame
) -> Index | None:
    """Read the file without decoding it. `opening` is the decoder's first frame. None if none is to be shown."""
    packets = _Packets(container, stream, path)
    if not len(packets.sizes) or not stream.time_base:
        return None
    if container.format.name == "avi" and len(packets.sizes) < len(stream.index_entries):
        _restamp_from_index(packets, stream)
    uncounted = _uncounted(container, stream, packets)
    packets.pts += uncounted
    packets.dts += uncounted
    tick, codec = float(stream.time_base), stream.codec_context
    may_hold_fields = opening.interlaced_frame and codec.name == "h264"
    stated_rate = (may_hold_fields and codec.framerate) or stream.guessed_rate or stream.average_rate or 25
    rate = _rate(float(stated_rate), packets.pts * tick)
    step = 1 / rate / tick
    is_field = may_hold_fields & (np.abs(packets.lengths - step / 2) < step / 10)
    is_second_field = _every_second(is_field, packets.is_key)
    stated_end = promised_end(container, stream)
    if is_fragmented(container, stream):
        # FFmpeg trusts each fragment's stamp: after a damaged one it drops the next, and it adds them up to a length.
        packets.is_discarded &= _is_repeated(packets) | ~np.maximum.accumulate(~packets.is_discarded)
        if stated_end < np.max(packets.pts + packets.lengths) * tick + _SHORTFALL_SECONDS:
            stated_end = 0.0
    clock = Clock(1 / tick, step, has_breaks(container), (stated_end or packets.others_end) / tick)
    # MPEG need not stamp every frame, and only for its older codecs can FFmpeg work out the order of the others.
    by_count = codec.name in ("h264", "hevc") and clock.has_breaks and np.isnan(packets.pts).any()
    by_count = bool(by_count and codec.has_b_frames and not is_field.any())
    pts, dts, offsets = _stamps(packets, clock, by_count)
    # DivX and Xvid may pack two frames in a packet, and put a placeholder where the later one is due.
    is_placeholder = (codec.name == "mpeg4" and codec.has_b_frames) & (packets.sizes <= _PLACEHOLDER_BYTES)
    if by_count or is_placeholder.any():
        pts.sort()

    first_key = int(np.argmax(packets.is_key))
    # Frames shown before the first keyframe need an earlier one, unless a camera began its recording with them.
    onward = np.arange(len(pts)) >= first_key
    earliest = pts[onward & (packets.pts == opening.pts)].min(initial=pts[first_key])
    is_shown = ~packets.is_discarded & ~is_second_field & onward & (pts >= earliest)
    if not is_shown.any():
        return None
    shown = np.flatnonzero(is_shown)[np.argsort(pts[is_shown], kind="stable")]
    frames = np.full(len(pts), -1)
    frames[shown] = np.arange(len(shown))
    frames[is_second_field] = frames[np.roll(is_second_field, -1)]
    times = (pts[shown] - pts[shown[0]]) * tick
    last_length = packets.lengths[shown[-1]]
    duration = float(times[-1] + (last_length if last_length > 0 and not is_field[shown[-1]] else step) * tick)

    findable = np.flatnonzero(packets.is_key & ~is_placeholder & (packets.positions >= 0))
    starts = [first_key, *findable[findable > first_key].tolist()]
    first_frames = np.where(frames[starts] >= 0, frames[starts], np.searchsorted(pts[shown], pts[starts]))
    first_frames[0] = 0
    seek_stamps = dts - uncounted
    keyframes = [
        Keyframe(at, frame, int(seek_stamps[at]), int(np.nan_to_num(packets.positions[at])), int(packets.sizes[at]))
        for at, frame in zip(starts, np.maximum.accumulate(first_frames).tolist(), strict=True)
        if frame < len(shown)
    ]

    origin = float(pts[shown[0]] * tick)
    shown_at, decoded_at = (np.clip(stamps * tick - origin, 0, duration) for stamps in (pts, dts + offsets))
    missing = _holes(container, packets, shown_at, decoded_at, offsets, 1 / rate)
    for start, stop in lost_fragments(path, joined):
        before, after = shown_at[packets.positions < start], shown_at[packets.positions >= stop]
        missing.append((float(before.max(initial=0)), float(after.min(initial=duration))))
    promised = stated_end - origin
    if is_cut_short(path, joined) or promised > max(duration, packets.others_end - origin) + _SHORTFALL_SECONDS:
        missing.append((duration, max(promised, duration + 1 / rate)))
    shifts, counts = np.unique(offsets[shown], return_counts=True)
    return Index(
        times=times,
        duration=duration,
        rate=rate,
        origins=tuple((origin - shifts[np.argsort(-counts)] * tick).tolist()),
        frames=frames,
        keyframes=keyframes,
        stamped_in_file_order=bool(codec.has_b_frames and (np.diff(shown) > 0).all() and not is_field.any()),
        missing=sorted(missing),
    )


def _restamp_from_index(packets: _Packets, stream: VideoStream) -> None:
    """FFmpeg times an AVI's frames by counting them, so after a hole only the file's index knows when they are."""
    stamps = {entry.pos + _AVI_CHUNK_HEADER_BYTES: entry.timestamp for entry in stream.index_entries}
    listed = np.array([stamps.get(position, np.nan) for position in packets.positions.tolist()])
    lost = np.maximum.accumulate(np.nan_to_num(listed - packets.dts).clip(0))
    packets.pts += lost
    packets.dts += lost


def _uncounted(container: InputContainer, stream: VideoStream, packets: _Packets) -> np.ndarray:
    """For each packet of an AVI with no index, the ticks lost in earlier holes, going by the film's usual bit rate."""
    holes = np.zeros(len(packets.sizes))
    if container.format.name == "avi" and len(packets.sizes) >= len(stream.index_entries):
        holes = unexplained_bytes(container, packets.positions, packets.sizes, packets.other_bytes)
    if not holes.any():
        return holes
    ticks_a_byte = np.ptp(packets.dts) / (np.ptp(packets.positions) - holes.sum())
    lost = np.round(np.diff(packets.positions, append=0) * (holes > 0) * ticks_a_byte - 1).clip(0)
    return np.cumsum(lost) - lost


def _rate(stated: float, times: np.ndarray) -> float:
    """Where frames come unevenly, as from a browser or a phone, FFmpeg may state the clock's rate, such as 1,000."""
    if stated <= _FASTEST_USUAL_RATE or np.isnan(times).any() or len(times) < 2:
        return stated
    usual_gap = np.median(np.diff(np.sort(times)))
    return float(max(round(1 / usual_gap), 1)) if usual_gap > 1.5 / stated else stated


def _is_repeated(packets: _Packets) -> np.ndarray:
    """Whether each packet has the stamp and size of one that is shown."""
    pairs = packets.dts + 1j * packets.sizes
    return np.isin(pairs, pairs[~packets.is_discarded])


def _stamps(packets: _Packets, clock: Clock, by_count: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each packet's showing time on a clock without jumps, its decoding stamp, and what closing the jumps added."""
    dts = filled(np.where(np.isnan(packets.dts), packets.pts, packets.dts), clock.step)
    pts, offsets = np.where(np.isnan(packets.pts), dts, packets.pts), np.zeros(len(dts))
    if by_count:
        pts = dts + (pts - dts)[np.argmax(packets.is_key)]
    if (kept := ~packets.is_discarded).any():  # what an edit list hides overlaps what it shows
        pts[kept], offsets[kept] = steadied(pts[kept], dts[kept], clock)
    return pts, dts, offsets


def _every_second(is_field: np.ndarray, is_key: np.ndarray) -> np.ndarray:
    """AVCHD may store a frame as two packets, a field in each. Pairs start at a keyframe or after a whole frame."""
    numbers = np.arange(len(is_field))
    opens_run = ~np.roll(is_field, 1) | (is_key & ~np.roll(is_key, 1))
    return is_field & ((numbers - np.maximum.accumulate(np.where(opens_run, numbers, 0))) % 2 == 1)


def _holes(
    container: InputContainer,
    packets: _Packets,
    times: np.ndarray,
    decoded: np.ndarray,
    offsets: np.ndarray,
    step: float,
) -> list[tuple[float, float]]:
    """Where packets are broken, or where the demuxer passed over both time and bytes. Time alone is a held frame."""
    jumps = np.diff(offsets, append=offsets[-1]) != 0
    latest, earliest = np.maximum.accumulate(times), np.minimum.accumulate(times[::-1])[::-1]
    resumes = np.append(earliest[1:], times[-1])  # when the packets after each start
    skipped = unexplained_bytes(container, packets.positions, packets.sizes, packets.other_bytes) > 0
    # Joining two recordings breaks MPEG-TS's count, which FFmpeg pins on a packet just before the keyframe.
    may_be_join = has_breaks(container) & (np.roll(packets.is_key, -1) | np.roll(packets.is_key, -2))
    is_lost = (packets.is_corrupt & ~may_be_join) | (skipped & (jumps | (resumes - latest > 1.5 * step)))
    spans = [(times[at], max(times[at] + step, resumes[at : at + 3].max())) for at in np.flatnonzero(is_lost)]
    # FFmpeg guesses the stamps that a file leaves out, and at a hole's edge it guesses those of the other side.
    onward = np.append(decoded, [decoded[-1]] * 2)[2:]
    may_guess = container.format.name in ("mpeg", "asf", "ogg")
    is_guessed_over = may_guess & skipped & ~is_lost & (onward - decoded > _LEAST_HOLE_FRAMES * step)
    spans += zip(decoded[is_guessed_over], onward[is_guessed_over], strict=True)
    return sorted((float(start), float(end)) for start, end in spans)
