"""Giving groups the ids of the people that they were. An id never passes to a stranger."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence

from castviewer.project.records import Track

Owners = Mapping[int, int | None]
"""By track, a person's id, or None for set aside."""


def identify(
    groups: Mapping[Track, Hashable | None],
    earlier: Sequence[Owners],
    described: Sequence[int],
    names_spread: bool,
    new_ids: Iterator[int],
) -> dict[int, int | None]:
    """Each track's person. A group that is an int has that id already, and None is set aside.

    A group takes the id of a person in one of the `earlier` casts, tried in order, if each is the largest part of the
    other. The rest take `new_ids`, longest on screen first.

    The `described` people, whom the user has named or the like, are never dissolved. With `names_spread`, a larger
    group that takes one of them in becomes that person. Otherwise they keep the tracks that they had in it.
    """
    ids: dict[Hashable, int] = {group: group for group in groups.values() if isinstance(group, int)}
    taken = set(ids.values())
    kept: dict[int, int] = {}
    overlaps = [_Overlap(groups, owners) for owners in earlier]
    for person in described:
        overlap = next((each for each in overlaps if person in each.group_of), None)
        if overlap is None or person in taken:
            continue
        taken.add(person)
        group = overlap.group_of[person]
        if group is not None and group not in ids and (names_spread or overlap.person_of[group] == person):
            ids[group] = person
        else:
            kept |= {track.id: person for track in overlap.tracks[person] if groups[track] == group}
    for overlap in overlaps:
        for person, group in overlap.group_of.items():
            if group is not None and group not in ids and person not in taken and overlap.person_of[group] == person:
                ids[group] = person
                taken.add(person)
    seconds: dict[Hashable, float] = defaultdict(float)
    for track, group in groups.items():
        if group is not None and group not in ids and track.id not in kept:
            seconds[group] += track.duration
    ids |= {group: next(new_ids) for group in sorted(seconds, key=lambda group: -seconds[group])}
    return {track.id: ids.get(group) for track, group in groups.items()} | kept


class _Overlap:
    """By seconds: the group that has most of each earlier person, and the person that each group has most of."""

    def __init__(self, groups: Mapping[Track, Hashable | None], owners: Owners) -> None:
        self.tracks: dict[int, list[Track]] = defaultdict(list)
        seconds: dict[tuple[int, Hashable | None], float] = defaultdict(float)
        for track, group in groups.items():
            if person := owners.get(track.id):
                self.tracks[person].append(track)
                seconds[person, group] += track.duration
        self.group_of: dict[int, Hashable | None] = {}
        self.person_of: dict[Hashable | None, int] = {}
        for person, group in sorted(seconds, key=lambda pair: -seconds[pair]):
            self.group_of.setdefault(person, group)
            self.person_of.setdefault(group, person)
