"""Putting an export on disk: whole or not at all, and never over a film or a project."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from castviewer.common.files import FILM_SUFFIXES, draft_of, is_reel
from castviewer.errors import CastviewerError
from castviewer.project.database import is_project
from castviewer.project.records import Film
from castviewer.video.container import open_container, picture_stream


def require_free_file(path: Path, suffix: str, films: Iterable[Film]) -> None:
    """Only what could be an earlier export is replaced: a damaged or camera raw film is not known for a film."""
    if path.is_file() and is_project(path):
        raise CastviewerError(f"{path.name} is a project, and an export never replaces one.")
    if _is_film(path, suffix, films):
        raise CastviewerError(f"{path.name} is a film, and an export never replaces one.")
    if not path.exists():
        return
    if not path.is_file():
        raise CastviewerError(f"{path} is {'a folder' if path.is_dir() else 'not a file'}: give a file's name.")
    if path.resolve().suffix.lower() not in (suffix, "") and path.stat().st_size:
        raise CastviewerError(f"{path.name} exists and is not a {suffix} file, so it is not replaced.")


def require_free_folder(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise CastviewerError(f"This export is a folder, and {path} is in use: give a new or empty folder.")


def _is_film(path: Path, suffix: str, known: Iterable[Film]) -> bool:
    if any(film.path.name == path.name and film.path.resolve() == path.resolve() for film in known):
        return True  # even while its drive is unplugged
    if not path.is_file():
        return False
    if suffix in FILM_SUFFIXES and path.stat().st_size:
        return not is_reel(path)  # a damaged film cannot be opened either
    try:
        with open_container(path) as container:
            picture_stream(container, path)
            return container.format.name != "png_pipe"  # an earlier cast sheet
    except CastviewerError:
        return False


def save_file(path: Path, data: bytes) -> None:
    with whole_file(path) as draft:
        draft.write_bytes(data)


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Where to write. That file takes the name once it is on the disk."""
    with draft_of(path.resolve()) as draft:
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())


def save_folder(path: Path, files: Iterable[tuple[str, bytes]]) -> None:
    with draft_of(path.resolve()) as draft:
        draft.mkdir()
        for name, data in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        if path.exists():
            path.resolve().rmdir()  # Windows replaces no folder, not even an empty one


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise CastviewerError(f"{path} cannot be written: its folder does not exist.") from error
    except OSError as error:
        raise CastviewerError(f"{path} cannot be written: {error.strerror}.") from error
