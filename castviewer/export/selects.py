"""What goes on a timeline: the shots that a search found, or each person's appearances."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from castviewer.errors import CastviewerError
from castviewer.export.formats import DEFAULT_HANDLES
from castviewer.export.media import Media
from castviewer.export.selection import Selection
from castviewer.export.timecode import Clock
from castviewer.project.records import Film, Person, Span

_SLACK = 1e-3  # seconds


class Select(NamedTuple):
    film: Media
    start: float
    end: float

    @property
    def frames(self) -> range:
        """Counted from the clip's first, at its own rate."""
        return Clock.of(self.film.clip).frames(self.start, self.end)


class Stringout(NamedTuple):
    """Selects, end to end."""

    name: str
    selects: list[Select]
    member: Person | None  # whose they are, unless a search found them


def stringouts(selection: Selection) -> list[Stringout]:
    """For an editing program: each select points at the file that holds it, and is split where that ends."""
    cut = [
        Stringout(name, [piece for select in selects for piece in _by_file(selection, select)], member)
        for name, selects, member in film_stringouts(selection)
    ]
    if not any(each.selects for each in cut):
        raise CastviewerError("These selects lie where a film goes from one file to the next, and neither holds them.")
    return [each for each in cut if each.selects]


def film_stringouts(selection: Selection) -> list[Stringout]:
    """One of the shots found, in their order; or one for each member, by film and time."""
    choices = selection.choices
    if choices.shots is not None:
        found = (Select(Media.whole(shot.film), shot.start, shot.end) for shot in selection.shots)
        return [Stringout(selection.search_title, _with_handles(selection, found, choices.handles or 0.0), None)]
    if not selection.members:
        raise CastviewerError("There is nobody to make selects of.")
    handles = 0.0 if choices.whole_shots else DEFAULT_HANDLES if choices.handles is None else choices.handles
    return [
        Stringout(selection.labels[each.id], _with_handles(selection, _appearances(selection, each), handles), each)
        for each in selection.members
    ]


def end_to_end(parts: Iterable[Stringout]) -> list[Select]:
    return [select for part in parts for select in part.selects]


def leading_film(selects: Sequence[Select]) -> Film:
    """The film whose rate and size a timeline takes: of the rate that plays longest, the size that does."""
    by_rate: dict[Fraction, float] = defaultdict(float)
    by_size: dict[tuple[Fraction, int, int], float] = defaultdict(float)
    for film, start, end in selects:
        by_rate[film.clip.rate] += end - start
        by_size[film.clip.rate, film.width, film.height] += end - start
    films = (select.film for select in selects)
    return max(films, key=lambda film: (by_rate[film.clip.rate], by_size[film.clip.rate, film.width, film.height]))


def sound_slots(selects: Iterable[Select]) -> list[tuple[int, int]]:
    """A timeline has a sound track for each stream number and channel count that any of its clips has."""
    return sorted({(stream, sound.channels) for film, *_ in selects for stream, sound in enumerate(film.clip.sounds)})


def _by_file(selection: Selection, select: Select) -> list[Select]:
    film, start, end = select
    return [Select(media, *span) for media in selection.media[film.id] for span in media.own((start, end))]


def _appearances(selection: Selection, member: Person) -> Iterator[Select]:
    is_whole = selection.choices.whole_shots
    by_film = selection.cast.shots(member.tracks) if is_whole else selection.appearances[member.id]
    return (Select(Media.whole(selection.films[film]), *span) for film, spans in by_film.items() for span in spans)


def _with_handles(selection: Selection, selects: Iterable[Select], handles: float) -> list[Select]:
    """Handles stop at a clip's ends and at ranges left out. A select that the one before runs into joins it."""
    if not handles:
        return list(selects)
    padded: list[Select] = []
    for film, first, last in selects:
        around: Span = max(first - handles, 0.0), min(last + handles, film.duration)
        for start, end in selection.counted(film.id, around):
            if end <= first or last <= start:
                continue
            before = padded[-1] if padded and padded[-1].film.id == film.id else None
            if before and before.start <= start <= before.end + _SLACK and before.end <= end:
                start = padded.pop().start
            padded.append(Select(film, start, end))
    return padded
