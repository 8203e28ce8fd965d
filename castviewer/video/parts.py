"""A recording that a disc or a card holds in several files, read as one.

Parts that each play alone, such as a GoPro's chapters, are films of their own.
"""

import errno
import io
import os
import re
import stat
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

from castviewer.common.files import file_version

_DVD_TITLE = re.compile(r"(VTS_\d\d_)([1-8])(\.VOB)", re.IGNORECASE)  # part 0 is its menu
_NUMBERED_SUFFIX = re.compile(r"(.+\.[a-z]\w+\.)(\d{3})()", re.IGNORECASE)  # film.mkv.001
_NUMBERED_MPEG = re.compile(r"(.*?)(\d+)(\.(?:mts|m2ts|m2t|ts|tod|mod|mpg|mpeg|vob))", re.IGNORECASE)

_END_BYTES = 1 << 20  # more than a frame of any MPEG camera
# The header of a picture's packet in MPEG-2 streams: its showing time, or that and then its decoding time.
_STAMP = re.compile(rb"\0\0\x01[\xe0-\xef]..[\x80-\xbf](?:[\x80-\xbf].|[\xc0-\xff].{6})(.{5})", re.DOTALL)
_LONGEST_STEP = 63_000  # ticks: MPEG stamps a picture at least every 0.7 s
_CLOCK_WRAP = 1 << 33
# A transport stream opens with its tables, and a program stream with its system header.
_OPENING = re.compile(rb"(?:.{4})?G\x40[\x00\x11]|\0\0\x01\xba.{8,17}\0\0\x01\xbb", re.DOTALL)
_KEYFRAME = re.compile(rb"\0\0\x01(?:[\xb3\x27\x47\x67]|\x40\x01)")  # what MPEG-2, H.264 and HEVC put before one
_KEYFRAME_BYTES = 64


def parts_of(path: Path, joined: bool = True) -> list[Path]:
    """The file and, if it is `joined`, those in which its recording goes on."""
    parts = [path]
    while joined and (following := next_part(parts[-1])):
        parts.append(following)
    return parts


def next_part(path: Path) -> Path | None:
    if named := _DVD_TITLE.fullmatch(path.name) or _NUMBERED_SUFFIX.fullmatch(path.name):
        return _file(path.with_name(_counted_on(named)))
    if path.suffix.lower() == ".ts" and (following := _file(path.with_name(f"{path.name}.001"))):
        return following
    numbered = _NUMBERED_MPEG.fullmatch(path.name)
    if numbered and _file(path) and (following := _file(path.with_name(_counted_on(numbered)))):
        try:
            return following if _goes_on(path, following, file_version(path), file_version(following)) else None
        except OSError:
            return None  # opening it will name the cause
    return None


def open_file(path: Path, joined: bool = True) -> io.RawIOBase:
    """A stranger's project may name a pipe or a device, where reading would never end."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise OSError(errno.EINVAL, "it is not a file")
    parts = parts_of(path, joined)
    return _Joined(parts) if len(parts) > 1 else path.open("rb", buffering=0)


def size_and_date(path: Path, joined: bool = True) -> tuple[int, int]:
    """Of all the parts together."""
    statuses = [part.stat() for part in parts_of(path, joined)]
    return sum(each.st_size for each in statuses), max(each.st_mtime_ns for each in statuses)


def _file(path: Path) -> Path | None:
    return path if os.path.isfile(path) else None  # noqa: PTH113 (never raises)


def _counted_on(name: re.Match[str]) -> str:
    return f"{name[1]}{int(name[2]) + 1:0{len(name[2])}}{name[3]}"


@lru_cache(maxsize=4096)
def _goes_on(path: Path, following: Path, *_versions: tuple[int, ...]) -> bool:
    """Whether the second file starts in mid-stream, just where the first one's clock stops."""
    with following.open("rb") as file:
        head = file.read(_END_BYTES)
    first = _STAMP.search(head)
    if not first or (_OPENING.match(head) and _KEYFRAME.search(head, first.end(), first.end() + _KEYFRAME_BYTES)):
        return False
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - _END_BYTES, 0))
        stamps = _STAMP.findall(file.read())
    return bool(stamps) and 0 < (_ticks(first[1]) - _ticks(stamps[-1])) % _CLOCK_WRAP <= _LONGEST_STEP


def _ticks(stamp: bytes) -> int:
    """Its 33 bits come in three runs, each followed by a marker bit."""
    bits = int.from_bytes(stamp)
    return (bits >> 33 & 7) << 30 | (bits >> 17 & 0x7FFF) << 15 | bits >> 1 & 0x7FFF


class _Joined(io.RawIOBase):
    """Files end to end. One is open at a time."""

    def __init__(self, parts: list[Path]) -> None:
        self.name = str(parts[0])
        self._parts = parts
        self._position = self._part = 0
        self._file = parts[0].open("rb", buffering=0)
        self._starts = list(accumulate((part.stat().st_size for part in parts), initial=0))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._starts[-1])[whence]
        if position < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        part = bisect_right(self._starts, self._position) - 1
        if part == len(self._parts):
            return 0
        if part != self._part:
            following = self._parts[part].open("rb", buffering=0)
            self._file.close()
            self._part, self._file = part, following
        self._file.seek(self._position - self._starts[part])
        count = self._file.readinto(memoryview(buffer)[: self._starts[part + 1] - self._position]) or 0
        self._position += count
        return count

    def close(self) -> None:
        if hasattr(self, "_file"):  # unless it could not be opened
            self._file.close()
        super().close()
