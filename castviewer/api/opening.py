"""From what the user names to an open project."""

from collections.abc import Iterable
from pathlib import Path

from castviewer.api.session import AnyPath, Session
from castviewer.engine.films.files import film_files
from castviewer.engine.films.series import require_a_film
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.project.database import is_project


def open(path: AnyPath) -> Session:
    """Open a project; or a film's or folder's own project, which is made if need be. Nothing is analysed yet."""
    path = Path(path)
    if is_project(path) or path.suffix.lower() == ".cast":
        return Session(path)
    return open_films([path])


def open_films(films: Iterable[AnyPath], project: AnyPath | None = None, job: Job | None = None) -> Session:
    """Open or make a project, by default the first film's or folder's own, and add the films to it.

    Bad files are left out and listed in `session.films.refused`, unless all are bad.
    """
    from castviewer.engine.films.home import project_for, project_for_folder

    paths = [Path(film) for film in films]
    if not paths:
        if project is None:
            raise CastviewerError("No film was given.")
        return Session(project)
    files = film_files(paths)
    first = require_a_film(files)  # bad films must leave no new project behind
    project = project or (project_for_folder(paths[0]) if paths[0].is_dir() else project_for(first))
    session = Session(project, create=True)
    try:
        session.films.add(files, job)
    except BaseException:
        session.close()
        raise
    return session
