"""Checking screen time against random frames that the user has looked at."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from random import Random
from typing import NamedTuple

from castviewer.errors import CastviewerError
from castviewer.people.review.interval import Estimate, Tally, estimate
from castviewer.project.cast import Cast
from castviewer.project.editor import Editor
from castviewer.project.project import Project
from castviewer.project.records import Film, Person
from castviewer.project.spans import length, without

_SEED = "audit seed"


class Moment(NamedTuple):
    film: int
    time: float


class Finding(NamedTuple):
    person: Person
    missed: tuple[Moment, ...]  # visible to the user, and not in the cast
    mistaken: tuple[Moment, ...]  # in the cast, and not visible
    seen: int  # frames in which the user saw them
    screen_time: Estimate


class Report(NamedTuple):
    frames: int
    findings: tuple[Finding, ...]  # in the cast's order


class Audit:
    """Look at `next_frame`, `tick` who is visible, and read the `report`."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @property
    def seed(self) -> int:
        return _seed(self._project.cast)

    def restart(self, seed: int) -> None:
        """Deal other frames. Going back to a seed brings its ticks back."""
        Editor(self._project).remember("Start a new audit", _SEED, seed)

    def next_frame(self) -> Moment:
        cast = self._project.cast
        if not all(film.is_scanned for film in cast.films.values()):
            raise CastviewerError("The audit can start once the analysis has finished.")
        moment = next((each for each in _dealt(cast) if each not in cast.verdicts.seen), None)
        if moment is None:
            raise CastviewerError("There is nothing to audit: no part of a film is counted.")
        return moment

    def tick(self, moment: Moment, people: Iterable[int]) -> None:
        """These people's faces, and no other listed person's, are visible in that frame."""
        Editor(self._project).see(moment.film, moment.time, people)

    def report(self) -> Report:
        cast = self._project.cast
        sample = Sample(cast, cast.films)

        def finding(person: Person) -> Finding:
            seen, listed = sample.frames_with([person])
            missed, mistaken = (
                tuple(sample.moments[at] for at in sorted(each)) for each in (seen - listed, listed - seen)
            )
            estimated = sample.estimate([person], person.screen_time, cast.duration)
            return Finding(person, missed, mistaken, len(seen), estimated)

        return Report(sample.count(), tuple(map(finding, cast.people)))


class Sample:
    """The audited frames that lie in some films. Those of any one film are a random sample of it, too."""

    def __init__(self, cast: Cast, films: Collection[int]) -> None:
        # Frames ticked out of turn would not be a random sample.
        ticked = takewhile(cast.verdicts.seen.__contains__, _dealt(cast))
        self.moments = [moment for moment in ticked if moment.film in films]
        self._counts = Counter(moment.film for moment in self.moments)
        self._seen: dict[int, set[int]] = defaultdict(set)  # by person, places in `moments`
        self._listed: dict[int, set[int]] = defaultdict(set)
        for at, moment in enumerate(self.moments):
            for person in filter(None, map(cast.find_person, cast.verdicts.seen[moment])):
                self._seen[person.id].add(at)
            for person in filter(None, (cast.person_of(track.id) for track in cast.tracks_at(*moment))):
                self._listed[person.id].add(at)

    def count(self, film: int | None = None) -> int:
        return self._counts[film] if film else len(self.moments)

    def frames_with(self, people: Sequence[Person], film: int | None = None) -> tuple[set[int], set[int]]:
        """The places of the frames in which the user saw any of them, and of those in which the cast has any."""
        seen, listed = (
            {at for person in people for at in frames[person.id] if film in (None, self.moments[at].film)}
            for frames in (self._seen, self._listed)
        )
        return seen, listed

    def estimate(self, people: Sequence[Person], seconds: float, duration: float, film: int | None = None) -> Estimate:
        """The true time in which any of them is visible, where the cast gives `seconds` of `duration`."""
        seen, listed = self.frames_with(people, film)
        inside = Tally(seconds, len(listed), len(listed - seen))
        outside = Tally(max(duration - seconds, 0), self.count(film) - len(listed), len(seen - listed))
        return estimate(inside, outside)


def _seed(cast: Cast) -> int:
    return cast.verdicts.remembered.get(_SEED, 0)


def _dealt(cast: Cast) -> Iterator[Moment]:
    """Uniform over the time that counts. Adding a film or leaving out a range moves none of the other frames."""
    streams = [_arrivals(film, cast) for film in cast.films.values()]
    return (moment for _, moment in heapq.merge(*streams))


def _arrivals(film: Film, cast: Cast) -> Iterator[tuple[float, Moment]]:
    """A Poisson process at a rate of the film's length, so that films take turns in proportion."""
    counted = without([(0.0, film.duration)], cast.verdicts.left_out.get(film.id, ()))
    random, turn = Random(f"{_seed(cast)} {film.fingerprint}"), 0.0
    while length(counted) >= 1 / film.rate:
        turn += random.expovariate(film.duration)
        time = random.random() * film.duration
        if any(start <= time < end for start, end in counted):
            yield turn, Moment(film.id, time)
