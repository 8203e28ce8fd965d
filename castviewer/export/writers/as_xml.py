"""Selects as Final Cut 7 XML.

OpenTimelineIO's adapter reads these files, but cannot write them: it drops the links between picture and sound,
and refuses rates such as 15 frames a second.
"""

from collections import Counter
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from castviewer.export.media import Media
from castviewer.export.selection import Selection
from castviewer.export.selects import Stringout, leading_film, sound_slots, stringouts
from castviewer.export.templating import fill
from castviewer.export.timecode import Clock
from castviewer.project.records import Film

# The shapes of pixel that the format knows, by name and whether they are stretched from 4:3 to 16:9.
_PIXELS = {
    ("square", False): 1.0,
    ("NTSC-601", False): 10 / 11,
    ("NTSC-601", True): 40 / 33,
    ("PAL-601", False): 59 / 54,
    ("PAL-601", True): 118 / 81,
    ("HD-(1440x1080)", False): 4 / 3,
    ("HD-(1280x1080)", False): 3 / 2,
}
_PIXEL_TOLERANCE = 0.027  # files measure standard definition over 704 or over 720 pixels


class _Picture(NamedTuple):
    width: int
    height: int
    pixels: str
    is_anamorphic: bool
    first_field: str


class _Track(NamedTuple):
    """One channel of sound."""

    stream: int
    channels: int  # that the stream has
    channel: int


class _Link(NamedTuple):
    place: int  # the item's number on the track
    channel: int  # of the file, counted from 1 through all its streams; 0 is the picture
    pair: int  # which of the file's stereo pairs it is in, or 0


class _Item(NamedTuple):
    """A select on a sequence. Premiere and Resolve count its source frames at the sequence's rate, not the clip's."""

    id: str
    film: Media
    start: int
    source: range
    links: dict[int, _Link]  # by track, where 0 is the picture's
    introduces_film: bool


class _Sequence(NamedTuple):
    name: str
    clock: Clock
    leading: Film
    items: list[_Item]
    duration: int
    tracks: list[_Track]


def render(selection: Selection) -> bytes:
    introduced: set[str] = set()
    sequences = [_sequence(number, part, introduced) for number, part in enumerate(stringouts(selection), 1)]
    picture_of = partial(_picture, selection)
    return fill("selects.xml", title=selection.title, sequences=sequences, clock_of=Clock.of, picture_of=picture_of)


def _sequence(id: int, part: Stringout, introduced: set[str]) -> _Sequence:
    leading = leading_film(part.selects)
    own = Clock.of(leading.clip)
    clock = own.timeline(own.rate if own.rate.denominator == 1001 else Fraction(own.base))  # it has no other rates
    tracks = [_Track(*slot, channel) for slot in sound_slots(part.selects) for channel in range(slot[1])]
    items, position = [], 0
    on_track: Counter[int] = Counter()
    for number, select in enumerate(part.selects, 1):
        film, frames = select.film, select.frames
        source = clock.frames(float(frames.start / film.clip.rate), float(frames.stop / film.clip.rate))
        links = _links(film, tracks, on_track)
        on_track.update(links.keys())
        items.append(_Item(f"clipitem-{id}-{number}", film, position, source, links, film.key not in introduced))
        introduced.add(film.key)
        position += len(source)
    return _Sequence(part.name, clock, leading, items, position, tracks)


def _links(film: Film, tracks: list[_Track], on_track: Counter[int]) -> dict[int, _Link]:
    links, pairs = {0: _Link(on_track[0] + 1, 0, 0)}, 0
    for stream, (channels, _) in enumerate(film.clip.sounds):
        pairs += channels == 2
        for channel in range(channels):
            track = tracks.index(_Track(stream, channels, channel)) + 1
            links[track] = _Link(on_track[track] + 1, len(links), pairs if channels == 2 else 0)
    return links


def _picture(selection: Selection, film: Film) -> _Picture:
    """Pixels of a shape that the format has no name for are given as they are displayed."""
    layout = selection.layout(film)
    shape = layout.pixel_shape[0] / layout.pixel_shape[1]
    name, is_anamorphic = min(_PIXELS, key=lambda known: abs(shape / _PIXELS[known] - 1))
    if abs(shape / _PIXELS[name, is_anamorphic] - 1) > _PIXEL_TOLERANCE:
        return _Picture(round(layout.width * shape), layout.height, "square", False, layout.first_field)
    if (layout.width, layout.height, name) == (960, 720, "HD-(1440x1080)"):
        name = "HD-(960x720)"
    return _Picture(layout.width, layout.height, name, is_anamorphic, layout.first_field)
