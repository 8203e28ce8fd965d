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
from castviewer.engine.films.series import names_a_project, require_a_film
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.people.methods import DEFAULT_METHOD, require_method
from castviewer.project.cast import Cast
from castviewer.project.database import is_project
from castviewer.project.models import scanned_otherwise


def analyze(
    *films: AnyPath,
    project: AnyPath | None = None,
    models: AnyPath | None = None,
    method: str | None = None,
    people: int | None = None,
    job: Job | None = None,
    scheduler: str | None = None,
    names_from: Sequence[AnyPath] = (),
    afresh: bool = False,
    rescan: bool = False,
) -> Cast:
    """List the cast of films, or folders of them. The work is kept in `project`, so a second call is quick.

    Another project among the `films` is taken in, as is a film's own unless `afresh`. See also `Session.analyze`.
    With neither `method` nor `people`, the project keeps those that it had.
    If some files are bad, the rest are analysed, and then `FilmsFailed` is raised with their `cast`.
    """
    require_method(method or DEFAULT_METHOD)
    for known in (names_from := [names_from] if isinstance(names_from, str | os.PathLike) else names_from):
        if not is_project(Path(known)):  # better said before a long scan than after it
            raise CastviewerError(f"{known} is not a castviewer project, so no names can be taken from it.")
    with open_films(films, project, job, afresh) as session:
        job = job or Job()
        if method or people is not None:
            session.choose_method(method or session.method, people)
        session.films.notice_replaced(job)
        session.films.notice_new(job)
        try:
            cast = session.analyze(models, job, scheduler=scheduler, names_from=names_from, rescan=rescan)
        except FilmsFailed as error:
            raise FilmsFailed(session.films.refused + error.reasons, error.cast) from None
        if others := scanned_otherwise(session.project):
            what = f"{others[0].name} keeps its" if len(others) == 1 else f"{len(others):,} films keep their"
            job.notice(f"{what} cast by other face models, which cannot be compared. For a new scan, add --rescan.")
        if session.films.refused:
            raise FilmsFailed(session.films.refused, cast)
        return cast


def open(path: AnyPath, job: Job | None = None) -> Session:
    """Open a project; or a film's or folder's own project, which is made if need be. Nothing is analysed yet."""
    return Session(path) if names_a_project(Path(path)) else open_films([path], job=job)


def open_films(
    films: Iterable[AnyPath], project: AnyPath | None = None, job: Job | None = None, afresh: bool = False
) -> Session:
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
    session = _with_films(paths, project, job, afresh)
    if project is None and (other := edited_elsewhere(session)):
        job.notice(home.other_edits_notice(other, session.path))
    return session


def open_paths(paths: Sequence[Path], job: Job) -> Session:
    """Open whatever was given to the window: a project, or films and folders as `open_films` does."""
    if len(paths) == 1 and names_a_project(paths[0]):
        return Session(paths[0])
    return _with_films(paths, None, job)


def edited_elsewhere(session: Session) -> Path | None:
    """A project that shares a film with this one, and holds edits that this one lacks."""
    return home.edited_elsewhere(session.project)


def _with_films(paths: Sequence[Path], project: AnyPath | None, job: Job, afresh: bool = False) -> Session:
    files = film_files(paths, job)
    projects = list(filter(is_project, paths))
    first = projects[0] if projects else require_a_film(files)  # bad films must leave no new project behind
    if project is None and projects:
        project = first
    elif project is None:
        is_folder = os.path.isdir(paths[0])  # noqa: PTH112 (never raises)
        project = home.project_for_folder(paths[0], job) if is_folder else home.project_for_films(first, files, job)
    session = Session(project, create=True)
    try:
        session.films.add(files, job, afresh, found_in=filter(Path.is_dir, paths))
    except BaseException:
        session.close()
        raise
    return session
