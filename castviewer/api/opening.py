"""From what the user names to an open project: one rule for the window, the command line and Python."""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from castviewer.api.session import AnyPath, Session
from castviewer.engine.analysis import FilmsFailed
from castviewer.engine.films import home
from castviewer.engine.films.files import film_files
from castviewer.engine.films.series import require_a_film
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.people.methods import DEFAULT_METHOD, require_method
from castviewer.project.cast import Cast
from castviewer.project.database import is_project


def analyze(
    *films: AnyPath,
    project: AnyPath | None = None,
    models: AnyPath | None = None,
    method: str | None = None,
    people: int | None = None,
    job: Job | None = None,
    scheduler: str | None = None,
) -> Cast:
    """List the cast of films, or folders of them. The work is kept in `project`, so a second call is quick.

    With neither `method` nor `people`, the project keeps those that it had.
    If some files are bad, the rest are analysed, and then `FilmsFailed` is raised with their `cast`.
    """
    require_method(method or DEFAULT_METHOD)
    with open_films(films, project, job) as session:
        if method or people is not None:
            session.choose_method(method or session.method, people)
        session.films.notice_replaced(job or Job())
        try:
            cast = session.analyze(models, job, scheduler=scheduler)
        except FilmsFailed as error:
            raise FilmsFailed(session.films.refused + error.reasons, error.cast) from None
        if session.films.refused:
            raise FilmsFailed(session.films.refused, cast)
        return cast


def open(path: AnyPath, job: Job | None = None) -> Session:
    """Open a project; or a film's or folder's own project, which is made if need be. Nothing is analysed yet."""
    return Session(path) if _names_a_project(Path(path)) else open_films([path], job=job)


def open_films(films: Iterable[AnyPath], project: AnyPath | None = None, job: Job | None = None) -> Session:
    """Open or make a project, by default the first film's or folder's own, and add the films to it.

    Bad files are left out and listed in `session.films.refused`, unless all are bad. The job is told which project
    it is, if not the obvious one, and of another that holds edits to these films. With no job, standard error is.
    """
    job = job or Job(on_notice=partial(print, file=sys.stderr))
    paths = [Path(film) for film in films]
    if not paths:
        if project is None:
            raise CastviewerError("No film was given.")
        return Session(project)
    session = _with_films(paths, project, job)
    if project is None and (other := edited_elsewhere(session)):
        job.notice(home.other_edits_notice(other, session.path))
    return session


def open_paths(paths: Sequence[Path], job: Job) -> Session:
    """Open whatever was given to the window: a project, or films and folders as `open_films` does."""
    if len(paths) == 1 and _names_a_project(paths[0]):
        return Session(paths[0])
    return _with_films(paths, None, job)


def edited_elsewhere(session: Session) -> Path | None:
    """A project that shares a film with this one, and holds edits that this one lacks."""
    return home.edited_elsewhere(session.project)


def _names_a_project(path: Path) -> bool:
    return path.suffix.lower() == ".cast" or is_project(path)


def _with_films(paths: Sequence[Path], project: AnyPath | None, job: Job) -> Session:
    files = film_files(paths, job)
    first = require_a_film(files)  # bad films must leave no new project behind
    if project is None:
        is_folder = os.path.isdir(paths[0])  # noqa: PTH112 (never raises)
        project = home.project_for_folder(paths[0], job) if is_folder else home.project_for_films(first, files, job)
    session = Session(project, create=True)
    try:
        session.films.add(files, job)
    except BaseException:
        session.close()
        raise
    return session
