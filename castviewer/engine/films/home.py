"""Where a film's own project is kept."""

from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryFile

from castviewer.folders import data_folder
from castviewer.project.database import Database, is_project
from castviewer.video.film import fingerprint


def project_for(film: Path) -> Path:
    """Beside the film if that place is free and can be written to, else in the user's data folder."""
    content = fingerprint(film)
    beside = film.with_suffix(".cast")
    elsewhere = data_folder() / "projects" / f"{film.stem[:80]}-{content[:12]}.cast"
    if not elsewhere.exists() and _is_writable(film.parent) and (not beside.exists() or _holds(beside, content)):
        return beside
    elsewhere.parent.mkdir(parents=True, exist_ok=True)
    return elsewhere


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


def _is_writable(folder: Path) -> bool:
    try:
        TemporaryFile(dir=folder).close()  # permission bits do not tell, on network drives
    except OSError:
        return False
    return True


def _holds(project: Path, content: str) -> bool:
    """Whether the file is this film's project. A damaged or newer project is refused, not passed over."""
    if not is_project(project):
        return False
    with closing(Database(project, create=False)) as database:
        return bool(database.value("SELECT count(*) = 0 OR max(fingerprint = ?) FROM films", [content]))
