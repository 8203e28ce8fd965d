"""The film files on a real drive."""

import os
import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from math import inf
from pathlib import Path

from castviewer.common.files import FILM_SUFFIXES
from castviewer.errors import CastviewerError

_SYSTEM_FOLDERS = {"$recycle.bin", "system volume information", "__macosx", "@eadir", "#recycle"}


def film_files(paths: Iterable[Path]) -> list[Path]:
    """Each file as it is, and for each folder the films in and under it."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
        elif inside := sorted(files_under([path]), key=_as_people_sort):
            files += inside
        else:
            raise CastviewerError(f"There are no films in {path}.")
    # A shell's `*` or a drag can bring macOS's `._` companions along.
    return list(dict.fromkeys([path for path in files if not path.name.startswith("._")] or files))


def files_under(
    folders: Iterable[Path], more_suffixes: Collection[str] = (), depth: float = inf, most_folders: float = inf
) -> Iterator[Path]:
    """Film files, shallowest first. What is hidden or unreadable is passed over, as are links to folders."""
    suffixes = {*FILM_SUFFIXES, *more_suffixes}
    waiting = deque((folder, 0) for folder in folders)
    while waiting and most_folders > 0:
        most_folders -= 1
        folder, level = waiting.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if entry.name[0] != "."), key=lambda entry: entry.name)
        except OSError:
            continue
        for entry in entries:
            path = Path(entry)
            if entry.is_dir(follow_symlinks=False):
                if level < depth and entry.name.lower() not in _SYSTEM_FOLDERS:
                    waiting.append((path, level + 1))
            elif path.suffix.lower() in suffixes and os.path.isfile(path):  # noqa: PTH113 (never raises)
                yield path


def _as_people_sort(path: Path) -> list[list[str | int]]:
    """Episode 2 comes before episode 10."""
    return [
        [int(run) if place % 2 else run for place, run in enumerate(re.split(r"([0-9]+)", part.casefold()))]
        for part in path.parts
    ]
