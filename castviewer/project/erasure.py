"""What an erasure takes from a project. `rewriting` carries it out."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np

from castviewer.project import decisions as d
from castviewer.project.cast import Cast
from castviewer.project.erased_places import INSTANT, FacePlace, path_of, spans_left
from castviewer.project.footage import stored_id
from castviewer.project.placements import read_former_faces
from castviewer.project.project import Project
from castviewer.project.records import Mark, Span, Track
from castviewer.project.spans import length

REDACTED = "[erased]"


class Erasure:
    """
    films   those that go
    people  who goes: those asked for, and whoever is left with no face
    left    by track that goes, the spans of it that stay: none, unless it runs on into somebody else's face
    places  where the erased faces are, in the films that stay
    names   every name that those people have had
    """

    def __init__(
        self,
        project: Project,
        films: Collection[int] = (),
        people: Collection[int] = (),
        tracks: Iterable[int] = (),
        source: "Erasure | None" = None,
    ) -> None:
        """With a `source`, it is the same erasure in another project of those films."""
        self.cast = cast = project.cast
        self.films, self.people = set(films), set(people)
        self.former = read_former_faces(project.database)
        self.left: dict[int, list[Span]] = {cast.track(id).id: [] for id in tracks}
        self.places: dict[int, list[FacePlace]] = defaultdict(list)
        self.names: set[str] = set()
        spared = self._follow(source) if source else ()
        for id, track in cast.footage.tracks.items():
            if track.film in self.films or (cast.owner(id) in self.people and id not in spared):
                self.left[id] = []
        for track in map(cast.track, self.left):
            if self._goes_whole(track.id) and track.film not in self.films and track.origin != "object":
                self.places[track.film].append(FacePlace(*self._reach(track), path_of(track, track.start, track.end)))
        missed = self._missed_faces()
        for mark, person in missed.items():
            if self.is_gone(person):
                self.places[mark.film].append(FacePlace(*self._shot(mark.film, mark.time), np.array([mark[1:]])))
        self.people |= self._left_without_a_face(missed)
        for each in self._decisions():
            if isinstance(each, d.Describe) and each.field == "name" and self.is_gone(each.person):
                self.names.add(each.text)

    def is_gone(self, person: int | None) -> bool:
        return person is not None and self.cast.verdicts.survivor(person) in self.people

    def is_erased(self, mark: Mark) -> bool:
        if track := self.cast.footage.find(mark):
            return track.id in self.left and not any(start <= mark.time < end for start, end in self.left[track.id])
        point = Track(0, mark.film, "scan", mark.time, mark.time + 2 * INSTANT, 0.0, np.array([mark[1:]]), ())
        return mark.film in self.films or any(place.holds(point) for place in self.places.get(mark.film, ()))

    def is_name(self, text: str) -> bool:
        """Whether it is one of `names`, and nobody's who stays."""
        return self.redacted(text).strip() == REDACTED

    def redacted(self, value: Any) -> Any:
        """With `names` blotted out of every text in it. Erasing Ann leaves Mary Ann alone, but not Ann's mother."""
        match value:
            case str():
                text = self._pattern.sub(lambda found: found["kept"] or REDACTED, whole := normalize("NFC", value))
                return value if text == whole else text
            case list() | tuple():
                return [self.redacted(each) for each in value]
            case dict():
                return {key: self.redacted(each) for key, each in value.items()}
        return value

    @cached_property
    def kept_names(self) -> set[str]:
        owners = {self.cast.owner(id) for id in self.cast.footage.tracks} - self.people
        return {_name(self.cast, person) for person in owners} - {""}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Only the names of others that hold an erased one, or are one, need protecting."""
        erased = _any_of(self.names)
        kept = [name for name in self.kept_names if re.search(f"(?:{erased})(?!['’]s)", name, re.IGNORECASE)]
        return re.compile(f"(?P<kept>{_any_of(kept)})|{erased}", re.IGNORECASE)

    def _follow(self, source: "Erasure") -> set[int]:
        """Ids differ here, so faces are known by time and box. A person is the erased one if most of their time in
        the shared films is, or some of it and the name. Gives the tracks that are somebody else's in the source."""
        cast, theirs = self.cast, {film.fingerprint: id for id, film in source.cast.films.items()}
        self.names = set(filter(source.is_name, source.names))
        shared = {id: theirs[film.fingerprint] for id, film in cast.films.items() if film.fingerprint in theirs}
        self.places.update((film, list(source.places.get(there, ()))) for film, there in shared.items())
        balance: dict[int | None, float] = defaultdict(float)
        spared, touched = set(), set()
        for track in cast.footage.tracks.values():
            if track.film in shared and track.origin != "object":
                left = spans_left(track, self.places[track.film])
                balance[cast.owner(track.id)] += track.duration - 2 * length(left)
                if left != [(track.start, track.end)]:
                    self.left[track.id] = left
                    touched.add(cast.owner(track.id))
                here = FacePlace(track.start, track.end, path_of(track, track.start, track.end))
                near = source.cast.footage.touching(shared[track.film], (track.start, track.end))
                if any(source.cast.owner(t.id) and t.id not in source.left and here.holds(t) for t in near):
                    spared.add(track.id)
        self.people = {id for id in touched if id and (balance[id] > 0 or source.is_name(_name(cast, id)))}
        return spared

    def _goes_whole(self, track: int) -> bool:
        return self.left.get(track) == []

    def _reach(self, track: Track) -> Span:
        """As far as a face may go on in its shot, before a track that stays takes its place."""
        start, stop = self._shot(track.film, track.start)
        for other in self.cast.footage.touching(track.film, (start, stop)):
            is_before, is_after = other.end <= track.start + INSTANT, other.start >= track.end - INSTANT
            if not self._goes_whole(other.id) and other.origin != "object" and (is_before or is_after):
                own, theirs = (track.start, other.end) if is_before else (track.end, other.start)
                if stored_id(other.id) == stored_id(track.id) or track.box_at(own).overlap(other.box_at(theirs)):
                    start, stop = (max(start, other.end), stop) if is_before else (start, min(stop, other.start))
        return min(start, track.start), max(stop, track.end)

    def _shot(self, film: int, time: float) -> Span:
        stored = self.cast.films[film]
        start, stop = stored.shot_around(time)
        return start, stored.duration if stop >= stored.scanned else stop  # later cuts may not be known yet

    def _missed_faces(self) -> dict[Mark, int]:
        """Whose the faces of earlier scans are, that the present one has missed or not yet reached."""
        owners = dict(self.former)
        for each in (each for edit in self.cast.history.done for each in edit.decisions):
            if isinstance(each, d.Assign | d.Anchor):
                owners.update(dict.fromkeys(each.marks, each.person))
            elif isinstance(each, d.Reject) and self.is_gone(each.person):
                owners.update(dict.fromkeys(each.marks))
        return {mark: person for mark, person in owners.items() if person and not self.cast.footage.find(mark)}

    def _left_without_a_face(self, missed: Mapping[Mark, int]) -> set[int]:
        """Also those who are only in the history, if most of the faces that they ever had are erased."""
        cast, survivor = self.cast, self.cast.verdicts.survivor
        tracks = cast.footage.tracks
        had = {(person, id) for id, (person, _) in cast.scanned.items()}
        for each in self._decisions():
            if isinstance(each, d.Assign | d.Anchor):
                had.update((each.person, id) for id in cast.footage.find_all(each.marks))
            elif isinstance(each, d.Place):
                had.update((person, id) for id, person, _ in each.rows)
        balance = Counter[int]()
        for person, id in {(survivor(person), id) for person, id in had if person and id in tracks}:
            balance[person] += 1 if id in self.left else -1
        staying = {cast.owner(id) for id in tracks if not self._goes_whole(id)}
        for mark, person in missed.items():
            if mark.film in self.films:
                balance[survivor(person)] += 1
            else:
                staying.add(survivor(person))
        losing = {owner for id in self.left if (owner := cast.owner(id))}
        return (losing | {person for person, excess in balance.items() if excess > 0}) - staying

    def _decisions(self) -> Iterator[d.Decision]:
        history = self.cast.history
        return (decision for edit in (*history.done, *history.undone) for decision in edit.decisions)


def _name(cast: Cast, person: int | None) -> str:
    return cast.verdicts.texts.get(person or 0, {}).get("name", "")


def _any_of(names: Iterable[str]) -> str:
    """A pattern for whole names, however they are spaced, and also as in "Lovelace, Ada"."""
    spelt = [[*map(re.escape, words)] for name in names if (words := re.findall(r"[^\s,_]+", normalize("NFC", name)))]
    forms = {r"[\s,_]+".join(words) for words in spelt}
    forms |= {rf"{words[-1]},\s*" + r"\s+".join(words[:-1]) for words in spelt if len(words) > 1}
    letter = r"[0-9a-z\u00c0-\u052f]"  # scripts such as Chinese join a name to the next word
    longest_first = "|".join(sorted(forms, key=lambda form: (-len(form), form)))
    return f"(?<!{letter})(?:{longest_first})(?!{letter})" if forms else "(?!)"
