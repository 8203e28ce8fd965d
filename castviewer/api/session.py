"""An open project."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Self

import numpy as np

from castviewer.engine import analysis
from castviewer.engine.describing import FilmEditor
from castviewer.engine.drawing import Drawing
from castviewer.engine.erasing import Eraser
from castviewer.engine.films.home import notice_outdated
from castviewer.engine.films.locate import film_video
from castviewer.engine.films.series import Series
from castviewer.engine.finding import Finder
from castviewer.engine.job import Job
from castviewer.engine.models import release_scans
from castviewer.engine.portraits import face_picture, portrait
from castviewer.engine.proposals import Proposals, checked_options
from castviewer.engine.shots import ShotFinder
from castviewer.errors import CastviewerError
from castviewer.export.formats import Choices
from castviewer.export.preview import Glimpse, preview
from castviewer.export.run import export
from castviewer.export.selection import Selection
from castviewer.people.methods import DEFAULT_METHOD
from castviewer.project.cast import Cast
from castviewer.project.project import Project
from castviewer.project.records import Person
from castviewer.project.scenes import Scenes
from castviewer.project.tracks import read_crop
from castviewer.video.film import Video

# These load scipy or numba, which quick commands must not wait for. Each is imported by the property that needs it.
if TYPE_CHECKING:
    from castviewer.engine.inspection import Inspector
    from castviewer.engine.research.distances import Distances
    from castviewer.engine.research.priors import Priors
    from castviewer.export.figures.tables import Figures
    from castviewer.imports.prior_files import PriorFiles
    from castviewer.people.review.audit import Audit
    from castviewer.people.review.queue import Review

AnyPath = str | os.PathLike[str]


class Session:
    """An open project. Any thread may use it. Everything is saved as it happens; close it, or use `with`.

    cast       the people, tracks and films as they stand
    edit       every edit, with undo
    draw       a missed face or an object, followed through its shot
    find       people, from photos of them
    shots      the search for shots, and the films' subtitles
    scenes     each film's scenes, and splitting and joining them
    films      adding, locking and relinking films
    proposals  what grouping would now do differently, and other methods' casts
    erase      a film or a person, for good
    """

    def __init__(self, project: AnyPath, create: bool = False) -> None:
        self.project = Project(Path(project), create)
        self.edit = FilmEditor(self.project)
        self.draw = Drawing(self.project)
        self.find = Finder(self.project)
        self.shots = ShotFinder(self.project)
        self.scenes = Scenes(self.project)
        self.erase = Eraser(self.project)
        self.films = Series(self.project)
        self.proposals = Proposals(self.project)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.project.close()

    @property
    def path(self) -> Path:
        return self.project.path

    @property
    def cast(self) -> Cast:
        return self.project.cast

    @property
    def method(self) -> str:
        return self.project.next_options.method

    @property
    def people_wanted(self) -> int | None:
        return self.project.next_options.people

    @cached_property
    def inspect(self) -> "Inspector":
        """Likeness, proposed splits, and who appears with whom."""
        from castviewer.engine.inspection import Inspector

        return Inspector(self.project)

    @property
    def distances(self) -> "Distances":
        """Each method's distances between tracks, and its scores."""
        from castviewer.engine.research.distances import Distances

        return Distances(self.project)

    @property
    def priors(self) -> "Priors":
        """Switching and teaching the priors of the method `aidm`."""
        from castviewer.engine.research.priors import Priors

        return Priors(self.project)

    @property
    def prior_files(self) -> "PriorFiles":
        """Importing and exporting priors and landmarks."""
        from castviewer.imports.prior_files import PriorFiles

        return PriorFiles(self.project)

    @cached_property
    def review(self) -> "Review":
        """The questions most worth answering."""
        from castviewer.people.review.queue import Review

        return Review(self.project, self.proposals.grouper)

    @property
    def audit(self) -> "Audit":
        """Screen time checked on random frames."""
        from castviewer.people.review.audit import Audit

        return Audit(self.project)

    def subscribe(self, listener: Callable[[], None]) -> None:
        """Call `listener` whenever `cast` may have changed, on the thread that changed it."""
        self.project.on_change.append(listener)

    def changing(self) -> AbstractContextManager[None]:
        """The changes inside `with` are saved together or, after an error, not at all."""
        return self.project.changing()

    def refresh(self) -> None:
        """Take in what other programs have changed."""
        self.project.refresh()

    def add_film(self, film: AnyPath) -> int:
        """Add a film for the next `analyze`, and give its id. One that is there already is not added twice."""
        if ids := self.films.add([film]):
            return ids[0]
        raise CastviewerError("\n".join(self.films.refused))

    def choose_method(self, method: str = DEFAULT_METHOD, people: int | None = None) -> None:
        """How the next `analyze` or `regroup` groups, and into how many people; None leaves that to the method."""
        self.project.choose_options(checked_options(method, people))

    def analyze(
        self,
        models: AnyPath | None = None,
        job: Job | None = None,
        live: bool = False,
        threads: int | None = None,
        scheduler: str | None = None,
        names_from: Sequence[AnyPath] = (),
        rescan: bool = False,
    ) -> Cast:
        """Scan new and unfinished films. The others change only if other `models` or another method were chosen.

        `models` is a folder, "none" or "default"; without it a project keeps its own.
        With `live`, `cast` fills while the scan runs.
        `scheduler` is the address of a Dask scheduler whose workers scan.
        `names_from` are projects whose named people are looked for in the new films or, if none is new, in all.
        With `rescan`, films that were taken in with a scan by other models are scanned again.
        """
        if rescan:
            release_scans(self.project)
        analysis.analyze(self.project, models, job or Job(), live, threads, scheduler, names_from)
        return self.cast

    def regroup(self, job: Job | None = None) -> Cast:
        """Accept every proposal, as one edit. It decodes nothing. The job gets a notice of what changed."""
        job = job or Job()
        if (change := self.proposals.accept_all(job)).moved:
            job.notice(f"Regrouped. {change.summary}")
        return self.cast

    def export(self, format: str, output: AnyPath | BinaryIO, job: Job | None = None, **choices: Any) -> None:
        """Write the cast in one of `export.formats.FORMATS`. The keywords are those of `export.formats.Choices`."""
        destination = Path(output) if isinstance(output, str | os.PathLike) else output
        notice_outdated(self.project, job or Job(on_notice=partial(print, file=sys.stderr)))
        export(self.project, format, destination, Choices(**choices), job or Job())

    def preview(self, format: str, choices: Choices, job: Job) -> Glimpse:
        return preview(self.project, format, choices, job)

    def table(self, name: str, **choices: Any) -> list[dict[str, Any]]:
        """The rows of one of `export.formats.TABLES`. It takes `by`, `together`, `people` and `films`."""
        return self.figures(Choices(**choices), Job()).table(name).rows

    def figures(self, choices: Choices, job: Job) -> "Figures":
        """The tables behind the charts, of the cast as it is now."""
        from castviewer.export.figures.tables import Figures

        return Figures(Selection(self.project, choices, job), choices.by)

    def video(self, film: int) -> Video:
        """The film's file, for a `Reader`."""
        return film_video(self.project, self.cast.film(film).id)

    def face_picture(self, face: int) -> np.ndarray | None:
        """A face's crop as BGR pixels to show: brightened if dark, and without what lies past the picture's edge."""
        return face_picture(self.project, face)

    def portrait(self, person: Person) -> np.ndarray | None:
        """The `face_picture` that shows them best, or the one that the user chose."""
        return portrait(self.project, person)

    def crop(self, face: int) -> bytes | None:
        """A face's square picture as JPEG, or None if a new scan has replaced it."""
        return read_crop(self.project.database, face)
