"""A film file, probed and indexed."""

import hashlib
import os
from bisect import bisect_right
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from io import BufferedReader
from pathlib import Path
from threading import Lock

import av
import numpy as np
from av.video.stream import VideoStream

from castviewer.errors import CastviewerError
from castviewer.video.clip import AS_PLAYED, Clip, Framing, Layout, Sound
from castviewer.video.container import is_fragmented, open_container, picture_stream
from castviewer.video.damage import promised_end
from castviewer.video.index import Index, Keyframe, read_index
from castviewer.video.layout import first_frame_and_layout
from castviewer.video.parts import next_part, open_file, size_and_date
from castviewer.video.timecode import read_timecode

MAX_SIDE = 16_384
MAX_PIXELS = 150_000_000
MAX_HOURS = 48
_FINGERPRINT_BYTES = 1 << 18
_RATE_TOLERANCE = 3e-4  # a whole rate and its NTSC neighbour are 1e-3 apart
_TIME_SLACK = 1e-4  # a stored, rounded time still means its own frame

Turn = tuple[int, int, int, int]
"""(a, b, c, d): a stored point (p, q), measured from the centre, is shown at (ap + cq, bp + dq)."""
UPRIGHT: Turn = (1, 0, 0, 1)
_STEREO_HALVES = {1: (2, 1), 2: (1, 2), 5: (2, 1)}  # by FFmpeg's number for each layout of 3D


@dataclass(frozen=True)
class Video:
    path: Path
    version: tuple[int, int] | None  # the file's size and date when it was indexed
    stream: int
    width: int  # as displayed, after rotation and pixel aspect
    height: int
    stored_size: tuple[int, int]  # of the first frame
    turn: Turn
    has_sound: bool
    stereo_halves: tuple[int, int]  # across and down, if the file is tagged as 3D
    layout: Layout
    index: Index
    framing: Framing = AS_PLAYED

    @property
    def duration(self) -> float:
        return self.index.duration

    @property
    def rate(self) -> float:
        return self.index.rate

    @property
    def frame_count(self) -> int:
        return len(self.index.times)

    def time_of(self, frame: int) -> float:
        """When a frame starts. One past the last frame is the film's end."""
        return float(self.index.times[frame]) if frame < self.frame_count else self.duration

    def frame_at(self, time: float) -> int:
        """The frame on screen at `time`."""
        return max(int(np.searchsorted(self.index.times, time + _TIME_SLACK, side="right")) - 1, 0)

    def keyframe_before(self, frame: int) -> Keyframe:
        keyframes = self.index.keyframes
        return keyframes[max(bisect_right(keyframes, frame, key=lambda key: key.frame) - 1, 0)]

    def framed(self, framing: Framing) -> "Video":
        """This film, which must be whole and unturned so far, with one eye taken and turned upright."""
        across, down = (1, 1) if framing.is_squeezed else framing.halves[:: 1 if self.turn[0] else -1]
        width, height, (a, b, c, d) = max(self.width // across, 1), max(self.height // down, 1), self.turn
        for _ in range(framing.quarter_turns % 4):
            width, height, (a, b, c, d) = height, width, (-b, a, -d, c)
        return replace(self, width=width, height=height, turn=(a, b, c, d), framing=framing)

    def require_unchanged(self) -> None:
        """What was read from a file that went or changed meanwhile says nothing of the film."""
        if (version := _version(self.path, self.framing.is_joined)) != self.version:
            raise CastviewerError(f"{self.path.name} {'changed' if version else 'vanished'} while it was being read.")


def open_video(path: Path, framing: Framing = AS_PLAYED) -> Video:
    """Probe and index a film. The player and the scan share one reading of an unchanged file."""
    with _probing(path):
        return _probe(path, _version(path, framing.is_joined), framing.stream, framing.is_joined).framed(framing)


@lru_cache(maxsize=64)
def _probing(path: Path) -> Lock:
    return Lock()


def _version(path: Path, joined: bool) -> tuple[int, int] | None:
    try:
        return size_and_date(path, joined)
    except OSError:
        return None


@lru_cache(maxsize=8)
def _probe(path: Path, version: tuple[int, int] | None, chosen: int | None, joined: bool) -> Video:
    with open_container(path, joined) as container:
        stream = picture_stream(container, path, chosen)
        stated_end = 0.0 if is_fragmented(container, stream) else promised_end(container, stream)
        _require_within_limits(path, stream, stated_end - (container.start_time or 0) / av.time_base)
        frame, layout = first_frame_and_layout(container, stream)
        if frame is None and stream.codec_context.name == "prores_raw":
            raise CastviewerError(f"{path.name} is ProRes RAW, which cannot be decoded here: open its proxy instead.")
        pixel_aspect = float(stream.sample_aspect_ratio or 1)
    with open_container(path, joined) as container:
        stream = picture_stream(container, path, chosen)
        index = read_index(container, stream, path, joined, frame) if frame else None
        if frame is None or layout is None or index is None:
            raise CastviewerError(f"{path.name} has no picture that can be decoded.")
        if len(index.times) == 1:
            raise CastviewerError(f"{path.name} is a still picture, not a film.")
        _require_within_limits(path, stream, index.duration)
        turn = _turn(frame)
        width, height = min(max(round(frame.width * pixel_aspect), 1), MAX_SIDE), frame.height
        if turn[0] == 0:
            width, height = height, width
        stored_size, has_sound = (frame.width, frame.height), bool(container.streams.audio)
        stereo = frame.side_data.get("STEREO3D")
        halves = _STEREO_HALVES.get(np.frombuffer(bytes(stereo), np.int32, 1).item() if stereo else 0, (1, 1))
        return Video(path, version, stream.index, width, height, stored_size, turn, has_sound, halves, layout, index)


def _require_within_limits(path: Path, stream: VideoStream, duration: float) -> None:
    if max(stream.width, stream.height) > MAX_SIDE or stream.width * stream.height > MAX_PIXELS:
        limit = f"{MAX_SIDE:,} pixels a side and {MAX_PIXELS // 10**6} megapixels"
        raise CastviewerError(f"{path.name} is over the limit of {limit}.")
    if duration > MAX_HOURS * 3600:
        raise CastviewerError(f"{path.name} is over the limit of {MAX_HOURS} hours.")


def _turn(frame: av.VideoFrame) -> Turn:
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return UPRIGHT
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    if abs(a) >= abs(b):
        return (-1 if a < 0 else 1, 0, 0, -1 if d < 0 else 1)
    return (0, -1 if b < 0 else 1, -1 if c < 0 else 1, 0)


def fingerprint(path: Path, joined: bool = True) -> str:
    """Tells one film from another, wherever it is moved, from its size and five samples of its bytes."""
    with BufferedReader(open_file(path, joined)) as file:
        size = file.seek(0, os.SEEK_END)
        digest = hashlib.sha256(str(size).encode())
        for quarter in range(5):
            file.seek(max(size - _FINGERPRINT_BYTES, 0) * quarter // 4)
            digest.update(file.read(_FINGERPRINT_BYTES))
    return digest.hexdigest()


def fingerprints(path: Path) -> list[str]:
    """Of the file with its later parts and, if it has any, alone: a project may hold it either way."""
    return [fingerprint(path), fingerprint(path, joined=False)] if next_part(path) else [fingerprint(path)]


def read_clip(video: Video) -> Clip:
    with open_container(video.path, video.framing.is_joined, keyframes_only=True) as container:
        timecode = read_timecode(
            container, picture_stream(container, video.path, video.stream), video.index, video.path
        )
        codecs = (stream.codec_context for stream in container.streams.audio)
        sounds = tuple(Sound(codec.channels, codec.sample_rate) for codec in codecs if codec and codec.channels)
        return Clip(_exact_rate(video.rate), timecode, sounds, video.framing, video.layout)


def _exact_rate(rate: float) -> Fraction:
    """Files round their rate in many ways, such as 2997/125 for 24000/1001."""
    for standard in (Fraction(round(rate)), Fraction(round(rate * 1.001) * 1000, 1001)):
        if abs(standard - rate) < _RATE_TOLERANCE * rate:
            return standard
    return Fraction(rate).limit_denominator(100_000)
