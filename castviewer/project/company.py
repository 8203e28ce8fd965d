"""Who appears with whom."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations

from castviewer.project.cast import Cast
from castviewer.project.project import Project
from castviewer.project.records import Person, Span, Track
from castviewer.project.scenes import Scenes
from castviewer.project.spans import stretches

TOGETHER = ("frame", "shot", "scene")

Shared = dict[tuple[Person, Person], float]
SpansOf = Callable[[Iterable[Track]], dict[int, list[Span]]]


def spans_finder(project: Project, cast: Cast, together: str) -> SpansOf:
    """What gives the frames, shots or scenes that hold some tracks, by film."""
    finders: tuple[SpansOf, ...] = cast.appearances, cast.shots, partial(Scenes(project).holding, cast)
    return finders[TOGETHER.index(together)]


def time_together(cast: Cast, people: Iterable[Person], spans_of: SpansOf | None = None) -> Shared:
    """For each pair once, in the order given, the seconds in which their spans overlap.

    By default that is while both faces are visible. No gap is joined, or two sides of a conversation would count.
    """
    shared: Shared = defaultdict(float)
    for in_film in shared_by_film(people, spans_of or cast.appearances).values():
        for pair, seconds in in_film.items():
            shared[pair] += seconds
    return {pair: seconds for pair, seconds in shared.items() if round(seconds, 1)}


def shared_by_film(people: Iterable[Person], spans_of: SpansOf) -> dict[int, Shared]:
    """By film and pair, the seconds in which their spans overlap. What is absent reads as 0."""
    by_film: dict[int, list[tuple[Person, list[Span]]]] = defaultdict(list)
    for person in people:
        for film, spans in spans_of(person.tracks).items():
            by_film[film].append((person, spans))
    shared: dict[int, Shared] = defaultdict(lambda: defaultdict(float))
    for film, lanes in by_film.items():
        for (start, end), present in stretches(lanes):
            for pair in combinations(present, 2):
                shared[film][pair] += end - start
    return shared


def shots_with(cast: Cast, present: Sequence[Person], absent: Sequence[Person]) -> dict[int, list[Span]]:
    """By film, the shots that hold all of `present` and none of `absent`. Neighbouring shots are one span."""

    def shots(tracks: Iterable[Track]) -> set[tuple[int, int]]:
        return {(track.film, cast.films[track.film].shot_at(track.start)) for track in tracks}

    kept = {(film.id, shot) for film in cast.films.values() for shot in range(len(film.cuts) + 1)}
    kept.intersection_update(*(shots(person.tracks) for person in present))
    kept.difference_update(*(shots(person.tracks) for person in absent))
    counted = cast.counted((film, cast.films[film].shot_span(shot)) for film, shot in sorted(kept))
    return {film: spans for film, spans in counted.items() if spans}
