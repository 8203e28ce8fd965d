"""Signs that a file has lost some of its film. FFmpeg only logs these, and plays on."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

_STATES_ITS_LENGTH = ("mov", "matroska", "avi", "asf", "mxf", "flv")  # of others, FFmpeg guesses it
_HEAD_BYTES = 4096
_MATROSKA, _MATROSKA_SEGMENT = bytes.fromhex("1a45dfa3"), bytes.fromhex("18538067")
_ASF, _ASF_PROPERTIES = bytes.fromhex("3026b2758e66cf11"), bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MEDIA_BOXES = (b"mdat", b"moof", b"moov")
_TRANSPORT_PACKETS = ((188, 0), (192, 4), (204, 0))  # size, and where the sync byte is
_LEAST_HOLE_BYTES = 1024
_WRAPPING = 1.1  # what a container may add to a packet's size


def promised_end(container: InputContainer, stream: VideoStream) -> float:
    """When the header says that the film ends, on the file's clock; 0 if it does not say."""
    kind = container.format.name
    if not kind.startswith(_STATES_ITS_LENGTH) or not stream.time_base:
        return 0.0
    if length := stream.frames if kind == "avi" else stream.duration:  # FFmpeg shortens a cut AVI's duration
        return float(((stream.start_time or 0) + length) * stream.time_base)
    with suppress(KeyError, ValueError):
        hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))  # Matroska
        return hours * 3600 + minutes * 60 + seconds
    return (container.duration or 0) / av.time_base


def is_cut_short(path: Path) -> bool:
    """Whether the file ends before the size that its own structure gives."""
    with path.open("rb") as file:
        size, head = os.fstat(file.fileno()).st_size, file.read(_HEAD_BYTES)
        if head[4:8] in _FIRST_BOXES:
            return _overruns(file, size)
    if head.startswith(b"RIFF"):
        return size < 8 + int.from_bytes(head[4:8], "little") < 2**32  # all ones: written to a pipe
    if head.startswith(_ASF) and (at := head.find(_ASF_PROPERTIES)) > 0:
        return size < int.from_bytes(head[at + 40 : at + 48], "little")
    if head.startswith(_MATROSKA) and 0 < (at := head.find(_MATROSKA_SEGMENT) + 4) - 4 < len(head) - 12:
        width = 9 - head[at].bit_length()
        unknown = (1 << 7 * width) - 1  # as in a live recording
        length = int.from_bytes(head[at : at + width]) & unknown
        return length != unknown and size < at + width + length
    return any(head[sync::packet][:8] == b"G" * 8 and size % packet > 0 for packet, sync in _TRANSPORT_PACKETS)


def _overruns(file: BinaryIO, size: int) -> bool:
    """MP4 and QuickTime are a run of boxes. Phones add trailers of their own, so only media count."""
    at, is_fragmented = 0, False
    while at < size:
        file.seek(at)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        length = int.from_bytes(header[8:]) if length == 1 else length
        is_fragmented |= header[4:8] == b"moof"
        if is_fragmented and not header[4:8].isalnum():
            return True  # no later fragment can be found
        if length < 8:
            return False
        at += length
    return at > size and header[4:8] in _MEDIA_BOXES


def unexplained_bytes(
    container: InputContainer, positions: np.ndarray, sizes: np.ndarray, other_bytes: np.ndarray
) -> np.ndarray:
    """For each of the picture's packets, whether far more bytes follow it than any stream accounts for."""
    found = np.zeros(len(sizes), bool)
    placed = np.flatnonzero(positions >= 0)
    if len(placed) > 1 and not container.format.name.startswith("mov"):  # whose table lists even ruined packets
        read = (np.cumsum(sizes) - sizes + other_bytes)[placed]
        holes = np.diff(positions[placed]) - _WRAPPING * np.diff(read)
        found[placed[1:] - 1] = holes > max(_LEAST_HOLE_BYTES, 4 * np.quantile(np.abs(holes), 0.9))
    return found
