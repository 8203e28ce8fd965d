"""The one search: a query, the shots that answer it, and who is in each."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

from castviewer.errors import CastviewerError
from castviewer.project.cast import Cast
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


def shots_of(cast: Cast, excerpts: Iterable[Excerpt]) -> list[Shot]:
    """In their order, without the ranges that are left out. They have no words yet."""
    members = (*cast.people, *cast.objects)
    ranks = {track.id: rank for rank, member in enumerate(members) for track in member.tracks}
    shots = []
    for film, first, last in excerpts:
        for start, end in without([(first, last)], cast.verdicts.left_out.get(film, ())):
            near = cast.footage.touching(film, (start + _SLACK, end - _SLACK))
            tracks = [track for track in near if track.id in cast.tracks]
            people = tuple(members[rank] for rank in sorted({ranks[each.id] for each in tracks if each.id in ranks}))
            shots.append(Shot(cast.film(film), start, end, _size(tracks), people))
    return shots


def matching(cast: Cast, shots: list[Shot], query: Query) -> list[Shot]:
    """Those that meet the query, but for its words. A name that several people have stands for any of them."""
    if query.size and query.size not in SIZES:
        raise CastviewerError(f"There is no shot size called {query.size}: choose from {', '.join(SIZES)}.")
    names = {each.id: each.name for each in (*cast.people, *cast.objects)}
    wanted = [{*map(cast.person, ids)} for ids in ids_named(query.people, names, "person")]
    unwanted = {cast.person(id) for ids in ids_named(query.without, names, "person") for id in ids}
    if query.films:
        films = films_named(cast, query.films)
        shots = [shot for shot in shots if shot.film.id in films]
    for namesakes in wanted:
        shots = [shot for shot in shots if not namesakes.isdisjoint(shot.people)]
    if query.during:
        start, end = query.during
        shots = [shot for shot in shots if start + _SLACK < shot.end and shot.start < end - _SLACK]
    return [shot for shot in shots if unwanted.isdisjoint(shot.people) and query.size in (None, "", shot.size)]


def ids_named(asked: Sequence[int | str], names: Mapping[int, str], what: str) -> list[set[int]]:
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
    chosen = set()
    for each in [asked] if isinstance(asked, int | str) else asked:
        ending = "/" + name_key(str(each)).replace("\\", "/").removeprefix("./").lstrip("/")
        ids = {id for id, film in cast.films.items() if name_key(f"/{film.path.as_posix()}").endswith(ending)}
        names = {id: film.name for id, film in cast.films.items()}
        chosen |= ids if ids and not str(each).isdigit() else ids_named([each], names, "film")[0]
    return chosen


def bin_named(cast: Cast, name: str) -> str:
    """As it is spelt in `cast.bins`."""
    spelt = next((each for each in cast.bins if name_key(each) == name_key(name)), None)
    if spelt is None:
        choice = f": choose from {', '.join(cast.bins)}" if cast.bins else ""
        raise CastviewerError(f"There is no bin called {' '.join(name.split())}{choice}.")
    return spelt


def name_key(name: str) -> str:
    return " ".join(normalize("NFC", name).casefold().split())


def _size(tracks: Sequence[Track]) -> str:
    faces = [(track.end - track.start, track.best_face.box.h) for track in tracks if track.origin != "object"]
    if not faces:
        return ""
    least = _FLEETING * max(faces)[0]
    height = max(height for seconds, height in faces if seconds >= least)
    return next(size for size, lowest in SIZES.items() if height >= lowest)
