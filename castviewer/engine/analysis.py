"""The whole job: get the models, scan what needs it, and group."""

import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from time import monotonic

from castviewer.engine.cluster import ClusterScanners
from castviewer.engine.describing import describe_pieces, with_drawn_faces
from castviewer.engine.films.locate import absent_films, find_nearby
from castviewer.engine.grouping import end_scans, group_so_far
from castviewer.engine.job import Job
from castviewer.engine.known_people import welcome
from castviewer.engine.leads import guessing_leads
from castviewer.engine.models import models_to_scan_with
from castviewer.engine.proposals import Proposals
from castviewer.engine.scan import LocalScanners, scan_films
from castviewer.errors import CastviewerError
from castviewer.faces.models import Models
from castviewer.project.cast import Cast
from castviewer.project.changes import Change
from castviewer.project.film_summaries import damage_notices
from castviewer.project.models import own_films, own_models
from castviewer.project.project import Project
from castviewer.project.records import Film

_LIVE_GROUPING_SHARE = 0.05  # of the scan's time


class FilmsFailed(CastviewerError):
    """A sentence for each film that could not be added or scanned. `cast` is that of the rest."""

    def __init__(self, reasons: Iterable[str], cast: Cast) -> None:
        self.reasons = list(dict.fromkeys(reasons))
        self.cast = cast
        super().__init__("\n".join(self.reasons))


def analyze(
    project: Project,
    asked_models: str | os.PathLike[str] | None,
    job: Job,
    live: bool = False,
    threads: int | None = None,
    scheduler: str | None = None,
    names_from: Sequence[str | os.PathLike[str]] = (),
) -> None:
    """Bring the project up to date. With `live`, people are grouped as the scan goes."""
    find_nearby(project, absent_films(project))
    before, errors = project.cast, []
    if chosen := models_to_scan_with(project, asked_models, job):
        setting, models = chosen
        is_new_choice = bool(asked_models) or not any(film.detector for film in project.films.values())
        show_people = _LiveGrouping(project, job) if live else job.check

        def keep_the_choice() -> None:
            """Not before a scan has begun to use the models: until then the project needs its old ones."""
            used = own_models(project)
            if is_new_choice and (not used or any(models.is_compatible(*names) for names in used)):
                project.change_setting("models", setting)

        def after_chunk() -> None:
            keep_the_choice()
            show_people()

        keep_the_choice()
        if films := [film for film in own_films(project) if not _is_done(film, models)]:
            scanners = (
                ClusterScanners(scheduler, setting, models, job) if scheduler else LocalScanners(models, threads, live)
            )
            with closing(scanners), guessing_leads(project, films if live else [], models, job):
                describing = with_drawn_faces(project, films, models, after_chunk)
                errors = scan_films(project, films, models, job, describing, scanners)
            if not errors:  # a new scan has replaced the faces that cut tracks were given
                pieces = project.cast.footage.face_pieces
                describe_pieces(project, [each for each in pieces if each.film in project.cast.provisional], models)
    is_scanned_again = not project.cast.provisional.isdisjoint(before.final)
    end_scans(project, job)
    if is_scanned_again:
        job.notice(f"Scanned again. {Change.between(before, project.cast).summary}")
    if project.next_options != project.options:
        job.notice(f"Regrouped. {Proposals(project).accept_all(job).summary}")
    welcome(project, before, names_from, job)
    for notice in damage_notices(project.films.values()):
        job.notice(notice)
    if errors:
        raise FilmsFailed(map(str, errors), project.cast)


def _is_done(film: Film, models: Models) -> bool:
    return film.is_scanned and models.is_compatible(film.detector, film.embedder)


class _LiveGrouping:
    """Groups after a chunk whenever that keeps within its share of the time."""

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
