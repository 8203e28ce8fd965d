"""Knowing a person again: in a photo, in another project, or among Extras.

Mean embeddings are compared by their cosine, less what all of a cast's faces have in common, such as the light and
the print. So strangers are near 0 whatever the embedder. Likeness is that cosine, scaled to be `SURE` at the bar.
"""

from collections.abc import Collection, Sequence
from itertools import pairwise
from math import log, sqrt
from operator import attrgetter
from typing import Literal, NamedTuple

import numpy as np

from castviewer.common.garbage import without_collecting
from castviewer.faces.built_in_embedder import BuiltInEmbedder
from castviewer.faces.embedder import unit
from castviewer.people.evidence import Evidence
from castviewer.project.cast import Cast
from castviewer.project.project import Project
from castviewer.project.records import Person, Track

SURE, POSSIBLE = 0.5, 0.35  # the least likeness of each

_BAR, _BAR_OF_BUILT_IN = 0.44, 0.6  # the cosine that is sure among 1,000 people
_NAMING_BAR_OF_BUILT_IN = 0.8  # it takes like hair and clothes for one person
_LEAST_SHARE = 0.75  # of that, however few the people are
_STRANGER_SPREADS = 4.6
_ENOUGH_PEOPLE = 20  # to measure how far strangers spread
_SAMPLE = 500
_UNSEEN_PEOPLE = 6  # a small cast's mean is mostly its own people, so it is shrunk as if there were more
_TRACKS_PER_PERSON, _TRACKS_IN_ALL = 24, 12_000
_FEWEST_CANDIDATES, _MOST_CANDIDATES = 30, 100  # people, for each new film
_TRACKS_TO_CHOOSE_BY = 3  # of each person


class Match(NamedTuple):
    person: Person
    likeness: float  # 0 for a stranger, to 1

    @property
    def certainty(self) -> Literal["sure", "possible", "no"]:
        return "sure" if self.likeness >= SURE else "possible" if self.likeness >= POSSIBLE else "no"

    @property
    def is_alike(self) -> bool:
        return self.certainty == "sure"


class Gallery:
    """The `people` of a cast who have faces by this embedder, and each one's mean face."""

    def __init__(
        self,
        project: Project,
        cast: Cast,
        embedder: str,
        earlier: "Gallery | None" = None,
        tracks_each: int = _TRACKS_PER_PERSON,
    ) -> None:
        """People whose tracks are as in an `earlier` gallery are not read again."""
        self.cast, self.embedder, self._is_built_in = cast, embedder, embedder == BuiltInEmbedder.name
        tracks_each = min(tracks_each, max(_TRACKS_IN_ALL // max(len(cast.people), 1), 2 * _TRACKS_TO_CHOOSE_BY))
        known = earlier._means if earlier and earlier.embedder == embedder else {}
        new = [person.tracks for person in cast.people if person.tracks not in known]
        read = mean_faces(project, cast, _telling(cast, new, embedder, tracks_each))
        means = known | dict(zip(new, read, strict=True))
        self._means: dict[tuple[Track, ...], np.ndarray] = {each.tracks: means[each.tracks] for each in cast.people}
        self.people = [person for person in cast.people if self._means[person.tracks].any()]
        faces = np.array([self._means[person.tracks] for person in self.people])
        self._common = faces.sum(axis=0) / (len(faces) + _UNSEEN_PEOPLE)
        self._faces = unit(faces - self._common)

    def likeness(self, faces: np.ndarray) -> np.ndarray:
        """(faces, people), for mean embeddings."""
        return unit(faces - self._common) @ self._faces.T * (SURE / self._bar(len(self.people)))

    def likeness_of_people(self, other: "Gallery") -> np.ndarray:
        """(its people, ours). A whole cast is many searches at once, so the bar is never that of a small one."""
        bar = max(each._bar(max(len(self.people), 1000)) for each in (self, other))
        return other._faces @ self._faces.T * (SURE / max(bar, _NAMING_BAR_OF_BUILT_IN * self._is_built_in))

    def _bar(self, people: int) -> float:
        """The likeness that a stranger reaches about once in a hundred searches. More people give more chances."""
        bar = _BAR_OF_BUILT_IN if self._is_built_in else _BAR
        if len(self.people) >= _ENOUGH_PEOPLE:  # a weak embedder shows itself, and so does a cast of look-alikes
            sample = self._faces[:_SAMPLE]
            pairs = (sample @ sample.T)[np.triu_indices(len(sample), 1)]
            bar = max(bar, _STRANGER_SPREADS * float(np.subtract(*np.quantile(pairs, [0.84, 0.16]))) / 2)
        return bar * max(sqrt(log(100 * max(people, 1)) / log(100 * 1000)), _LEAST_SHARE)


def mean_faces(project: Project, cast: Cast, groups: Sequence[Sequence[Track]]) -> np.ndarray:
    """A row for each group of tracks, clear faces counting most. It is 0 for a group with no described face."""
    owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    evidence = Evidence(project, cast, [track for group in groups for track in group])
    rows, faces, vectors = evidence.described("embedding")
    means = np.zeros((len(groups), vectors.shape[-1]), np.float32)
    if faces:
        weights = np.array([face.quality for face in faces], np.float32)[:, None] ** 3 + 1e-6
        described, starts = np.unique(owners[rows], return_index=True)
        means[described] = np.add.reduceat(vectors * weights, starts) / np.add.reduceat(weights, starts)
    return means


def likely_tracks(project: Project, cast: Cast, person: Person, tracks: Sequence[Track]) -> list[Track]:
    """Those that may be the person's, and are more like them than like anybody else. Likeliest first."""
    embedder = cast.films[person.tracks[0].film].embedder
    gallery, tracks = Gallery(project, cast, embedder), [t for t in tracks if cast.films[t.film].embedder == embedder]
    faces = mean_faces(project, cast, [[track] for track in tracks])
    if person not in gallery.people or not faces.any():
        return []
    table = gallery.likeness(faces)
    own = table[:, gallery.people.index(person)]
    is_likely = (own >= np.maximum(table.max(axis=1), POSSIBLE)) & faces.any(axis=1)
    return [tracks[row] for row in np.argsort(-own) if is_likely[row]]


@without_collecting()
def stand_ins(project: Project, cast: Cast, new: Sequence[Track], also: Collection[int | None]) -> set[int]:
    """A few tracks of each person whom the `new` faces may show, and of those people `also`. All objects count too.

    Grouping a film among these costs little more than grouping it alone, however large the archive is.
    """
    chosen = {track.id for thing in cast.objects for track in thing.tracks}
    for embedder in {cast.films[track.film].embedder for track in new}:
        gallery = Gallery(project, cast, embedder, tracks_each=_TRACKS_TO_CHOOSE_BY)
        own = [track for track in new if cast.films[track.film].embedder == embedder]
        faces, best = mean_faces(project, cast, [[track] for track in own]), np.zeros(len(gallery.people))
        for block in np.array_split(faces, len(faces) // _SAMPLE + 1) if gallery.people and faces.any() else ():
            best = np.maximum(best, gallery.likeness(block[block.any(axis=1)]).max(axis=0, initial=0))
        films = len({track.film for track in own})
        count = np.clip((best >= POSSIBLE).sum(), _FEWEST_CANDIDATES * films, _MOST_CANDIDATES * films)
        likely = {gallery.people[at].id for at in np.argsort(-best, kind="stable")[:count] if best[at] > POSSIBLE / 2}
        groups = [each.tracks for each in gallery.people if each.id in likely or each.id in also]
        chosen.update(track.id for group in _telling(cast, groups, embedder, _TRACKS_PER_PERSON) for track in group)
    return chosen


def _telling(cast: Cast, groups: Sequence[Sequence[Track]], embedder: str, count: int) -> list[list[Track]]:
    """Of each group, clear tracks that are spread over its finished films."""
    films = {id for id, film in cast.films.items() if film.embedder == embedder}
    finished, telling = films & cast.final, []
    for tracks in groups:
        own = [track for track in tracks if track.film in finished] or [t for t in tracks if t.film in films]
        edges = sorted({len(own) * step // count for step in range(count + 1)})
        telling.append([max(own[start:stop], key=attrgetter("quality")) for start, stop in pairwise(edges)])
    return telling
