"""From a film in a project to its file, wherever that has gone."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np

from castviewer.common.files import file_version
from castviewer.engine.films.files import files_under
from castviewer.engine.films.indexes import indexed_video
from castviewer.errors import CastviewerError
from castviewer.people.cache import cached_rows
from castviewer.project.films import stored_path
from castviewer.project.project import Project
from castviewer.project.records import Film
from castviewer.video.film import Video, fingerprints
from castviewer.video.parts import size_and_date

# A search that nobody asked for must stay short, even when it starts in a home folder.
_NEARBY_DEPTH = 2
_NEARBY_FOLDERS = 200
_NEARBY_FILES = 200  # read in vain; each costs about a megabyte


class MissingFilm(CastviewerError):
    """The film's file is not where it was. Its cast can still be browsed and exported."""


def film_video(project: Project, film: int, search: bool = True) -> Video:
    """The film's file, checked to be the very film that was added. With `search`, also if it has moved nearby."""
    stored = project.films[film]
    contents = contents_of(stored.path)
    if stored.fingerprint in contents:
        return indexed_video(project, stored, stored.path)
    if search and (found := find_nearby(project, [stored])):
        return indexed_video(project, stored, found[film])
    if not contents:
        raise MissingFilm(f"{stored.path.name} is no longer at {stored.path.parent}.")
    raise MissingFilm(f"{stored.path} is now a different film from the one that was analysed.")


def absent_films(project: Project) -> list[Film]:
    """Those with no file at their path. No film is read."""
    return [film for film in project.films.values() if not os.path.isfile(film.path)]  # noqa: PTH113 (never raises)


def wrong_films(project: Project, report: Callable[[float], None]) -> list[Film]:
    """Those that are absent, or whose path now holds another film. A file is not read again until it changes."""
    films = list(project.films.values())

    def read(places: list[int]) -> np.ndarray:
        contents = []
        for done, at in enumerate(places):
            report(done / len(places))
            contents.append(_content_as(films[at]))
        return np.array(contents, bytes)

    keys = [(film.path, film.clip.framing.is_joined, _version(film.path)) for film in films]
    last_read = cached_rows(project, "fingerprints-1", keys, read).astype(str) if films else ()
    suspects = (film for film, content in zip(films, last_read, strict=True) if content != film.fingerprint)
    return [film for film in suspects if _content_as(film) != film.fingerprint]  # that reading may have failed


def replaced_films(project: Project, report: Callable[[float], None]) -> list[Film]:
    """Those whose path now holds another film, and that are not found nearby."""
    replaced = [film for film in wrong_films(project, report) if os.path.isfile(film.path)]  # noqa: PTH113 (never raises)
    found = find_nearby(project, replaced)
    return [film for film in replaced if film.id not in found]


def find_nearby(project: Project, films: list[Film]) -> dict[int, Path]:
    """Look around the films' old places and the project. What is found is remembered, if the project can be written."""
    if not films:
        return {}
    old_places = [stored_path(project.database, film.id) for film in films]
    folders = [*(path.parent for path in old_places), *(film.path.parent for film in films)]
    folders = [project.path.absolute().parent, *(each if each.is_dir() else each.parent for each in set(folders))]
    files = files_under(sorted(set(folders)), _suffixes(films), _NEARBY_DEPTH, _NEARBY_FOLDERS)
    # Two films may have swapped names, but in a large project its own files would use up the search.
    taken = {film.path for film in project.films.values()} if len(project.films) > _NEARBY_FILES else set()
    likely = _namesakes_first(
        [*filter(Path.is_file, old_places), *(path for path in files if path not in taken)], films
    )
    found = dict(_matches(islice(likely, len(films) + _NEARBY_FILES), films, lambda: None))
    with suppress(CastviewerError):
        project.move_films(found)
    return found


def relink(project: Project, films: list[Film], place: Path, check: Callable[[], None]) -> dict[int, Path]:
    """Look for the films in a file, or in a folder and all under it. `check` raises to stop."""
    if not place.exists():
        raise CastviewerError(f"{place} does not exist.")
    files = []
    for path in files_under([place], _suffixes(films)) if place.is_dir() else [place]:
        check()
        files.append(path)
    found: dict[int, Path] = {}
    try:
        found.update(_matches(_namesakes_first(files, films), films, check))
    finally:
        project.move_films(found)
    return found


def _suffixes(films: list[Film]) -> set[str]:
    return {film.path.suffix.lower() for film in films}


def _namesakes_first(files: list[Path], films: list[Film]) -> list[Path]:
    names = {film.path.name for film in films}
    return sorted(dict.fromkeys(files), key=lambda path: path.name not in names)


def _matches(files: Iterable[Path], films: list[Film], check: Callable[[], None]) -> Iterator[tuple[int, Path]]:
    wanted = {film.fingerprint: film.id for film in films}
    for path in files:
        if not wanted:
            return
        check()
        yield from ((wanted.pop(content), path) for content in contents_of(path) if content in wanted)


def contents_of(path: Path) -> list[str]:
    """The file's fingerprints, or none if it cannot be read."""
    try:
        return _fingerprints(path, _version(path))
    except OSError:
        return []


def _content_as(film: Film) -> str:
    """Of the file at the film's path, read as the film was."""
    return (contents_of(film.path) or [""])[0 if film.clip.framing.is_joined else -1]


def _version(path: Path) -> tuple[int, ...]:
    try:
        return *file_version(path), *size_and_date(path)
    except OSError:
        return ()


@lru_cache(maxsize=4096)
def _fingerprints(path: Path, version: tuple[int, ...]) -> list[str]:
    return fingerprints(path)
