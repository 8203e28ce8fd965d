"""Grouping a project's tracks into people and objects, without decoding anything."""

from collections import defaultdict

from castviewer.engine.job import Job
from castviewer.people.constraints import constrain
from castviewer.people.evidence import Evidence
from castviewer.people.identity import identify
from castviewer.people.methods import DEFAULT_METHOD, Report, load_method, method_of, repeatable
from castviewer.project.cast import Cast
from castviewer.project.project import Project
from castviewer.project.records import Grouping, Track

_WAITING_SECONDS = 0.1


def regroup(project: Project, job: Job) -> None:
    """Bring the grouping up to date, starting again if the project changes meanwhile."""
    while not project.cast.is_grouped:
        report = job.stage("Grouping")
        while not project.regrouping.acquire(timeout=_WAITING_SECONDS):
            job.check()
        try:
            _group(project, job, report, provisional=False)
        finally:
            project.regrouping.release()


def group_so_far(project: Project, job: Job) -> None:
    """Show who a scan has found: by the quick default method, and tried once."""
    _group(project, job, lambda _: job.check(), provisional=True)


def _group(project: Project, job: Job, report: Report, provisional: bool) -> None:
    with project.database.lock:
        cast, revision = project.cast, project.revision
        method = DEFAULT_METHOD if provisional else method_of(project)
        people = None if provisional else project.setting("people")
    if cast.is_grouped:
        return
    objects = Evidence(project, cast, [track for track in cast.tracks.values() if track.origin == "object"])
    grouping, ids = Grouping(), cast.unused_ids()
    for faces in (Evidence(project, cast, tracks) for tracks in _comparable_faces(cast)):
        loaded = load_method(method)
        with repeatable():
            grouping |= identify(constrain(loaded.group(faces, people, report), faces), faces, ids)
    if objects.tracks:
        from castviewer.people.objects import group_objects  # loads numba

        with repeatable():
            grouping |= identify(constrain(group_objects(objects, lambda _: job.check()), objects), objects, ids)
    with project.changing():
        if project.revision == revision:
            project.set_grouping(grouping, provisional)


def _comparable_faces(cast: Cast) -> list[list[Track]]:
    """The face tracks, by embedder. There are two while other models are partway through a series."""
    usual = next((film.embedder for film in cast.films.values() if film.embedder), "")
    faces = defaultdict(list)
    for track in cast.tracks.values():
        if track.origin != "object":
            faces[cast.films[track.film].embedder or usual].append(track)
    return list(faces.values())
