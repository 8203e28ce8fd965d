"""What all the decisions in force add up to, for the tracks there are now."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from castviewer.project import decisions as d
from castviewer.project.footage import Footage
from castviewer.project.records import Excerpt, GroupingOptions, Mark, Placements, Span
from castviewer.project.spans import joined, without


class Verdicts:
    """Later decisions outrank earlier ones. Person ids are those that survive every merge, but for `placed`."""

    def __init__(self, decisions: Iterable[d.Decision], footage: Footage) -> None:
        self.confirmed: dict[int, int | None] = {}  # by track, whose the user has said it is; None is set aside
        self.anchored: dict[int, int] = {}  # by track, the person that it stands for
        self.placed: Placements = {}
        self.rejected: dict[int, set[int]] = defaultdict(set)  # by track, the people that it is not
        self.not_faces: set[int] = set()
        self.apart: set[frozenset[int]] = set()
        self.texts: dict[int, dict[str, str]] = defaultdict(dict)  # by person: name, role, notes and fields
        self.recognised: set[int] = set()  # people
        self.portraits: dict[int, Mark] = {}
        self.left_out: dict[int, list[Span]] = {}  # by film
        self.landmarks: dict[Mark, d.Landmarks] = {}
        self.seen: dict[tuple[int, float], tuple[int, ...]] = {}  # by film and time, as ticked in the audit
        self.bins: dict[str, tuple[Excerpt, ...]] = {}  # by name
        self.scenes: dict[int, Sequence[float]] = {}  # by film, if the user has changed them
        self.remembered: dict[str, Any] = {}
        self.locked: set[int] = set()  # films
        self.options: GroupingOptions | None = None  # of the last regrouping that changed them
        self._merged: dict[int, int] = {}
        self._tracks = footage.find_all
        for decision in decisions:
            self._apply(decision)
        self._follow_merges()

    def survivor(self, person: int) -> int:
        """Who this person is now, after any merges."""
        while person in self._merged:
            person = self._merged[person]
        return person

    def _apply(self, decision: d.Decision) -> None:
        match decision:
            case d.Lock(film, True):
                self.locked.add(film)
            case d.Lock(film, False):
                self.locked.discard(film)
            case d.Place():
                self.placed.update(decision.placements)
            case d.Regroup(method, people):
                self.options = GroupingOptions(method, people)
            case d.Anchor(marks, person):
                self.anchored.update(dict.fromkeys(self._tracks(marks), person))
            case d.Assign(marks, person):
                for track in self._tracks(marks):
                    self._confirm(track, person)
            case d.Reject(marks, person):
                for track in self._tracks(marks):
                    self._reject(track, person)
            case d.NotFace(marks):
                self.not_faces |= self._tracks(marks)
            case d.Draw(track):
                self.not_faces.discard(track)  # said of an earlier box in the same place
            case d.Merge(person, into):
                self._merge(self.survivor(person), self.survivor(into))
            case d.Apart(person, other):
                self.apart.add(frozenset((person, other)))
            case d.Describe(person, field, text):
                self.texts[person][field] = text
                if field == "name":
                    self.recognised.discard(person)
            case d.Recognised(person):
                self.recognised.add(person)
            case d.Portrait(marks, person):
                self.portraits[person] = marks[0]
            case d.LeaveOut(film, start, end, left_out):
                spans = self.left_out.get(film, [])
                self.left_out[film] = joined([*spans, (start, end)]) if left_out else without(spans, [(start, end)])
            case d.Landmarks(marks):
                self.landmarks[marks[0]] = decision
            case d.Seen(film, time, people):
                self.seen[film, time] = people
            case d.Bin(name, excerpts) if excerpts is not None:
                self.bins[name] = tuple(map(Excerpt._make, excerpts))
            case d.Bin(name):
                self.bins.pop(name, None)
            case d.Scenes(film, starts):
                self.scenes[film] = starts
            case d.Remember(key, value):
                self.remembered[key] = value

    def _confirm(self, track: int, person: int | None) -> None:
        self.confirmed[track] = person
        self.anchored.pop(track, None)
        self.not_faces.discard(track)
        if person and track in self.rejected:
            person = self.survivor(person)
            self.rejected[track] = {other for other in self.rejected[track] if self.survivor(other) != person}

    def _reject(self, track: int, person: int) -> None:
        self.rejected[track].add(person)
        for owners in (self.confirmed, self.anchored):
            if self.survivor(owners.get(track) or 0) == self.survivor(person):
                del owners[track]

    def _merge(self, person: int, into: int) -> None:
        if person == into:
            return
        self._merged[person] = into
        kept = self.texts[into]
        for field, text in self.texts.pop(person, {}).items():
            both_have_notes = field == "notes" and text and kept.get(field)
            kept[field] = f"{kept[field]}\n{text}" if both_have_notes else kept.get(field) or text
        if person in self.portraits:
            self.portraits.setdefault(into, self.portraits.pop(person))

    def _follow_merges(self) -> None:
        if not self._merged:
            return
        self.confirmed = {track: person and self.survivor(person) for track, person in self.confirmed.items()}
        self.anchored = {track: self.survivor(person) for track, person in self.anchored.items()}
        for track, people in self.rejected.items():
            self.rejected[track] = set(map(self.survivor, people))
        self.apart = {now for pair in self.apart if len(now := frozenset(map(self.survivor, pair))) == 2}
        self.seen = {moment: tuple(map(self.survivor, people)) for moment, people in self.seen.items()}
