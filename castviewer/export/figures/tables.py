"""The tables behind the charts. docs/figures.md describes their columns."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from castviewer.errors import CastviewerError
from castviewer.export.figures.centrality import centralities
from castviewer.export.formats import TABLES
from castviewer.export.selection import Selection
from castviewer.export.text import plain
from castviewer.people.review.audit import Sample
from castviewer.project.cast import Cast
from castviewer.project.company import spans_finder, time_together
from castviewer.project.fields import field_named, value_of
from castviewer.project.records import Person, Span, Track
from castviewer.project.shots import SIZES, Query, film_excerpts, shots_of
from castviewer.project.spans import length, total_length

AUDIT_COLUMNS = ("audit_frames", "audited_time", "audited_low", "audited_high")

_TIMES = ("group", "kind", "people", "screen_time", "screen_share", "summed_time")

_sized: WeakKeyDictionary[Cast, dict[int, tuple[np.ndarray, dict[str, np.ndarray]]]] = WeakKeyDictionary()
"""By film: its shots' starts and ends, and the seconds of each shot size that have gone by at each of those."""


@dataclass(frozen=True, eq=False)
class Group:
    """Some people who are counted as one, or the faces that are set aside."""

    name: str
    kind: str  # value, no value, unnamed, background or others; without a field, person or unnamed person
    people: Sequence[Person]
    tracks: Sequence[Track]

    @property
    def is_person(self) -> bool:
        return self.kind in ("person", "unnamed person")

    @classmethod
    def of(cls, name: str, kind: str, people: Sequence[Person]) -> "Group":
        return cls(name, kind, people, [track for person in people for track in person.tracks])


class Subject(NamedTuple):
    """What a row of a table or a part of a chart is about."""

    group: Group
    film: int | None = None
    size: str | None = None
    during: Span | None = None
    other: Group | None = None  # whom the group is with


class Table(NamedTuple):
    columns: Sequence[str]
    rows: list[dict[str, Any]]
    subjects: list[Subject]  # one for each row

    @classmethod
    def of(cls, columns: Sequence[str], lines: Iterable[tuple[Subject, Sequence[object]]]) -> "Table":
        table = cls(columns, [], [])
        for subject, cells in lines:
            table.rows.append(dict(zip(columns, cells, strict=True)))
            table.subjects.append(subject)
        return table


class Figures:
    """Each table is worked out when it is first asked for. Without a field, each person is a group of their own."""

    def __init__(self, selection: Selection, by: str | None = None, most: int | None = None) -> None:
        """Beyond the `most` largest groups, the rest are counted as one."""
        self.selection = selection
        self.cast = selection.cast
        self.by = field_named(self.cast, by) if by else None
        self._most = most
        self._together = spans_finder(selection.project, self.cast, selection.choices.together)

    def table(self, name: str) -> Table:
        if name not in TABLES:
            raise CastviewerError(f"There is no table called {name}: choose from {', '.join(TABLES)}.")
        return getattr(self, name)

    def abridged(self, most: int) -> "Figures":
        """For a chart, which has room for only so many, and for up to three rows in brackets."""
        return self if len(self.visible) <= most + 3 else Figures(self.selection, self.by, most)

    @cached_property
    def visible(self) -> dict[Group, dict[int, list[Span]]]:
        """By group and film, when any of its faces is on screen. Those without a value come last."""
        selection = self.selection
        shared: dict[str, list[Person]] = defaultdict(list)  # by value
        rest: dict[str, list[Person]] = defaultdict(list)  # by kind
        if self.by:
            for person in selection.people:
                if value := value_of(person, self.by):
                    shared[value].append(person)
                else:
                    rest["no value" if person.is_named else "unnamed"].append(person)
            groups = [Group.of(value, "value", people) for value, people in shared.items()]
        else:
            groups = [self.alone(person) for person in selection.people]
        spans = {group: self.cast.appearances(group.tracks) for group in groups}
        groups.sort(key=lambda group: -total_length(spans[group]))
        if self._most and len(groups) > self._most + 1:
            others = [person for group in groups[self._most :] for person in group.people]
            groups[self._most :] = [Group.of(f"({len(groups) - self._most} others)", "others", others)]
        groups += [Group.of(f"({kind})", kind, rest[kind]) for kind in sorted(rest)]
        if selection.extras and not selection.choices.people:
            groups.append(Group("(background)", "background", (), selection.extras))
        return {group: spans.get(group) or self.cast.appearances(group.tracks) for group in groups}

    def alone(self, person: Person) -> Group:
        return Group.of(self.selection.labels[person.id], "person" if person.is_named else "unnamed person", [person])

    @cached_property
    def presence(self) -> Table:
        lines = (
            (
                Subject(group, film, during=(start, end)),
                (group.name, group.kind, film, self.cast.films[film].name, *_rounded(start, end, end - start)),
            )
            for group, by_film in self.visible.items()
            for film, spans in sorted(by_film.items())
            for start, end in spans
        )
        return Table.of(("group", "kind", "film_id", "film", "start", "end", "duration"), lines)

    @cached_property
    def groups(self) -> Table:
        lines = []
        for group, by_film in self.visible.items():
            summed = sum(person.screen_time for person in group.people)
            times = self._times(group, total_length(by_film), summed, self.selection.duration)
            sized = (sum(self._time_in(size, film, spans) for film, spans in by_film.items()) for size in SIZES)
            audited = self.audited(group.people, total_length(by_film))
            lines.append((Subject(group), (*times, *_rounded(*sized), *audited)))
        return Table.of((*_TIMES, *(f"{size}_time" for size in SIZES), *AUDIT_COLUMNS), lines)

    @cached_property
    def films(self) -> Table:
        lines = []
        for group, by_film in self.visible.items():
            self.selection.job.check()
            own = defaultdict(list)
            for person in group.people:
                for film, spans in self.cast.appearances(person.tracks).items():
                    own[film].append(length(spans))
            # A value's absence from a film is a finding. Every person's from every film would be most of the table.
            for film in self.selection.films if self.by else sorted(by_film):
                seconds = length(by_film.get(film, ()))
                times = self._times(group, seconds, sum(own[film]), self.selection.durations[film], len(own[film]))
                cells = (film, self.cast.films[film].name, *times, *self.audited(group.people, seconds, film))
                lines.append((Subject(group, film), cells))
        return Table.of(("film_id", "film", *_TIMES, *AUDIT_COLUMNS), lines)

    @cached_property
    def ties(self) -> Table:
        """Each two people who are together, longest first."""
        shared = time_together(self.cast, self.selection.people, self._together)
        alone = {person: self.alone(person) for person in self.selection.people}
        lines = (
            (Subject(alone[a], other=alone[b]), (a.id, alone[a].name, b.id, alone[b].name, round(seconds, 3)))
            for (a, b), seconds in sorted(shared.items(), key=lambda tie: -tie[1])
        )
        return Table.of(("id", "name", "other_id", "other_name", "shared_time"), lines)

    @cached_property
    def network(self) -> Table:
        people = self.selection.people
        places = {person.id: place for place, person in enumerate(people)}
        pairs = np.array([(places[tie["id"]], places[tie["other_id"]]) for tie in self.ties.rows], int).reshape(-1, 2)
        degrees = np.bincount(pairs.ravel(), minlength=len(people))
        shared = np.bincount(pairs.ravel(), np.repeat([tie["shared_time"] for tie in self.ties.rows], 2), len(people))
        central = centralities(len(people), pairs).round(4).tolist()
        values = {person: group.name for group in self.visible for person in group.people} if self.by else {}
        lines = []
        for place, person in enumerate(people):
            group = self.alone(person)
            who = (person.id, group.name, values.get(person, ""), round(person.screen_time, 3))
            lines.append((Subject(group), (*who, int(degrees[place]), *_rounded(shared[place]), *central[place])))
        columns = "id name group screen_time degree shared_time betweenness_centrality closeness_centrality"
        return Table.of(columns.split(), lines)

    @cached_property
    def sample(self) -> Sample:
        """The audit's frames in these films."""
        return Sample(self.cast, self.selection.films)

    def audited(self, people: Sequence[Person], seconds: float, film: int | None = None) -> tuple[Any, ...]:
        """The `AUDIT_COLUMNS` of people whose screen time is `seconds`. The audit does not ask about the background."""
        frames = self.sample.count(film) if people else 0
        if not frames:
            return 0, None, None, None
        duration = self.selection.durations[film] if film else self.selection.duration
        return frames, *_rounded(*self.sample.estimate(people, seconds, duration, film))

    def query(self, subject: Subject) -> Query:
        """The search for the shots behind a figure."""
        group, film, size, during, other = subject
        films = [film] if film else list(self.selection.films) if self.selection.choices.films else []
        people = [person.id for each in (group, other) if each for person in each.people]
        if len(group.people) == 1 and not (other and self.selection.choices.together == "scene"):
            return Query(people, films=films, size=size, during=during)
        # A search asks for all of its people, so "any of them" is a list of shots.
        tracks = [track for track in group.tracks if film in (None, track.film)]
        if other:
            both = [self._together(each.tracks) for each in (group, other)]
            tracks = [
                track
                for track in (*tracks, *other.tracks)
                if all(any(a <= track.start < b for a, b in spans.get(track.film, ())) for spans in both)
            ]
        held = {(track.film, self.cast.films[track.film].shot_at(track.start)) for track in tracks}
        excerpts = [self.cast.excerpt(id, *self.cast.films[id].shot_span(shot)) for id, shot in sorted(held)]
        return Query(excerpts=excerpts, size=size, during=during)

    def _times(
        self, group: Group, seconds: float, summed: float, duration: float, people: int | None = None
    ) -> tuple[Any, ...]:
        """How many people the background holds is not known, and so neither is their sum."""
        count = len(group.people) if people is None else people
        share = round(seconds / duration, 4) if duration else 0.0
        if not group.people:
            return plain(group.name), group.kind, None, round(seconds, 3), share, None
        return plain(group.name), group.kind, count, round(seconds, 3), share, round(summed, 3)

    def _time_in(self, size: str, film: int, spans: list[Span]) -> float:
        """The seconds of these spans that lie in shots of that size."""
        sized = _sized.setdefault(self.cast, {})
        if film not in sized:
            self.selection.job.check()
            shots = shots_of(self.cast, film_excerpts(self.cast.films[film]))
            steps = {each: [(0.0, shot.duration * (shot.size == each)) for shot in shots] for each in SIZES}
            sized[film] = (
                np.ravel([(shot.start, shot.end) for shot in shots]),
                {k: np.cumsum(v) for k, v in steps.items()},
            )
        edges, elapsed = sized[film]
        return float(np.diff(np.interp(np.reshape(spans, (-1, 2)), edges, elapsed[size])).sum()) if len(edges) else 0.0


def field_headings(fields: Iterable[str], taken: Collection[str]) -> list[str]:
    """A field may be called what one of our columns is."""
    return [f"{plain(field)} (field)" if plain(field).casefold() in taken else plain(field) for field in fields]


def _rounded(*seconds: float) -> list[float]:
    return [round(float(each), 3) for each in seconds]
