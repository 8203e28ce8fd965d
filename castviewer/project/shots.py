"""The one search: a query, the shots that answer it, and who is in each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from castviewer.errors import CastviewerError
from castviewer.project.cast import Cast, name_key
from castviewer.project.records import Excerpt, Film, Person, Span, Track
from castviewer.project.spans import without

SIZES = {"close": 0.3, "medium": 0.12, "wide": 0.0}
"""The least height of a shot's largest face, as a share of the picture's: head and shoulders, knees up, and less."""

_FLEETING = 0.25  # a face seen for less than this share of the longest-seen one does not set the size
_SLACK = 1e-3  # seconds


class Query(NamedTuple):
    """A shot must meet every part. People, objects and films are given by id or by name."""

    people: Sequence[int | str] = ()  # all of them are in the shot
    without: Sequence[int | str] = ()  # none of them is
    films: Sequence[int | str] = ()  # none means all
    size: str | None = None  # one of `SIZES`
    says: str = ""  # words of the subtitles
    bin: str | None = None  # search this bin, in its order, in place of the films' shots
    excerpts: Sequence[Excerpt] | None = None  # the same for a list that is not saved
    during: Span | None = None  # the shot overlaps these seconds of its film


class Shot(NamedTuple):
    """From cut to cut, unless it was trimmed or a part of it is left out."""

    film: Film
    start: float
    end: float
    size: str  # empty if it shows no face
    people: tuple[Person, ...]  # in the cast's order, and then objects
    words: str = ""

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.film.id, self.start, self.end)


def film_excerpts(film: Film) -> list[Excerpt]:
    """Its shots, as far as it is scanned."""
    edges = [0.0, *film.cuts, min(film.scanned, film.duration)]
    return [Excerpt(film.id, start, end) for start, end in pairwise(edges) if start < end]


class _Row(NamedTuple):
    film: Film
    start: float
    end: float
    size: str
    tracks: list[int]


class ShotTable:
    """Some excerpts with their tracks, in order and without the ranges that are left out.

    It does not say whose the tracks are, so most edits leave it true.
    """

    def __init__(self, cast: Cast, excerpts: Iterable[Excerpt]) -> None:
        self._made_from = _table_inputs(cast)
        self._cast = cast
        self._shots: dict[int, Shot] = {}  # by row, as far as they have been asked for in that cast
        self._rows: list[_Row] = []
        self._rows_of: dict[int, list[int]] = defaultdict(list)  # by track
        for film, first, last in excerpts:
            for start, end in without([(first, last)], cast.verdicts.left_out.get(film, ())):
                near = cast.footage.touching(film, (start + _SLACK, end - _SLACK))
                tracks = [track for track in near if track.id in cast.tracks]
                for track in tracks:
                    self._rows_of[track.id].append(len(self._rows))
                self._rows.append(_Row(cast.film(film), start, end, _size(tracks), [track.id for track in tracks]))

    def holds_for(self, cast: Cast) -> bool:
        return self._made_from == _table_inputs(cast)

    def find(self, cast: Cast, query: Query) -> list[Shot]:
        """Those that meet the query, but for its words. A name that several people have stands for any of them."""
        if cast is not self._cast:
            self._cast, self._shots = cast, {}
        places, ranks = self._matching(cast, query), {each: at for at, each in enumerate(cast.members)}
        for place in places:
            if place not in self._shots:
                film, start, end, size, tracks = self._rows[place]
                people = sorted({*filter(None, map(cast.person_of, tracks))}, key=ranks.__getitem__)
                self._shots[place] = Shot(film, start, end, size, tuple(people))
        return [self._shots[place] for place in places]

    def _matching(self, cast: Cast, query: Query) -> list[int]:
        if query.size and query.size not in SIZES:
            raise CastviewerError(f"There is no shot size called {query.size}: choose from {', '.join(SIZES)}.")

        def places_of(people: Iterable[int]) -> set[int]:
            tracks = (track.id for person in people for track in cast.person(person).tracks)
            return {place for track in tracks for place in self._rows_of.get(track, ())}

        places = set(range(len(self._rows)))
        places.intersection_update(*map(places_of, people_named(cast, query.people)))
        places.difference_update(*map(places_of, people_named(cast, query.without)))
        rows = self._rows
        if query.films:
            films = films_named(cast, query.films)
            places = {at for at in places if rows[at].film.id in films}
        if query.during:
            start, end = query.during
            places = {at for at in places if start + _SLACK < rows[at].end and rows[at].start < end - _SLACK}
        return sorted(at for at in places if not query.size or rows[at].size == query.size)


def shots_of(cast: Cast, excerpts: Iterable[Excerpt]) -> list[Shot]:
    """In their order, without the ranges that are left out. They have no words."""
    return ShotTable(cast, excerpts).find(cast, Query())


def _table_inputs(cast: Cast) -> object:
    return cast.footage, cast.films, cast.verdicts.not_faces, cast.verdicts.left_out


def people_named(cast: Cast, asked: Sequence[int | str]) -> list[set[int]]:
    """For each id or name, the people or objects that it stands for."""
    return _ids_named(asked, {each.id: each.name for each in cast.members}, "person")


def _ids_named(asked: Sequence[int | str], names: Mapping[int, str], what: str) -> list[set[int]]:
    """For each id or name, the ids that it stands for. A name's case and spacing do not matter."""
    by_name = defaultdict(set)
    for id, name in names.items():
        by_name[name_key(name)].add(id)
    by_id = {str(id): {id} for id in names}
    chosen = []
    for each in [asked] if isinstance(asked, int | str) else asked:
        if not (ids := by_id.get(str(each)) or by_name.get(name_key(str(each)))):
            raise CastviewerError(f"There is no {what} with the id or name {' '.join(str(each).split())}.")
        chosen.append(ids)
    return chosen


def films_named(cast: Cast, asked: Sequence[int | str]) -> set[int]:
    """By id, by `Film.name`, or by the end of a path. A bare name stands for every clip that has it."""
    chosen, names = set(), {id: film.name for id, film in cast.films.items()}
    for each in [asked] if isinstance(asked, int | str) else asked:
        ending = "/" + name_key(str(each)).replace("\\", "/").removeprefix("./").lstrip("/")
        ids = {id for id, film in cast.films.items() if name_key(f"/{film.path.as_posix()}").endswith(ending)}
        chosen |= ids if ids and not str(each).isdigit() else _ids_named([each], names, "film")[0]
    return chosen


def bin_named(cast: Cast, name: str) -> str:
    """As it is spelt in `cast.bins`."""
    if (spelt := cast.find_bin(name)) is None:
        choice = f": choose from {', '.join(cast.bins)}" if cast.bins else ""
        raise CastviewerError(f"There is no bin called {' '.join(name.split())}{choice}.")
    return spelt


def _size(tracks: Sequence[Track]) -> str:
    faces = [(track.duration, track.best_face.box.h) for track in tracks if track.origin != "object"]
    if not faces:
        return ""
    least = _FLEETING * max(faces)[0]
    height = max(height for seconds, height in faces if seconds >= least)
    return next(size for size, lowest in SIZES.items() if height >= lowest)
