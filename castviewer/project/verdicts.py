"""What all the decisions in force add up to, for the tracks there are now."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from castviewer.project import decisions as d
from castviewer.project.footage import Footage, stored_id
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
        self.locked: set[int] = set()  # films
        self.held: set[int] = set()  # the tracks that only a lock pins
        self._holds: dict[int, int | None] = {}  # by track, whose it was when its film was last locked
        self._merged: dict[int, int] = {}
        self._tracks = footage.find_all
        for decision in decisions:
            self._apply(decision)
        self._follow_merges()
        self._pin_locked_films(footage)

    def survivor(self, person: int) -> int:
        """Who this person is now, after any merges."""
        while person in self._merged:
            person = self._merged[person]
        return person

    def _apply(self, decision: d.Decision) -> None:
        if (person := getattr(decision, "person", None)) and not isinstance(decision, d.Hold):
            self.mentioned.add(person)
        match decision:
            case d.Lock(film, True):
                self.locked.add(film)
            case d.Lock(film, False):
                self.locked.discard(film)
            case d.Hold(marks, person):
                self._holds.update(dict.fromkeys(self._tracks(marks), person))
            case d.Assign(marks, person, sure):
                pin = Pin(person, sure)
                for track in self._tracks(marks):
                    self._pin(track, pin)
            case d.Reject(marks, person):
                for track in self._tracks(marks):
                    self.rejected[track].add(person)
                    if self._is_pinned_to(track, person):
                        del self.pins[track]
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

    def _pin_locked_films(self, footage: Footage) -> None:
        """A face there that is nobody's, or that the user has turned down, is set aside until they place it."""
        for track in footage.tracks.values() if self.locked else ():
            if track.film not in self.locked or track.id in self.pins:
                continue
            if person := self._holds.get(track.id, self._holds.get(stored_id(track.id))):
                self.mentioned.add(person := self.survivor(person))
            elif track.origin == "object":
                continue  # it would be listed nowhere
            self.pins[track.id] = Pin(None if person in self.rejected.get(track.id, ()) else person, sure=False)
            self.held.add(track.id)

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
