"""Taking other projects in, with no decoding. They are only read, and this one changes wholly or not at all."""

from collections.abc import Collection, Mapping
from contextlib import closing
from functools import partial
from pathlib import Path

from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.project.intake import Intake
from castviewer.project.models import KEPT_SCANS
from castviewer.project.project import Project


def take_in(project: Project, sources: Mapping[Path, Collection[str] | None], job: Job) -> tuple[list[int], list[str]]:
    """Each source comes with the fingerprints of the films to take, or None for all.

    Gives the films' ids, and a sentence for each source that cannot be read.
    """
    ids, kept, refused, taken = [], [], [], []
    report = job.stage("Taking projects in")

    def report_part(done: int, share: float) -> None:
        report((done + share) / len(sources))

    with project.changing():
        intake, has_scans = Intake(project), any(film.scanned for film in project.films.values())
        for done, (path, films) in enumerate(sources.items()):
            try:
                source = Project(path, is_guest=True)
            except CastviewerError as error:
                refused.append(str(error))
                continue
            with closing(source):
                own = intake.add(source, films, partial(report_part, done))
            # A scan that merely lay beside its film gives way to the models that the user names.
            kept += own if films is None or (has_scans and source.cast.history.done) else []
            ids += own
            taken.append(path)
        intake.finish()
        kept = [film for film in kept if film in intake.copied and project.films[film].is_scanned]
        project.change_setting(KEPT_SCANS, sorted({*project.setting(KEPT_SCANS, ()), *kept}))
    if taken:
        what = taken[0].name if len(taken) == 1 else f"{len(taken):,} projects"
        joined = f" People joined by name: {intake.joined:,}." if intake.joined else ""
        job.notice(f"Took in the scans and edits of {what}.{joined} Review asks about those who only look alike.")
    if intake.conflicts:
        job.notice(f"Names, fields or faces on which the projects disagree: {intake.conflicts:,}. This one's stand.")
    return ids, refused
