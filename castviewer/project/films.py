"""The films of a project, and finding their files again."""

import json
import os
from pathlib import Path

from castviewer.project.database import Database
from castviewer.project.records import Film
from castviewer.video.clip import Clip, read_clip
from castviewer.video.film import Video


def add_film(database: Database, video: Video, fingerprint: str) -> int:
    """The film's id. A film that is there already, by its content, keeps its id and takes this path."""
    with database.transaction():
        known = database.value("SELECT id FROM films WHERE fingerprint = ?", [fingerprint])
        if known:
            move_film(database, known, video.path)
            return known
        return database.write(
            "INSERT INTO films (path, relative_path, fingerprint, width, height, duration, rate, clip)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            [
                *_paths(database, video.path),
                fingerprint,
                video.width,
                video.height,
                video.duration,
                video.rate,
                read_clip(video).to_json(),
            ],
        )


def move_film(database: Database, film: int, path: Path) -> None:
    database.write("UPDATE films SET path = ?, relative_path = ? WHERE id = ?", [*_paths(database, path), film])


def read_film(database: Database, film: int) -> Film:
    [(path, relative, clip, *facts)] = database.rows(
        "SELECT path, relative_path, clip, fingerprint, width, height, duration, rate, detector, embedder"
        " FROM films WHERE id = ?",
        [film],
    )
    chunks = database.rows("SELECT stop, cuts, unreadable FROM chunks WHERE film = ? ORDER BY start", [film])
    beside_project = Path(os.path.normpath(database.path.absolute().parent / relative))
    return Film(
        film,
        beside_project if beside_project.exists() else Path(path),
        *facts,
        scanned=chunks[-1][0] if chunks else 0.0,
        cuts=tuple(cut for _, cuts, _ in chunks for cut in json.loads(cuts)),
        unreadable=tuple((start, end) for *_, spans in chunks for start, end in json.loads(spans)),
        clip=Clip.from_json(clip),
    )  # type: ignore[misc]


def read_films(database: Database) -> dict[int, Film]:
    return {film: read_film(database, film) for (film,) in database.rows("SELECT id FROM films ORDER BY id")}


def _paths(database: Database, path: Path) -> tuple[str, str]:
    absolute = os.path.abspath(path)  # noqa: PTH100 (`resolve` would follow the user's links)
    try:
        return absolute, Path(os.path.relpath(absolute, database.path.absolute().parent)).as_posix()
    except ValueError:  # on another Windows drive
        return absolute, absolute
