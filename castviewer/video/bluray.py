"""Which clips of a Blu-ray are its menus. They are ordinary streams, so only the disc's playlists can tell."""

import re
import struct
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from castviewer.video.parts import open_file

_TICKS = 45_000  # in a second
_LONGEST_MENU_SECONDS = 300  # a film may have buttons too
_LOOP = 3  # times that a playlist shows one stretch
_HEAD_BYTES = 1 << 22
_MENU_PATH = 3  # the kind of subpath whose clip holds the buttons
# The first packet of a stream of buttons, up to the byte that says whether they pop up or are always shown.
_BUTTONS = re.compile(rb"G\x54[\0-\x1f].{1,184}?\0\0\x01\xbd...(?:\x80\x05.{5}|\xc0\x0a.{10})\x18.{14}(.)", re.DOTALL)
_POPS_UP = 0x40


class _Item(NamedTuple):
    clip: str
    start: int
    end: int


def menu_clips(streams: Path) -> set[str]:
    """The stems, in a disc's STREAM folder, of short clips that only ever play in a loop or under fixed buttons."""
    menus, films = set[str](), set[str]()
    for playlist in streams.parent.glob("[Pp][Ll][Aa][Yy][Ll][Ii][Ss][Tt]/*.[Mm][Pp][Ll][Ss]"):
        with suppress(OSError, struct.error, ValueError):  # then its clips count as films
            items, overlays = _read_playlist(_head(playlist))
            is_loop = max(Counter(items).values(), default=0) >= _LOOP
            is_short = sum(item.end - item.start for item in set(items)) <= _LONGEST_MENU_SECONDS * _TICKS
            clips = {item.clip for item in items}
            is_menu = is_short and (is_loop or any(_has_fixed_buttons(streams, clip) for clip in clips | overlays))
            (menus if is_menu else films).update(clips)
            menus.update(overlays)
    return menus - films


def _read_playlist(data: bytes) -> tuple[list[_Item], set[str]]:
    """What it plays, and the clips that it takes buttons from."""
    (at,) = struct.unpack_from(">I", data, 8)
    item_count, path_count = struct.unpack_from(">HH", data, at + 6)
    records = _records(data, at + 10, [">H"] * item_count + [">I"] * path_count)
    items = [_Item(record[:5].decode(), *struct.unpack_from(">II", record, 12)) for record in records[:item_count]]
    paths = (record for record in records[item_count:] if record[1:2] == bytes([_MENU_PATH]))
    return items, {path[8:13].decode() for path in paths}


def _records(data: bytes, at: int, sizes: list[str]) -> list[bytes]:
    """Each follows its size, which has the format given."""
    records = []
    for size in sizes:
        start = at + struct.calcsize(size)
        at = start + struct.unpack_from(size, data, at)[0]
        records.append(data[start:at])
    return records


def _has_fixed_buttons(streams: Path, clip: str) -> bool:
    files = streams.glob(f"{int(clip):05}.[Mm]2[Tt][Ss]")
    return any(found and not found[1][0] & _POPS_UP for found in (_BUTTONS.search(_head(file)) for file in files))


def _head(path: Path) -> bytes:
    with open_file(path) as file:
        return file.read(_HEAD_BYTES)
