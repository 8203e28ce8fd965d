"""Where the user is: the chosen people and tracks, the order of the cast list, and the playhead."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from castviewer.api import Cast, Person, Track

EXTRAS = 0
"""Stands in `Selection.people` for the tracks that belong to nobody."""


class Selection(NamedTuple):
    people: tuple[int, ...] = ()  # in the order chosen
    tracks: frozenset[int] = frozenset()

    def persons(self, cast: Cast) -> list[Person]:
        return [person for id in self.people if (person := cast.find_person(id))]

    def gallery(self, cast: Cast) -> list[Track]:
        """Every track of the chosen people, by film and time."""
        tracks = [track for person in self.persons(cast) for track in person.tracks]
        tracks += cast.extras if EXTRAS in self.people else ()
        return sorted(tracks, key=lambda track: (track.film, track.start)) if len(self.people) > 1 else tracks

    def carried(self, old: Cast, new: Cast) -> "Selection":
        """The same choice in a later cast."""
        people = [heir.id for person in self.persons(old) if (heir := successor(person, new))]
        people += [EXTRAS] if EXTRAS in self.people and new.extras else []
        there = (track for track in self.tracks if track in new.tracks and new.tracks[track].film in new.films)
        tracks = frozenset(track for track in there if owner(new, track) in people)
        return Selection(tuple(dict.fromkeys(people)), tracks)


def owner(cast: Cast, track: int) -> int:
    """The id of the track's person, or `EXTRAS`."""
    person = cast.person_of(track)
    return person.id if person else EXTRAS


def successor(person: Person, cast: Cast) -> Person | None:
    """That person in a later cast: by id or, if grouping dissolved them, whoever has most of their tracks."""
    if same := cast.find_person(person.id):
        return same
    heirs = Counter(heir for track in person.tracks if (heir := cast.person_of(track.id)))
    return heirs.most_common(1)[0][0] if heirs else None


def steady_order(before: Sequence[Person], ranked: Sequence[Person]) -> list[Person]:
    """`ranked`, but those listed `before` keep their order. A newcomer goes after the last who has more time."""
    now = {person.id: person for person in ranked}
    listed = [now.pop(person.id) for person in before if person.id in now]
    for newcomer in now.values():
        places = (at for at in range(len(listed), 0, -1) if listed[at - 1].screen_time >= newcomer.screen_time)
        listed.insert(next(places, 0), newcomer)
    return listed


class Playhead(QObject):
    sought = Signal()  # somebody chose a new place; a player goes there
    moved = Signal()  # by seeking or by playing
    film_changed = Signal()

    def __init__(self, film: int, parent: QObject) -> None:
        super().__init__(parent)
        self.film = film  # 0 in a project without films
        self.time = 0.0

    def seek(self, time: float, film: int | None = None) -> None:
        self.time = max(time, 0.0)
        if film is not None and film != self.film:
            self.film = film
            self.film_changed.emit()
        self.sought.emit()
        self.moved.emit()

    def follow(self, time: float) -> None:
        """For the player, to say where it has got to."""
        self.time = time
        self.moved.emit()
