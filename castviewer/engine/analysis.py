"""The whole job: get the models, scan what needs it, and group."""

import os
from collections.abc import Iterable
from contextlib import closing
from time import monotonic

from castviewer.engine.cluster import ClusterScanners
from castviewer.engine.drawn_faces import with_drawn_faces
from castviewer.engine.films.locate import absent_films, find_nearby
from castviewer.engine.grouping import group_so_far, regroup
from castviewer.engine.job import Job
from castviewer.engine.pieces import describe_pieces
from castviewer.engine.scan import LocalScanners, scan_films
from castviewer.engine.trust import chosen_by_user, last_used
from castviewer.errors import CastviewerError
from castviewer.faces import hub
from castviewer.faces.models import Models, load_models
from castviewer.faces.settings import BUILT_IN, DEFAULT, is_built_in, is_retired
from castviewer.project.cast import Cast
from castviewer.project.film_summaries import damage_notices
from castviewer.project.project import Project
from castviewer.project.records import Film

_LIVE_GROUPING_SHARE = 0.05  # of the scan's time


class FilmsFailed(CastviewerError):
    """A sentence for each film that could not be added or scanned. `cast` is that of the rest."""

    def __init__(self, reasons: Iterable[str], cast: Cast) -> None:
        self.reasons = list(dict.fromkeys(reasons))
        self.cast = cast
        super().__init__("\n".join(self.reasons))


def models_setting(project: Project | None, asked: str | os.PathLike[str] | None = None) -> str:
    """What was asked for, else `CASTVIEWER_MODELS`, else what the project last used, else the default."""
    if chosen := asked or os.environ.get("CASTVIEWER_MODELS"):
        return chosen_by_user(os.fspath(chosen))
    return last_used(project) if project else DEFAULT


def analyse(
    project: Project,
    setting: str,
    job: Job,
    live: bool = False,
    threads: int | None = None,
    scheduler: str | None = None,
) -> None:
    """Bring the project up to date. With `live`, people are grouped as the scan goes."""
    find_nearby(project, absent_films(project))
    models = _models(project, setting, job)
    models = models and _compatible_with_every_film(project, setting, models, job)
    project.change_setting("models", setting)
    films = [film for film in project.films.values() if models and not _is_done(film, models)]
    errors = []
    if models and films:
        after_chunk = with_drawn_faces(project, films, models, _LiveGrouping(project, job) if live else job.check)
        scanners = (
            ClusterScanners(scheduler, setting, models, job) if scheduler else LocalScanners(models, threads, live)
        )
        with closing(scanners):
            errors = scan_films(project, films, models, job, after_chunk, scanners)
        if not errors:  # a new scan has replaced the faces that cut tracks were given
            describe_pieces(project, project.cast.footage.face_pieces, models)
    regroup(project, job)
    for notice in damage_notices(project.films.values()):
        job.notice(notice)
    if errors:
        raise FilmsFailed(map(str, errors), project.cast)


def project_models(project: Project) -> Models:
    """The models that the project's faces were described with, for describing more."""
    used = {(film.detector, film.embedder) for film in project.films.values() if film.detector}
    if any(is_retired(detector) for detector, _ in used):
        raise CastviewerError("This project was analysed with face models that are now retired: analyse it again.")
    setting = BUILT_IN if all(is_built_in(detector) for detector, _ in used) else last_used(project)
    try:
        models = load_models(setting, lambda _: None)
    except hub.DownloadError as error:
        raise CastviewerError(f"This needs the models that the project was analysed with, but {error}.") from error
    if used and not any(models.is_compatible(*names) for names in used):
        raise CastviewerError("The face models have changed since this project was analysed: analyse it again.")
    return models


def _models(project: Project, setting: str, job: Job) -> Models | None:
    """None if the scans there are must be left as they are."""
    downloading = setting == DEFAULT and hub.missing(hub.DEFAULT_FILES)
    try:
        return load_models(setting, job.stage("Downloading models") if downloading else lambda _: None)
    except hub.DownloadError as error:
        detectors = {film.detector for film in project.films.values() if film.detector}
        if all(is_built_in(detector) or is_retired(detector) for detector in detectors):
            job.notice(f"Using the weaker built-in detector: {error}. Analyse again to retry.")
            return load_models(BUILT_IN, lambda _: None)
        # Falling back would replace a better scan with a worse one.
        if all(film.is_scanned for film in project.films.values()):
            job.notice(f"The earlier scan is kept: {error}.")
            return None
        raise CastviewerError(f"This project was analysed with face models, but {error}.") from error


def _compatible_with_every_film(project: Project, setting: str, models: Models, job: Job) -> Models:
    """Two models' faces cannot be compared, so the models change only if every film can be scanned again."""
    outdated = [
        film for film in project.films.values() if film.scanned and (film.detector, film.embedder) != models.names
    ]
    if not outdated:
        return models
    reasons = dict.fromkeys((film.id for film in absent_films(project)), "is no longer at its place")
    reasons |= dict.fromkeys(project.cast.verdicts.locked, "is locked")
    film = next((film for film in outdated if film.id in reasons), None)
    if film is None:
        return models
    why = f"{film.path.name} {reasons[film.id]}, so it cannot be scanned again with other face models"
    if setting == DEFAULT and is_built_in(film.detector):
        models = load_models(BUILT_IN, lambda _: None)
    if not models.is_compatible(film.detector, film.embedder):
        raise CastviewerError(f"{why}.")
    job.notice(f"{why}: the built-in detector is kept.")
    return models


def _is_done(film: Film, models: Models) -> bool:
    return film.is_scanned and models.is_compatible(film.detector, film.embedder)


class _LiveGrouping:
    """Regroups after a chunk whenever that keeps within its share of the time."""

    def __init__(self, project: Project, job: Job) -> None:
        self._project = project
        self._job = job
        self._due = 0.0

    def __call__(self) -> None:
        started = monotonic()
        if started >= self._due:
            group_so_far(self._project, self._job)
            # The first time also loads libraries, so it says nothing of the next.
            self._due = started + ((monotonic() - started) / _LIVE_GROUPING_SHARE if self._due else 0)
