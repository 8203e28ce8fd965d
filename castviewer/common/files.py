"""Users' files: which are films, writing one whole or not at all, and noticing that one has changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_DECODED = "mp4 m4v mov mkv webm avi mxf mts m2ts m2t ts mpg mpeg vob wmv asf flv ogv dv 3gp"
_CAMERA_RAW = "braw r3d crm nev"  # so that each is refused by name, and not passed over in silence

FILM_SUFFIXES = tuple(f".{suffix}" for suffix in f"{_DECODED} {_CAMERA_RAW}".split())
"""What is taken for a film in a folder. A file that is named outright may have any suffix."""


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A place beside `path` to write to. It takes the name once all has gone well."""
    with TemporaryDirectory(prefix=".castviewer-", dir=path.parent) as folder:
        draft = Path(folder) / f"draft{path.suffix}"  # by which libraries choose the format
        yield draft
        draft.replace(path)


def file_version(path: Path) -> tuple[int, ...]:
    """It differs once the file has been written to or replaced."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
