"""Where the project of a film, of several films or of a folder is kept."""

from collections.abc import Sequence
from contextlib import closing, suppress
from hashlib import sha256
from itertools import count
from os import fsencode
from pathlib import Path
from tempfile import TemporaryFile

from castviewer.engine.films.files import film_files
from castviewer.engine.films.series import require_a_film
from castviewer.errors import CastviewerError
from castviewer.files import draft_of
from castviewer.folders import data_folder
from castviewer.project.database import Database, is_project
from castviewer.project.project import Project
from castviewer.video.film import fingerprint

_AND_OTHERS = " and others"


def project_for(film: Path) -> Path:
    """Beside the film if that place is free and can be written to, else in the user's data folder."""
    content = fingerprint(film)
    beside = film.with_suffix(".cast")
    elsewhere = data_folder() / "projects" / f"{film.stem[:80]}-{content[:12]}.cast"
    if not elsewhere.exists() and _is_writable(film.parent) and (not beside.exists() or _holds(beside, content)):
        return beside
    elsewhere.parent.mkdir(parents=True, exist_ok=True)
    return elsewhere


def project_for_several(paths: Sequence[Path]) -> Path:
    """For films opened together: beside the first one's own project, which is left to that film.

    Fewer or more films of the same series lead to the same project.
    """
    if paths[0].is_dir():
        return project_for_folder(paths[0])
    files = sorted(film_files(paths))
    first = require_a_film(files)
    own, contents = project_for(first), _contents(files)
    try:
        require_a_film(file for file in files if file != first)
    except CastviewerError:
        return own
    in_own = _films_in(own)
    if len(contents) == 1 or (len(in_own) > 1 and _is_same_series(in_own, contents)):
        return own
    endings = (f" {number}" if number > 1 else "" for number in count(1))
    places = (own.with_stem(f"{first.stem[:70]}{_AND_OTHERS}{ending}") for ending in endings)
    place = next(each for each in places if not each.exists() or _is_same_series(_films_in(each), contents))
    if len(in_own) == 1 and not place.exists():  # so its scan and its names carry over
        _copy(own, place)
    return place


def project_for_folder(folder: Path) -> Path:
    """Inside a folder of films if that can be written to, else in the user's data folder."""
    folder = folder.resolve()
    name = folder.name[:80] or "Films"
    inside = folder / f"{name}.cast"
    elsewhere = data_folder() / "projects" / f"{name}-{sha256(bytes(folder)).hexdigest()[:12]}.cast"
    if not elsewhere.exists() and _is_writable(folder):
        return inside
    elsewhere.parent.mkdir(parents=True, exist_ok=True)
    return elsewhere


def edited_elsewhere(project: Project) -> Path | None:
    """A project nearby that shares a film with this one, and holds edits that this one lacks."""
    films = project.films.values()
    nearby = {*project.path.parent.glob(f"*{_AND_OTHERS}*.cast"), *(film.path.with_suffix(".cast") for film in films)}
    contents, edits = {film.fingerprint for film in films}, _edits(project.database)
    for path in sorted(nearby):
        with suppress(CastviewerError, OSError):  # opening it would name the cause
            if not path.samefile(project.path) and contents & _films_in(path):
                with closing(Database(path, create=False)) as other:
                    if _edits(other) - edits:
                        return path
    return None


def _edits(database: Database) -> set[tuple[str]]:
    return set(database.rows("SELECT decisions FROM edits WHERE NOT undone"))


def _is_writable(folder: Path) -> bool:
    try:
        TemporaryFile(dir=folder).close()  # permission bits do not tell, on network drives
    except OSError:
        return False
    return True


def _holds(project: Path, content: str) -> bool:
    """Whether the file is this film's project. A damaged or newer project is refused, not passed over."""
    films = _films_in(project)
    return content in films if films else is_project(project)


def _films_in(project: Path) -> set[str]:
    if not is_project(project):
        return set()
    with closing(Database(project, create=False)) as database:
        return {content for (content,) in database.rows("SELECT fingerprint FROM films")}


def _contents(files: list[Path]) -> set[str]:
    contents = set()
    for file in files:
        with suppress(OSError, CastviewerError):  # adding it will name the cause
            contents.add(fingerprint(file))
    return contents


def _is_same_series(held: set[str], opened: set[str]) -> bool:
    return bool(held) and (held <= opened or opened <= held)


def _copy(project: Path, place: Path) -> None:
    with closing(Database(project, create=False)) as database, draft_of(place) as draft:
        database.rows("VACUUM INTO CAST(? AS TEXT)", [fsencode(draft)])
