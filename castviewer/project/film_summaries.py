"""A project's films side by side."""

from collections.abc import Iterable, Iterator, Mapping

from castviewer.project.cast import Cast
from castviewer.project.records import Film
from castviewer.project.spans import length


def film_labels(films: Mapping[int, Film]) -> dict[int, str]:
    return {id: film.name for id, film in films.items()}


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


def film_state(cast: Cast, film: Film, is_missing: bool) -> str:
    """In a few words."""
    if film.id in cast.verdicts.locked:
        state = "Locked"
    elif film.is_scanned:
        state = "Damaged" if film.unreadable else "Done"
    else:
        state = f"{film.scanned / film.duration:.0%} scanned" if film.scanned else "Waiting"
    return f"{state}, file missing" if is_missing else state
