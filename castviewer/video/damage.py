"""Signs that a file has lost some of its film. FFmpeg only logs these, and plays on."""

import os
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

from castviewer.video.fragments import boxes, open_bridged

_STATES_ITS_LENGTH = ("mov", "matroska", "avi", "asf", "mxf", "flv", "rm")  # of others, FFmpeg guesses it
_LEAST_HOLE_BYTES = 1024
_WRAPPING = 1.1  # what a container may add to a packet's size

_HEAD_BYTES = 4096
_TAIL_BYTES = 1 << 17  # more than any packet or page of MPEG and Ogg
_LEAST_BLANK_BYTES = 1 << 14  # a disc may pad a few sectors
_MATROSKA, _MATROSKA_SEGMENT = bytes.fromhex("1a45dfa3"), bytes.fromhex("18538067")
_ASF, _ASF_PROPERTIES = bytes.fromhex("3026b2758e66cf11"), bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_START_CODE, _PROGRAM_PACK = b"\0\0\1", b"\0\0\1\xba"
_OGG_PAGE, _OGG_LAST_PAGE = b"OggS\0", 4
_FIRST_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free")
_MEDIA_BOXES = (b"mdat", b"moof", b"moov")
_TRANSPORT_PACKETS = ((188, 0), (192, 4), (204, 0))  # size, and where the sync byte is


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


def unexplained_bytes(
    container: InputContainer, positions: np.ndarray, sizes: np.ndarray, other_bytes: np.ndarray
) -> np.ndarray:
    """For each of the picture's packets, the bytes after it that no stream accounts for; 0 unless they are many."""
    found = np.zeros(len(sizes))
    placed = np.flatnonzero((positions >= 0) & (positions != np.roll(positions, 1)))  # a page's packets share its place
    if len(placed) > 1 and not container.format.name.startswith("mov"):  # whose table lists even ruined packets
        read = (np.cumsum(sizes) - sizes + other_bytes)[placed]
        holes = np.diff(positions[placed]) - _WRAPPING * np.diff(read)
        found[placed[1:] - 1] = holes * (holes > max(_LEAST_HOLE_BYTES, 4 * np.quantile(np.abs(holes), 0.9)))
    return found


def is_cut_short(path: Path, joined: bool) -> bool:
    """Whether a file ends before its own structure says that it should, or is blank like an unfinished download."""
    with BufferedReader(open_bridged(path, joined)) as file:
        head, size = file.read(_HEAD_BYTES), file.seek(0, os.SEEK_END)
        if head[4:8] in _FIRST_BOXES:
            return _boxes_overrun(file, size)
        if head.startswith(_MATROSKA) and (at := head.find(_MATROSKA_SEGMENT)) > 0:
            return _elements_overrun(file, at, size)
        file.seek(max(size - _TAIL_BYTES, 0))
        tail = file.read(_TAIL_BYTES)
    if head.startswith(b"GIF8"):
        return not tail.rstrip(b"\0").endswith(b";")
    if head.startswith(b"RIFF"):
        return size < 8 + int.from_bytes(head[4:8], "little") < 2**32  # all ones: written to a pipe
    if head.startswith(_ASF) and (at := head.find(_ASF_PROPERTIES)) > 0:
        return size < int.from_bytes(head[at + 40 : at + 48], "little")
    is_blank = tail.endswith(bytes(_LEAST_BLANK_BYTES))
    if head.startswith(_PROGRAM_PACK):
        return is_blank or _pack_overruns(tail[tail.rfind(_PROGRAM_PACK) :])
    if head.startswith(_OGG_PAGE):
        page = tail[tail.rfind(_OGG_PAGE) :]
        return len(page) < 27 or not page[5] & _OGG_LAST_PAGE or len(page) < 27 + page[26] + sum(page[27:][: page[26]])
    packets = [packet for packet, sync in _TRANSPORT_PACKETS if head[sync::packet][:8] == b"G" * 8]
    return any(is_blank or size % packet for packet in packets)


def _boxes_overrun(file: BinaryIO, size: int) -> bool:
    """Phones add trailers of their own, so only media count."""
    is_fragmented = False
    for kind, _, end in boxes(file):
        is_fragmented |= kind == b"moof"
        if (is_fragmented and not kind.isalnum()) or (end > size and kind in _MEDIA_BOXES):
            return True
    return False


def _elements_overrun(file: BinaryIO, at: int, size: int) -> bool:
    """Matroska's segment states its size. In a live recording it does not, and nor need its clusters."""
    segment = at
    while at < size:
        file.seek(at)
        header = file.read(12).ljust(12, b"\0")
        name = 9 - header[0].bit_length()  # each number's first byte says how long it is
        if name > 4 or not header[name]:
            return True
        width = 9 - header[name].bit_length()
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(header[name : name + width]) & unknown
        if at == segment and length != unknown:
            return size < at + name + width + length
        at += name + width + (length if length != unknown else 0)
    return at > size


def _pack_overruns(pack: bytes) -> bool:
    """The last pack of an MPEG program stream: a header, then packets that state their sizes."""
    if len(pack) < 14:
        return pack.startswith(_PROGRAM_PACK)
    at = 14 + (pack[13] & 7) if pack[4] >> 6 == 1 else 12  # MPEG-2's header, or MPEG-1's
    while pack.startswith(_START_CODE, at) and at + 6 <= len(pack):
        at += 6 + int.from_bytes(pack[at + 4 : at + 6]) if pack[at + 3] > _PROGRAM_PACK[3] else 4
    return at > len(pack)
