"""What all the decisions in force add up to, for the tracks there are now."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from castviewer.project import decisions as d
from castviewer.project.footage import Footage
from castviewer.project.records import Mark, Span
from castviewer.project.spans import joined, without


class Pin(NamedTuple):
    person: int | None  # None: set aside
    sure: bool


class Verdicts:
    """Later decisions outrank earlier ones. Person ids here are those that survive every merge."""

    def __init__(self, decisions: Iterable[d.Decision], footage: Footage) -> None:
        self.pins: dict[int, Pin] = {}  # by track
        self.rejected: dict[int, set[int]] = defaultdict(set)  # by track, the people that it is not
        self.not_faces: set[int] = set()
        self.apart: set[frozenset[int]] = set()
        self.texts: dict[int, dict[str, str]] = defaultdict(dict)  # by person: name, role, notes
        self.portraits: dict[int, Mark] = {}
        self.left_out: dict[int, list[Span]] = {}  # by film
        self.landmarks: dict[Mark, d.Landmarks] = {}
        self.seen: dict[tuple[int, float], tuple[int, ...]] = {}  # by film and time, as ticked in the audit
        self.remembered: dict[str, Any] = {}
        self.mentioned: set[int] = set()  # every person that a decision speaks of
        self._merged: dict[int, int] = {}
        self._footage = footage
        for decision in decisions:
            self._apply(decision)
        self._follow_merges()

    def survivor(self, person: int) -> int:
        """Who this person is now, after any merges."""
        while person in self._merged:
            person = self._merged[person]
        return person

    def _tracks(self, marks: d.Marks) -> set[int]:
        return {track.id for track in map(self._footage.find, marks) if track}

    def _apply(self, decision: d.Decision) -> None:
        if person := getattr(decision, "person", None):
            self.mentioned.add(person)
        match decision:
            case d.Assign(marks, person, sure):
                for track in self._tracks(marks):
                    self._pin(track, Pin(person, sure))
            case d.Reject(marks, person):
                for track in self._tracks(marks):
                    self.rejected[track].add(person)
                    if self._is_pinned_to(track, person):
                        del self.pins[track]
            case d.NotFace(marks):
                self.not_faces |= self._tracks(marks)
            case d.Merge(person, into):
                self._merge(self.survivor(person), self.survivor(into))
            case d.Apart(person, other):
                self.apart.add(frozenset((person, other)))
            case d.Describe(person, field, text):
                self.texts[person][field] = text
            case d.Portrait(marks, person):
                self.portraits[person] = marks[0]
            case d.LeaveOut(film, start, end, left_out):
                spans = self.left_out.get(film, [])
                self.left_out[film] = joined([*spans, (start, end)]) if left_out else without(spans, [(start, end)])
            case d.Landmarks(marks):
                self.landmarks[marks[0]] = decision
            case d.Seen(film, time, people):
                self.seen[film, time] = people
            case d.Remember(key, value):
                self.remembered[key] = value

    def _is_pinned_to(self, track: int, person: int | None) -> bool:
        pin = self.pins.get(track)
        return bool(pin and person and pin.person and self.survivor(pin.person) == self.survivor(person))

    def _pin(self, track: int, pin: Pin) -> None:
        """A new scan may join two tracks. What the user looked at then outranks what was only held."""
        if not pin.sure and (track in self.not_faces or (track in self.pins and self.pins[track].sure)):
            return
        self.pins[track] = pin
        self.not_faces.discard(track)
        if pin.sure and pin.person and track in self.rejected:
            person = self.survivor(pin.person)
            self.rejected[track] = {other for other in self.rejected[track] if self.survivor(other) != person}

    def _merge(self, person: int, into: int) -> None:
        if person == into:
            return
        self._merged[person] = into
        self.mentioned.add(into)
        kept = self.texts[into]
        for field, text in self.texts.pop(person, {}).items():
            both_have_notes = field == "notes" and text and kept.get(field)
            kept[field] = f"{kept[field]}\n{text}" if both_have_notes else kept.get(field) or text
        if person in self.portraits:
            self.portraits.setdefault(into, self.portraits.pop(person))

    def _follow_merges(self) -> None:
        if not self._merged:
            return
        for track, (person, sure) in self.pins.items():
            if person in self._merged:
                self.pins[track] = Pin(self.survivor(person), sure)
        for track, people in self.rejected.items():
            self.rejected[track] = set(map(self.survivor, people))
        self.apart = {now for pair in self.apart if len(now := frozenset(map(self.survivor, pair))) == 2}
        self.seen = {moment: tuple(map(self.survivor, people)) for moment, people in self.seen.items()}
