"""What the user has chosen."""

from collections import Counter
from typing import NamedTuple

from castviewer.project.cast import Cast
from castviewer.project.records import Person, Track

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
        tracks = frozenset(track for track in self.tracks if track in new.tracks and owner(new, track) in people)
        return Selection(tuple(dict.fromkeys(people)), tracks)


def owner(cast: Cast, track: int) -> int:
    """The id of the track's person, or `EXTRAS`."""
    person = cast.person_of(track)
    return person.id if person else EXTRAS


def successor(person: Person, cast: Cast) -> Person | None:
    """That person in a later cast: by id or, if regrouping dissolved them, whoever has most of their tracks."""
    if same := cast.find_person(person.id):
        return same
    heirs = Counter(heir for track in person.tracks if (heir := cast.person_of(track.id)))
    return heirs.most_common(1)[0][0] if heirs else None
