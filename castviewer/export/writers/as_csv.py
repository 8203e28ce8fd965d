"""The cast as tables."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from castviewer.errors import CastviewerError
from castviewer.export.figures.tables import AUDIT_COLUMNS, Figures, field_headings
from castviewer.export.formats import DEFAULT_CHART
from castviewer.export.selection import Selection, kind
from castviewer.export.text import distinct, plain, table
from castviewer.export.timecode import Clock
from castviewer.project.company import TOGETHER, shared_by_film, spans_finder
from castviewer.project.fields import field_values
from castviewer.project.records import Film, Person
from castviewer.project.spans import length

_MOST_COLUMNS = 1000
_STRETCH = "film_id film start end duration first_frame frames timecode_in timecode_out"
_PER_FILM = "kind id name role film_id film screen_time screen_share shot_time shot_share"


def appearances(selection: Selection) -> bytes:
    rows = (
        (kind(member), member.id, member.name, *_stretch(selection.films[film], start, end))
        for member in selection.members
        for film, spans in selection.appearances[member.id].items()
        for start, end in spans
    )
    return table(f"kind id name {_STRETCH}".split(), rows)


def shots(selection: Selection) -> bytes:
    rows = (
        (*_stretch(shot.film, shot.start, shot.end), shot.size, selection.names(shot.people), shot.words)
        for shot in selection.shots
    )
    return table(f"{_STRETCH} size people words".split(), rows)


def summary(selection: Selection) -> bytes:
    header = "kind id name role screen_time screen_share shot_time shot_share appearances films confirmed_share notes"
    rows, more = [], _MoreColumns(selection, header)
    for member in selection.members:
        by_film = selection.appearances[member.id]
        times = _with_shares(member.screen_time, member.shot_time, selection.duration)
        counts = (sum(map(len, by_film.values())), len(by_film))
        confirmed = round(selection.confirmed_share([member]), 4)
        cells = (kind(member), member.id, member.name, member.role, *times, *counts, confirmed, member.notes)
        rows.append((*cells, *more.cells(member, member.screen_time)))
    return table(more.header, rows)


def per_film(selection: Selection) -> bytes:
    more, time = _MoreColumns(selection, _PER_FILM), _PER_FILM.split().index("screen_time")
    rows = (
        (*row, *more.cells(member, row[time], film))
        for member in selection.members
        for film, row in _by_film(selection, member)
    )
    return table(more.header, rows)


def groups(selection: Selection) -> bytes:
    if not selection.choices.by:
        selection.job.notice("No field was chosen, so each person is a group of their own.")
    return figures(selection, "groups")


def figures(selection: Selection, name: str | None = None) -> bytes:
    choices = selection.choices
    columns, rows, _ = Figures(selection, choices.by).table(name or choices.chart or DEFAULT_CHART)
    return table(columns, (list(row.values()) for row in rows))


def company(selection: Selection) -> bytes:
    """`per_film` for people, with a column for everybody whom they meet."""
    cast, chosen = selection.cast, {person.id for person in selection.people}
    shared = shared_by_film(cast.people, cast.appearances)
    seconds: dict[tuple[int, int], dict[int, float]] = defaultdict(dict)  # by film and person, then by the other
    for film in selection.films:
        for (one, other), time in shared[film].items():
            seconds[film, one.id][other.id] = seconds[film, other.id][one.id] = round(time, 3)
    met = {other for (_, person), others in seconds.items() if person in chosen for other in others}
    if len(met) > _MOST_COLUMNS:
        raise CastviewerError(
            f"This table is limited to {_MOST_COLUMNS:,} columns of people: choose fewer people or films."
        )
    columns = distinct({person.id: f"with {plain(person.name)}" for person in cast.people if person.id in met})
    rows = (
        (*row, *(seconds[film, person.id].get(other, 0) for other in columns))
        for person in selection.people
        for film, row in _by_film(selection, person)
    )
    return table([*_PER_FILM.split(), *columns.values()], rows)


def together(selection: Selection) -> bytes:
    """Chosen people are listed with everybody whom they meet, so that choosing one person makes sense."""
    header = "id name other_id other_name film_id film"
    cast, chosen = selection.cast, {person.id for person in selection.people}
    people = sorted(cast.people, key=lambda person: person.id not in chosen)
    units = TOGETHER if selection.choices.together == "scene" else TOGETHER[:2]
    shared = [shared_by_film(people, spans_finder(selection.project, cast, unit)) for unit in units]
    rows = []
    for id, film in selection.films.items():
        for (one, other), _ in sorted(shared[-1][id].items(), key=lambda item: -item[1]):
            if one.id in chosen:
                times = (round(each[id][one, other], 3) for each in shared)
                rows.append((one.id, one.name, other.id, other.name, id, film.name, *times))
    return table([*header.split(), *("screen_time", "shot_time", "scene_time")[: len(units)]], rows)


class _MoreColumns:
    """The audit's figures, if there is an audit, and then a column for each field."""

    def __init__(self, selection: Selection, header: str) -> None:
        self._figures = Figures(selection)
        self._fields = list(field_values(selection.cast))
        self._audited = len(AUDIT_COLUMNS) if self._figures.sample.count() else 0
        self.header = [*header.split(), *AUDIT_COLUMNS[: self._audited]]
        self.header += field_headings(self._fields, self.header)

    def cells(self, member: Person, seconds: float, film: int | None = None) -> tuple[object, ...]:
        audited = self._figures.audited([member] if kind(member) == "person" else [], seconds, film)
        return *audited[: self._audited], *(member.fields.get(field, "") for field in self._fields)


def _stretch(film: Film, start: float, end: float) -> tuple[object, ...]:
    """The cells of the columns `_STRETCH`."""
    clock = Clock.of(film.clip)
    frames = clock.frames(start, end)
    seconds = (round(time, 3) for time in (start, end, end - start))
    return film.id, film.name, *seconds, frames.start, len(frames), *clock.in_and_out(frames)


def _by_film(selection: Selection, member: Person) -> Iterator[tuple[int, tuple[Any, ...]]]:
    in_shot = selection.cast.shots(member.tracks)
    for id, visible in selection.cast.appearances(member.tracks).items():
        times = _with_shares(length(visible), length(in_shot[id]), selection.durations[id])
        yield id, (kind(member), member.id, member.name, member.role, id, selection.films[id].name, *times)


def _with_shares(screen_time: float, shot_time: float, duration: float) -> list[float]:
    return [each for seconds in (screen_time, shot_time) for each in (round(seconds, 3), round(seconds / duration, 4))]
