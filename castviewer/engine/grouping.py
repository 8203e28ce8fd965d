"""Grouping a project's tracks into people, without decoding anything."""

from castviewer.engine.job import Job
from castviewer.people.constraints import constrain
from castviewer.people.evidence import Evidence
from castviewer.people.identity import identify
from castviewer.people.methods import DEFAULT_METHOD, load_method
from castviewer.project.project import Project


def regroup(project: Project, job: Job, provisional: bool = False) -> None:
    """Bring the grouping up to date, starting again if the project changes meanwhile.

    A `provisional` grouping shows who has been found so far: by the quick default method, and tried once.
    """
    while True:
        with project.database.lock:
            cast, revision = project.cast, project.revision
            method = DEFAULT_METHOD if provisional else project.setting("method", DEFAULT_METHOD)
            people = None if provisional else project.setting("people")
        if cast.is_grouped:
            return
        report = (lambda _: job.check()) if provisional else job.stage("Grouping")
        evidence = Evidence(project, cast, [track for track in cast.tracks.values() if track.origin != "object"])
        grouping = {}
        if evidence.tracks:
            groups = load_method(method).group(evidence, people, report)
            grouping = identify(constrain(groups, evidence), evidence, cast.unused_ids())
        with project.changing():
            if project.revision == revision:
                project.set_grouping(grouping, provisional)
        if provisional:
            return
