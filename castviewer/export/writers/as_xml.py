"""Selects as Final Cut 7 XML, a sequence for each person.

OpenTimelineIO's adapter reads these files, but cannot write them: it drops the links between picture and sound,
and refuses rates such as 15 frames a second.
"""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from castviewer.export.selection import Selection
from castviewer.export.selects import Select, leading_film, selects_of
from castviewer.export.templating import fill
from castviewer.export.timecode import Clock
from castviewer.project.records import Film


class _Item(NamedTuple):
    """A select on a sequence. Premiere and Resolve count its source frames at the sequence's rate, not the clip's."""

    id: str
    film: Film
    start: int
    source: range
    places: list[int]  # its number on the picture's track, and on each of its channels'
    introduces_film: bool


class _Sequence(NamedTuple):
    id: int
    name: str
    clock: Clock
    leading: Film
    items: list[_Item]
    duration: int
    channels: int


def render(selection: Selection) -> bytes:
    introduced: set[int] = set()
    sequences = [
        _sequence(member.id, selection.labels[member.id], selects, introduced)
        for member, selects in selects_of(selection)
    ]
    return fill("selects.xml", title=selection.title, sequences=sequences, clock_of=Clock.of)


def _sequence(id: int, name: str, selects: list[Select], introduced: set[int]) -> _Sequence:
    leading = leading_film(selects)
    own = Clock.of(leading.clip)
    rate = own.rate if own.rate.denominator == 1001 else Fraction(own.base)  # the format has no other rates
    clock = Clock.starting_at(f"01:00:00{';' if own.is_drop_frame else ':'}00", rate) or own
    items, position = [], 0
    on_track: Counter[int] = Counter()
    for number, (film, frames) in enumerate(selects, 1):
        source = clock.frames(float(frames.start / film.clip.rate), float(frames.stop / film.clip.rate))
        tracks = range(1 + sum(sound.channels for sound in film.clip.sounds))
        on_track.update(tracks)
        places = [on_track[track] for track in tracks]
        items.append(_Item(f"clipitem-{id}-{number}", film, position, source, places, film.id not in introduced))
        introduced.add(film.id)
        position += len(source)
    return _Sequence(id, name, clock, leading, items, position, len(on_track) - 1)
