"""Giving groups the ids of the people that they were, so that nobody jumps about when the cast is regrouped."""

from collections import Counter
from collections.abc import Hashable, Iterator

from castviewer.people.constraints import Constrained
from castviewer.people.evidence import Evidence
from castviewer.project.records import Grouping, Placement


def identify(constrained: Constrained, evidence: Evidence, unused_ids: Iterator[int]) -> Grouping:
    ids: dict[Hashable, int] = {owner: owner for owner in constrained.owners if isinstance(owner, int)}
    sizes: Counter[Hashable] = Counter()
    shared: Counter[tuple[Hashable, int]] = Counter()
    for track, owner in zip(evidence.tracks, constrained.owners, strict=True):
        if owner is not None:
            sizes[owner] += track.duration  # type: ignore[assignment]
            if former := evidence.cast.person_of(track.id):
                shared[owner, former.id] += track.duration  # type: ignore[assignment]
    # A name belongs to the faces that it was given to, so no other group inherits its id.
    taken = set(ids.values()) | evidence.cast.verdicts.mentioned
    for (owner, person), _ in shared.most_common():
        if owner not in ids and person not in taken:
            ids[owner] = person
            taken.add(person)
    for owner, _ in sizes.most_common():
        if owner not in ids:
            ids[owner] = next(unused_ids)
    rows = zip(evidence.tracks, constrained.owners, constrained.confidence.tolist(), strict=True)
    return {track.id: Placement(ids.get(owner), confidence) for track, owner, confidence in rows}
