"""Users' files: which are films, writing one whole or not at all, and noticing that one has changed."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from shutil import rmtree

_DECODED = (
    "mp4 m4v mov qt 3gp 3g2 f4v lrv lrf insv mkv mk3d webm avi divx xvid mxf gxf mts m2ts m2t ts trp tod mod mpg mpeg"
    " mpe m1v m2v mpv m2p vob vro evo wmv asf wtv dvr-ms flv ogv ogm rm rmvb dv dif nut y4m ivf h264 264 h265"
    " 265 hevc dav"
)
_CAMERA_RAW = "braw r3d crm nev"  # so that each is refused by name, and not passed over in silence
_GOPRO_CHAPTER = re.compile(r"(?:g[hxlp](\d\d)|gopr)(\d{4})\.\w+")

FILM_SUFFIXES = tuple(f".{suffix}" for suffix in f"{_DECODED} {_CAMERA_RAW}".split())
"""The usual ones. A file with another suffix is a film if its content says so."""

REEL_MARK = b"\0\0\0\x17freecastviewer reel"
"""An exported reel ends with this box, which players skip."""


def is_reel(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            file.seek(-len(REEL_MARK), os.SEEK_END)
            return file.read() == REEL_MARK
    except OSError:
        return False


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A place beside `path` to write to. It takes the name once all has gone well."""
    folder = _new_folder(path.parent)
    try:
        draft = folder / f"draft{path.suffix}"  # by which libraries choose the format
        yield draft
        draft.replace(path)
    finally:
        rmtree(folder, ignore_errors=True)


def try_writing(folder: Path) -> None:
    """Raise OSError if the folder takes no new files. On network drives, permission bits do not tell."""
    _new_folder(folder).rmdir()


def _new_folder(parent: Path) -> Path:
    """On Windows, `tempfile` retries for ever where it is denied, and what is made in its folders stays private."""
    folder = parent / f".castviewer-{token_hex(6)}"
    folder.mkdir()
    return folder


def file_version(path: Path) -> tuple[int, ...]:
    """It differs once the file has been written to or replaced."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def as_people_sort(path: Path) -> list[list[str | int]]:
    """Episode 2 comes before episode 10. A GoPro numbers the chapter before the recording, so those are swapped."""
    *folders, name = (part.casefold() for part in path.parts)
    if chapter := _GOPRO_CHAPTER.fullmatch(name):
        name = f"gopr{chapter[2]}-{chapter[1] or 0}"
    return [
        [int(run) if place % 2 else run for place, run in enumerate(re.split(r"([0-9]+)", part))]
        for part in (*folders, name)
    ]
