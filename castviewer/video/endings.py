"""Whether a file ends as its own structure says that it should."""

import os
from pathlib import Path
from typing import BinaryIO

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


def is_cut_short(path: Path) -> bool:
    """Also if its end is blank, as when a download or a copy made room for the whole file and then stopped."""
    with path.open("rb") as file:
        size, head = os.fstat(file.fileno()).st_size, file.read(_HEAD_BYTES)
        if head[4:8] in _FIRST_BOXES:
            return _boxes_overrun(file, size)
        if head.startswith(_MATROSKA) and (at := head.find(_MATROSKA_SEGMENT)) > 0:
            return _elements_overrun(file, at, size)
        file.seek(max(size - _TAIL_BYTES, 0))
        tail = file.read(_TAIL_BYTES)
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
