"""An MP4's boxes, and reading on past a hole in one that is recorded in fragments. FFmpeg alone stops there."""

import io
import os
import re
import struct
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

from castviewer.video.parts import open_file, size_and_date

# Only a fragment that states its own time is of use after a hole.
_FRAGMENT = re.compile(rb"....moof\0\0\0\x10mfhd.{1,200}?tfdt", re.DOTALL)
_SEARCH_BYTES, _OVERLAP_BYTES = 1 << 20, 256
_FILLER = struct.Struct(">I4sQ")  # the header of a box of any size

Holes = tuple[tuple[int, int], ...]


def boxes(file: BinaryIO | io.RawIOBase, at: int = 0) -> Iterator[tuple[bytes, int, int]]:
    """MP4 and QuickTime are a run of boxes. Gives the kind, start and end of each, until one makes no sense."""
    size = file.seek(0, os.SEEK_END)
    while at < size:
        file.seek(at)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        length = int.from_bytes(header[8:]) if length == 1 else length
        yield header[4:8], at, at + length
        if length < 8:
            return
        at += length


def open_bridged(path: Path, joined: bool) -> io.RawIOBase:
    """Each run of lost fragments reads as one box to be passed over."""
    holes = lost_fragments(path, joined)
    return _Bridged(open_file(path, joined), holes) if holes else open_file(path, joined)


def lost_fragments(path: Path, joined: bool) -> Holes:
    """The ranges of bytes, between good fragments, that make no sense."""
    return _lost_fragments(path, joined, size_and_date(path, joined))


@lru_cache(maxsize=64)
def _lost_fragments(path: Path, joined: bool, _version: tuple[int, int]) -> Holes:
    holes, at = [], 0
    with io.BufferedReader(open_file(path, joined)) as file:
        if file.read(8)[4:] == b"ftyp":
            while (start := _first_break(file, at)) and (at := _next_fragment(file, start + _FILLER.size)):
                holes.append((start, at))
    return tuple(holes)


def _first_break(file: BinaryIO, at: int) -> int:
    """0 if there is none. A fragment's table is no good without the box of its pictures, which follows it."""
    is_fragmented, table = False, 0
    for kind, start, _ in boxes(file, at):
        if not kind.isalnum():
            return (table or start) if is_fragmented else 0
        table = start if kind == b"moof" else 0
        is_fragmented |= kind == b"moof"
    return 0


def _next_fragment(file: BinaryIO, at: int) -> int:
    """0 if there is none."""
    while True:
        file.seek(at)
        block = file.read(_SEARCH_BYTES + _OVERLAP_BYTES)
        if b"moof" in block and (found := _FRAGMENT.search(block)):
            return at + found.start()
        if not block:
            return 0
        at += _SEARCH_BYTES


class _Bridged(io.RawIOBase):
    def __init__(self, file: io.RawIOBase, holes: Holes) -> None:
        self.name = getattr(file, "name", "")
        self._file = file
        self._fillers = {start: _FILLER.pack(1, b"free", stop - start) for start, stop in holes}

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        at, count = self._file.tell(), self._file.readinto(buffer) or 0
        for start, filler in self._fillers.items():
            first, stop = max(start, at), min(start + len(filler), at + count)
            if first < stop:
                memoryview(buffer)[first - at : stop - at] = filler[first - start : stop - start]
        return count

    def close(self) -> None:
        self._file.close()
        super().close()
