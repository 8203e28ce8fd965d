"""Bulky arrays that can be worked out again, kept outside the project in one folder that may go at any time.

A `name` stands for one way of computing: give it a new number when that changes. A key is any value whose
`repr` says all that the result depends on.
"""

import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from castviewer.common.files import draft_of
from castviewer.common.folders import cache_folder
from castviewer.project.project import Project
from castviewer.project.records import Face, Film

Arrays = dict[str, np.ndarray]

_FOLDER_BYTES = 2**30  # of one project; the files used longest ago go first


def project_cache(project: Path) -> Path:
    return cache_folder() / "projects" / f"{digest(str(project.resolve())):016x}"


def erase_cache(project: Path) -> None:
    shutil.rmtree(project_cache(project), ignore_errors=True)


def erase_caches() -> None:
    """Every project's: one that was moved or copied has a folder for each path that it had."""
    shutil.rmtree(project_cache(Path()).parent, ignore_errors=True)


def face_key(film: Film, face: Face) -> tuple[object, ...]:
    """What a face's crop depends on. Its id would not do: a new project at the same path uses the ids again."""
    return film.fingerprint, film.detector, face.time, *face.box


def cached(project: Project, name: str, key: object, compute: Callable[[], Arrays]) -> Arrays:
    """What `compute` gives, or gave for this key."""
    path = project_cache(project.path) / f"{name}-{digest(key):016x}.npz"
    if not (arrays := _read(path)):
        _write(path, arrays := compute())
    return arrays


def cached_rows(
    project: Project, name: str, keys: Sequence[object], compute: Callable[[list[int]], np.ndarray]
) -> np.ndarray:
    """A row for each of one or more keys. `compute` gets the places of the keys not yet known, and gives their rows."""
    path = project_cache(project.path) / f"{name}.npz"
    wanted, stored = [digest(key) for key in keys], _read(path)
    places = {known: place for place, known in enumerate(stored["keys"].tolist())} if stored else {}
    if missing := [place for place, key in enumerate(wanted) if key not in places]:
        new = {"keys": np.array([wanted[place] for place in missing], np.uint64), "rows": compute(missing)}
        stored = {part: np.concatenate([stored[part], new[part]]) for part in new} if stored else new
        _write(path, stored)
        places = {known: place for place, known in enumerate(stored["keys"].tolist())}
    return stored["rows"][[places[key] for key in wanted]]


def digest(key: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(key).encode(), digest_size=8).digest())


def _read(path: Path) -> Arrays:
    """Empty if the file is missing or damaged."""
    try:
        with path.open("rb") as file, np.load(file) as archive:
            os.utime(path)
            return dict(archive)
    except (OSError, ValueError, EOFError, BadZipFile):
        return {}


def _write(path: Path, arrays: Arrays) -> None:
    with suppress(OSError):  # a full or read-only disk costs time only
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft_of(path) as draft:
            np.savez(draft, allow_pickle=False, **arrays)
        size = 0
        for file in sorted(path.parent.glob("*.npz"), key=lambda file: -file.stat().st_mtime):
            size += file.stat().st_size
            if size > _FOLDER_BYTES:
                file.unlink()
