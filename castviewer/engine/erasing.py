"""The one edit without undo."""

import json
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path

from castviewer.common.log import empty_log
from castviewer.engine.films.home import related_projects
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.people.cache import erase_caches
from castviewer.people.recognition import likely_tracks
from castviewer.project.erasure import Erasure
from castviewer.project.films import stored_path
from castviewer.project.project import ERASURES, FOLDERS, PASSED_OVER, Project
from castviewer.project.records import Track
from castviewer.project.rewriting import Rewriter


class Eraser:
    """Crops, descriptors, caches and history leave the disk. Film files are never touched.

    Do not call it inside `project.changing()`: the whole file is written anew.
    """

    def __init__(self, project: Project) -> None:
        self._project = project

    def likely_faces(self, person: int) -> list[Track]:
        """The tracks that belong to nobody and look like this person, likeliest first."""
        cast = self._project.cast
        loose = [track for id, track in cast.footage.tracks.items() if not cast.owner(id) and track.origin != "object"]
        return likely_tracks(self._project, cast, cast.person(person), loose)

    def other_projects(self) -> list[Path]:
        """The known projects that share a film with this one."""
        return [other.path for other in related_projects(self._project, anywhere=True)]

    def film(self, film: int, job: Job | None = None) -> None:
        """Erase all that this project has found in a film and decided about it, and the people who are in no other."""
        self.films([film], job)

    def films(self, films: Iterable[int], job: Job | None = None) -> None:
        project = self._project
        chosen = [project.cast.film(film) for film in films]
        others = related_projects(project, anywhere=True)
        _erase(project, lambda: Erasure(project, films=[project.cast.film(film.id).id for film in chosen]))
        if holding := [str(other.path) for other in others if any(film.fingerprint in other.films for film in chosen)]:
            (job or Job()).notice(f"That footage is still in {', '.join(holding)}.")

    def person(
        self, person: int | None, tracks: Iterable[int] = (), everywhere: bool = True, job: Job | None = None
    ) -> None:
        """Erase a person or an object, and these `tracks` too. With `everywhere`, also from `other_projects`."""
        project, job = self._project, job or Job()

        def plan() -> Erasure:
            people = [] if person is None else [project.cast.person(person).id]
            erasure = Erasure(project, people=people, tracks=tracks)
            # The others go first, as only this project can tell who is meant if one of them must be tried again.
            failures = [failure for other in others if (failure := _erase_from(other, erasure, job))]
            if failures:
                advice = f"So nothing was erased from {project.path.name}. Put that right, or erase only there."
                raise CastviewerError("\n".join([*failures, advice]))
            return erasure

        others = self.other_projects() if everywhere else []
        name = project.cast.person(person).name if person else ""
        _erase(project, plan)
        for namesake in project.cast.named(name):
            job.notice(f"Person {namesake.id} has the same name, and was not erased.")


def _erase_from(other: Path, source: Erasure, job: Job) -> str | None:
    """Gives the reason if it cannot be done."""
    try:
        with closing(Project(other)) as project:
            trial = Erasure(project, source=source)
            if trial.people or trial.left or not all(film.is_scanned for film in project.films.values()):
                _erase(project, lambda: Erasure(project, source=source))
                job.notice(f"Erased from {other} too.")
    except CastviewerError as error:
        return f"In {other.parent}, {error}"
    return None


def _erase(project: Project, plan: Callable[[], Erasure]) -> None:
    project.refresh()
    with project.database.lock:
        with project.database.rewriting() as draft:
            project.reload()  # in case another program got in before the lock
            erasure = plan()
            with draft.transaction():
                Rewriter(draft, erasure).carry_out()
                for name, value in _settings_after(project, erasure).items():
                    draft.write("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, json.dumps(value)])
        erase_caches()
        empty_log()
        with project.changing():
            project.reload()


def _settings_after(project: Project, erasure: Erasure) -> dict[str, object]:
    """An erased film is not offered again, and a folder that held no other is forgotten."""
    settings: dict[str, object] = {ERASURES: project.setting(ERASURES, 0) + 1}
    if erasure.films and (folders := project.setting(FOLDERS)):
        staying = (stored_path(project.database, film) for film in project.films.keys() - erasure.films)
        homes = {str(folder) for path in staying for folder in path.parents}
        settings[FOLDERS] = {folder: near for folder, near in folders.items() if folder in homes}
        gone = [project.films[film].fingerprint for film in erasure.films]
        settings[PASSED_OVER] = [*project.setting(PASSED_OVER, ()), *gone]
    return settings
