"""Questions about a cast that change nothing."""

from collections.abc import Iterable
from threading import Lock

from scipy.special import expit

from castviewer.errors import CastviewerError
from castviewer.people.evidence import Evidence
from castviewer.people.resemblance import Resemblance
from castviewer.project import company
from castviewer.project.cast import Cast
from castviewer.project.project import Project
from castviewer.project.records import Span


class Inspector:
    """People and tracks are given by id. Only faces are compared, never objects."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._lock = Lock()
        self._resemblance: Resemblance | None = None

    def likeness(self) -> dict[int, float]:
        """By track, how like the rest of its person it is, from 0 to 1: the odd ones are lowest."""
        cast = self._project.cast
        with self._lock:
            odds = self._measured(cast).with_own_person(cast) if cast.people else {}
        return {track: float(expit(each)) for track, each in odds.items()}

    def likely_people(self, tracks: Iterable[int]) -> list[int]:
        """Whose these tracks may be, likeliest first."""
        cast = self._project.cast
        faces = [cast.tracks[id] for id in tracks if id in cast.tracks and cast.tracks[id].origin != "object"]
        with self._lock:
            odds = self._measured(cast).with_people(cast, faces) if faces else {}
        return sorted(odds, key=lambda person: -odds[person])

    def propose_split(self, person: int) -> list[int]:
        """The tracks to take from a person who may be two. `Editor.move` makes the split."""
        cast = self._project.cast
        whole = cast.person(person)
        if len(whole.tracks) < 2 or whole not in cast.people:
            raise CastviewerError("A split can only be proposed for a person with two or more tracks.")
        with self._lock:
            return [track.id for track in self._measured(cast).split(whole.tracks)]

    def time_together(self) -> dict[tuple[int, int], float]:
        """Seconds in which two people's faces are both visible, under both orders of the pair."""
        cast = self._project.cast
        shared = company.time_together(cast, cast.people)
        return {pair: time for (a, b), time in shared.items() for pair in ((a.id, b.id), (b.id, a.id))}

    def shots_with(self, people: Iterable[int], without: Iterable[int] = ()) -> dict[int, list[Span]]:
        """By film, the shots that hold all of `people` and none of `without`."""
        cast = self._project.cast
        return company.shots_with(cast, list(map(cast.person, people)), list(map(cast.person, without)))

    def _measured(self, cast: Cast) -> Resemblance:
        faces = [track for track in cast.tracks.values() if track.origin != "object"]
        if self._resemblance is None or self._resemblance.tracks != faces:
            self._resemblance = Resemblance(Evidence(self._project, cast, faces))
        return self._resemblance
