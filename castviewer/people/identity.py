"""Giving groups the ids of the people that they were, so that nobody jumps about when the cast is regrouped."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import TypeVar

from castviewer.people.constraints import Constrained
from castviewer.people.evidence import Evidence
from castviewer.project.records import Grouping, Placement, Track

T = TypeVar("T", bound=Hashable)


def identify(constrained: Constrained, evidence: Evidence, unused_ids: Iterator[int]) -> Grouping:
    cast, former_faces = evidence.cast, evidence.project.former_faces
    owners = dict(zip(evidence.tracks, constrained.owners, strict=True))
    grouped = {track: owner for track, owner in owners.items() if owner is not None}
    last_scan = [(track, person) for person, mark in former_faces if (track := cast.footage.find(mark))]
    last_grouping = [(track, former.id) for track in grouped if (former := cast.person_of(track.id))]

    ids: dict[Hashable, int] = {owner: owner for owner in grouped.values() if isinstance(owner, int)}
    # A name belongs to the faces that it was given to, so no other group inherits its id.
    taken = set(ids.values()) | cast.verdicts.mentioned
    for before in (last_scan, last_grouping):
        for owner, person in _longest_first((t, (grouped[t], person)) for t, person in before if t in grouped):
            if owner not in ids and person not in taken:
                ids[owner] = person
                taken.add(person)
    taken.update(person for person, _ in former_faces)  # the scan may not have reached them yet
    for owner in _longest_first(grouped.items()):
        if owner not in ids:
            ids[owner] = next(id for id in unused_ids if id not in taken)
    rows = zip(owners.items(), constrained.confidence.tolist(), strict=True)
    return {track.id: Placement(ids.get(owner), confidence) for (track, owner), confidence in rows}


def _longest_first(tracks_and_keys: Iterable[tuple[Track, T]]) -> list[T]:
    seconds: dict[T, float] = defaultdict(float)
    for track, key in tracks_and_keys:
        seconds[key] += track.duration
    return sorted(seconds, key=lambda key: -seconds[key])
