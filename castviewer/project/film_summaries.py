"""A project's films side by side."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator
from operator import attrgetter
from os.path import commonprefix
from pathlib import Path
from typing import Any, NamedTuple

from castviewer.common.files import as_people_sort
from castviewer.project.cast import Cast, name_key
from castviewer.project.records import Film, Person, Track
from castviewer.project.spans import length


class FilmSummary(NamedTuple):
    film: Film
    state: str
    is_locked: bool
    is_missing: bool
    is_final: bool  # its scan has ended, and its people are known
    seconds: dict[Person, float]  # in which each face is visible, longest first
    words: str  # what a search looks through: its path from the other films, and its people's names and roles


STATES: dict[str, Callable[[FilmSummary], object]] = {
    "Any state": lambda _: True,
    "Still to scan": lambda each: not each.is_final,
    "Done": lambda each: each.is_final,
    "Nobody named": lambda each: each.seconds and not any(person.is_named for person in each.seconds),
    "Locked": lambda each: each.is_locked,
    "File missing": lambda each: each.is_missing,
    "Damaged": lambda each: each.film.unreadable,
}
ORDERS: dict[str, Callable[[FilmSummary, Person | None], Any]] = {
    "As added": lambda each, _: each.film.id,
    "Newest first": lambda each, _: -each.film.id,
    "By name": lambda each, _: as_people_sort(Path(each.film.name)),
    "Longest first": lambda each, _: -each.film.duration,
    "Most people first": lambda each, _: -len(each.seconds),
    "Most screen time first": lambda each, person: -(each.seconds[person] if person else sum(each.seconds.values())),
}


def film_summaries(cast: Cast, missing: Collection[int] = ()) -> list[FilmSummary]:
    summaries = []
    words = {person.id: name_key(f"{person.name} {person.role}") for person in cast.people if person.is_named}
    shared = len(commonprefix([film.path.parent.parts for film in cast.films.values()]))  # noqa: RUF071 (of parts)
    for id, times in screen_times(cast).items():
        film = cast.films[id]
        seconds = {cast.person(person): times[person] for person in sorted(times, key=lambda person: -times[person])}
        text = " ".join([name_key("/".join(film.path.parts[shared:])), *(words.get(person, "") for person in times)])
        state = _state(cast, film) + ", file missing" * (id in missing)
        summaries.append(
            FilmSummary(film, state, id in cast.verdicts.locked, id in missing, id in cast.final, seconds, text)
        )
    return summaries


def find_films(
    summaries: Iterable[FilmSummary], search: str, person: Person | None, state: str, order: str
) -> list[FilmSummary]:
    """Those with every word of the search, and with that person in them. See `STATES` and `ORDERS`."""
    words = name_key(search).split()
    found = (each for each in summaries if (person is None or person in each.seconds) and STATES[state](each))
    found = (each for each in found if all(word in each.words for word in words))
    return sorted(found, key=lambda each: ORDERS[order](each, person))


def tracks_in(person: Person, film: int) -> tuple[Track, ...]:
    first, stop = (find(person.tracks, film, key=attrgetter("film")) for find in (bisect_left, bisect_right))
    return person.tracks[first:stop]


def screen_times(cast: Cast) -> dict[int, dict[int, float]]:
    """By film, and then by person in the cast's order: the seconds in which their face is visible."""
    times: dict[int, dict[int, float]] = {film: {} for film in cast.films}
    for person in cast.people:
        for film, spans in cast.appearances(person.tracks).items():
            times[film][person.id] = length(spans)
    return times


def damage_notices(films: Iterable[Film]) -> Iterator[str]:
    for film in films:
        if film.unreadable:
            spans = ", ".join(f"{start:.1f}–{end:.1f} s" for start, end in film.unreadable[:5])
            more = f" and {len(film.unreadable) - 5} more" if len(film.unreadable) > 5 else ""
            yield f"{film.name} is damaged or cut short: {spans}{more} could not be read."


def _state(cast: Cast, film: Film) -> str:
    """In a few words."""
    if film.id in cast.verdicts.locked:
        return "Locked"
    if film.id in cast.final:
        return "Damaged" if film.unreadable else "Done"
    return f"{film.scanned / film.duration:.0%} scanned" if film.scanned else "Not scanned yet"
