"""Checking screen time against random frames that the user has looked at."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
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
        frames, seen = 0, Counter[Person]()
        missed: dict[Person, list[Moment]] = defaultdict(list)
        mistaken: dict[Person, list[Moment]] = defaultdict(list)
        for moment in _dealt(cast):
            if moment not in cast.verdicts.seen:
                break  # frames ticked out of turn would not be a random sample
            frames += 1
            visible = {person for id in cast.verdicts.seen[moment] if (person := cast.find_person(id))}
            listed = {person for track in cast.tracks_at(*moment) if (person := cast.person_of(track.id))}
            seen.update(visible)
            for person in visible ^ listed:
                (missed if person in visible else mistaken)[person].append(moment)

        def finding(person: Person) -> Finding:
            misses, mistakes = missed[person], mistaken[person]
            listed = seen[person] - len(misses) + len(mistakes)
            inside = Tally(person.screen_time, listed, len(mistakes))
            outside = Tally(max(cast.duration - person.screen_time, 0), frames - listed, len(misses))
            return Finding(person, tuple(misses), tuple(mistakes), seen[person], estimate(inside, outside))

        return Report(frames, tuple(map(finding, cast.people)))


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
