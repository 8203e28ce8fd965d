"""For Final Cut Pro: an event with the clips, a keyword range for each appearance, and the selects as projects.

Version 1.9 is the last that is one file rather than a bundle. Times are exact fractions of a second, and a clip's
count from midnight by its timecode.
"""

from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from castviewer.export.media import Media
from castviewer.export.selection import Selection
from castviewer.export.selects import Stringout, end_to_end, leading_film, stringouts
from castviewer.export.templating import fill
from castviewer.export.timecode import Clock
from castviewer.project.records import Film

# The rates that a project may have, as Final Cut spells them.
_RATES = {Fraction(rate): str(rate) for rate in (24, 25, 30, 50, 60)} | {
    Fraction(rate * 1000, 1001): f"{rate / 1.001:.2f}" for rate in (24, 30, 60)
}


class _Range(NamedTuple):
    start: Fraction
    duration: Fraction


class _Item(NamedTuple):
    film: Media
    offset: Fraction
    source: _Range
    keywords: list[tuple[str, _Range]]


class _Project(NamedTuple):
    name: str
    clock: Clock
    leading: Film
    items: list[_Item]
    whole: _Range


def render(selection: Selection) -> bytes:
    parts = stringouts(selection)
    films = {select.film.key: select.film for select in end_to_end(parts)}
    keywords: dict[str, list[tuple[str, _Range]]] = {key: [] for key in films}
    for member in selection.members:
        for id, spans in selection.appearances[member.id].items():
            for media in (each for each in selection.media[id] if each.key in films):
                name = selection.keywords[member.id]
                keywords[media.key] += [(name, _in_clip(media, *span)) for span in media.own(*spans)]
    return fill(
        "selects.fcpxml",
        title=selection.title,
        films=[(film, _in_clip(film, 0, film.duration), keywords[key]) for key, film in films.items()],
        projects=[_project(part, keywords) for part in parts],
        clock_of=Clock.of,
        layout_of=selection.layout,
        rates=_RATES,
    )


def _in_clip(film: Film, start: float, end: float) -> _Range:
    clock = Clock.of(film.clip)
    frames = clock.frames(start, end)
    return _Range((clock.start + frames.start) / clock.rate, len(frames) / clock.rate)


def _project(part: Stringout, keywords: dict[str, list[tuple[str, _Range]]]) -> _Project:
    leading = leading_film(part.selects)
    own = leading.clip.rate
    clock = Clock.of(leading.clip).timeline(min(_RATES, key=lambda rate: (rate % own != 0, abs(rate - own))))
    sources = []
    for select in part.selects:  # Final Cut refuses an edit that falls between two of the project's frames
        start, duration = _in_clip(*select)
        frames = clock.frames(float(start), float(start + duration))
        sources.append(_Range(frames.start / clock.rate, len(frames) / clock.rate))
    *offsets, end = accumulate((source.duration for source in sources), initial=clock.start / clock.rate)
    items = [
        _Item(film, offset, source, [each for each in keywords[film.key] if _overlap(each[1], source)])
        for (film, *_), offset, source in zip(part.selects, offsets, sources, strict=True)
    ]
    return _Project(part.name, clock, leading, items, _Range(offsets[0], end - offsets[0]))


def _overlap(one: _Range, other: _Range) -> bool:
    return one.start < other.start + other.duration and other.start < one.start + one.duration
