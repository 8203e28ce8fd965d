"""A person's appearances as stretches of the original clips, for the editors' timelines."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from castviewer.errors import CastviewerError
from castviewer.export.selection import Selection
from castviewer.export.timecode import Clock
from castviewer.project.records import Film, Person
from castviewer.project.spans import joined


class Select(NamedTuple):
    film: Film
    frames: range  # counted from the clip's first, at its own rate


def selects_of(selection: Selection) -> list[tuple[Person, list[Select]]]:
    """For each member, by film and time. Handles stop at a clip's ends and at ranges left out."""
    if not selection.members:
        raise CastviewerError("There is nobody to make selects of.")
    return [
        (member, [select for film in selection.appearances[member.id] for select in _in_film(selection, member, film)])
        for member in selection.members
    ]


def leading_film(selects: Sequence[Select]) -> Film:
    """The film whose rate and size a timeline takes: the first at the rate that plays longest."""
    seconds: Counter[Fraction] = Counter()
    for film, frames in selects:
        seconds[film.clip.rate] += round(len(frames) / film.clip.rate)
    [(rate, _)] = seconds.most_common(1)
    return next(film for film, _ in selects if film.clip.rate == rate)


def _in_film(selection: Selection, member: Person, id: int) -> list[Select]:
    film, handles = selection.films[id], selection.choices.handles
    clock = Clock.of(film.clip)
    if selection.choices.whole_shots:
        shots = selection.cast.shots(track for track in member.tracks if track.film == id)
        return [Select(film, clock.frames(*span)) for span in shots[id]]
    padded = [
        part
        for start, end in selection.appearances[member.id][id]
        for part in selection.counted(id, (max(start - handles, 0.0), min(end + handles, film.duration)))
        if part[0] < end and start < part[1]
    ]
    return [Select(film, clock.frames(*span)) for span in joined(padded)]
