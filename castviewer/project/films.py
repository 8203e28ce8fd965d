"""The films of a project, and finding their files again."""

import json
import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from castviewer.project.database import Database
from castviewer.project.records import Film
from castviewer.video.clip import Clip


class FilmFile(NamedTuple):
    """A film as it is read from its file, before any scan."""

    path: Path
    fingerprint: str
    width: int
    height: int
    duration: float
    rate: float
    clip: Clip


def add_film(database: Database, file: FilmFile) -> int:
    """The film's id. A film that is there already, by its content, keeps its id and takes this path."""
    path, *facts, clip = file
    if known := database.value("SELECT id FROM films WHERE fingerprint = ?", [file.fingerprint]):
        move_film(database, known, path)
        return known
    return database.write(
        "INSERT INTO films (path, relative_path, fingerprint, width, height, duration, rate, clip)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [*stored_paths(database, path), *facts, clip.to_json()],
    )


def stored_path(database: Database, film: int) -> Path:
    """Where the film was last seen, whether or not the project has moved since."""
    return Path(database.value("SELECT path FROM films WHERE id = ?", [film]) or "")


def move_film(database: Database, film: int, path: Path) -> None:
    database.write("UPDATE films SET path = ?, relative_path = ? WHERE id = ?", [*stored_paths(database, path), film])


def read_film(database: Database, film: int) -> Film:
    [(path, relative, clip, *facts)] = database.rows(
        "SELECT path, relative_path, clip, fingerprint, width, height, duration, rate, detector, embedder"
        " FROM films WHERE id = ?",
        [film],
    )
    chunks = database.rows("SELECT stop, cuts, unreadable FROM chunks WHERE film = ? ORDER BY start", [film])
    beside_project = full_path(database.path.parent / relative)
    return Film(
        film,
        beside_project if os.path.isfile(beside_project) else Path(path),  # noqa: PTH113 (never raises)
        *facts,
        scanned=chunks[-1][0] if chunks else 0.0,
        cuts=tuple(cut for _, cuts, _ in chunks for cut in json.loads(cuts)),
        unreadable=tuple((start, end) for *_, spans in chunks for start, end in json.loads(spans)),
        clip=Clip.from_json(clip),
    )  # type: ignore[misc]


def read_films(database: Database) -> dict[int, Film]:
    ids = database.rows("SELECT id FROM films ORDER BY id")
    return with_names({film: read_film(database, film) for (film,) in ids})


def with_names(films: dict[int, Film]) -> dict[int, Film]:
    names = distinct_names({id: film.path for id, film in films.items()})
    return {id: film if film.name == names[id] else replace(film, name=names[id]) for id, film in films.items()}


def distinct_names(paths: Mapping[int, Path]) -> dict[int, str]:
    """Each file's name, with as many of its folders as it takes to tell it from the others."""
    names: dict[int, str] = {}
    waiting, depth = dict(paths), 0
    while waiting:
        depth += 1
        tails = {id: "/".join(path.parts[-depth:]) for id, path in waiting.items()}
        uses = Counter(map(str.casefold, tails.values()))
        for id, path in list(waiting.items()):
            is_alone = uses[tails[id].casefold()] == 1
            if is_alone or depth >= len(path.parts):  # or else one film has taken another's place
                names[id] = tails[id] if is_alone else f"{waiting[id].name} ({id})"
                del waiting[id]
    return names


def full_path(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow the user's links)


def stored_paths(database: Database, path: Path) -> tuple[str, str]:
    absolute = str(full_path(path))
    try:
        return absolute, Path(os.path.relpath(absolute, database.path.absolute().parent)).as_posix()
    except ValueError:  # on another Windows drive
        return absolute, absolute
