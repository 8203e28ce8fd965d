"""The decisions that a user's word on who is who comes to, with the anchors that keep grouping to it."""

from collections.abc import Callable, Collection, Iterable, Sequence

from castviewer.project import decisions as d
from castviewer.project.cast import Cast
from castviewer.project.records import SET_ASIDE, Person, Placement, Track

ANSWERED_CONFIDENCE = 0.9


def answer_decisions(
    cast: Cast,
    who: Person,
    same: Sequence[Sequence[Track]],
    different: Sequence[Sequence[Track]],
    new_person: Callable[[], int],
) -> list[d.Decision]:
    """For groups of tracks that are, and are not, this person. Only a group of one track counts as confirmed."""
    decisions = anchors(cast, [who], leaving=[track for group in different for track in group])
    for group in same:
        if (other := whole_person(cast, group)) and other is not who:
            decisions += [anchor_all(cast, other), d.Merge(other.id, who.id)]
        elif len(group) > 1:
            decisions += _given(cast, group, who.id)
        if len(group) == 1:
            decisions.append(d.Assign(cast.footage.marks(group), who.id))
    for group in different:
        if len(group) > 1 and (other := whole_person(cast, group)) and other is not who:
            decisions += [*anchors(cast, [other]), d.Apart(other.id, who.id)]
        elif len(group) > 1 and all(cast.person_of(track.id) is who for track in group):
            decisions += [*_given(cast, group, new := new_person()), d.Apart(new, who.id)]
        else:
            decisions += rejection(cast, group, who)
    return decisions


def anchors(cast: Cast, people: Iterable[Person], leaving: Collection[Track] = ()) -> list[d.Decision]:
    """For each person who has no anchor yet, the surer half of their tracks. The rest stay open to proposals."""
    anchors: list[d.Decision] = []
    verdicts, gone = cast.verdicts, set(leaving)
    for person in people:
        staying = [track for track in person.tracks if track not in gone]
        is_anchored = any(verdicts.anchored.get(track.id) == person.id for track in staying)
        ranked = sorted(staying, key=lambda track: (-cast.confidence(track.id), -track.duration))
        surer = [] if is_anchored else ranked[: (len(ranked) + 1) // 2]
        # A merge with somebody that a track was once refused to must not drive it out.
        refused = [track for track in staying if track.id in verdicts.rejected and track.id not in cast.pinned]
        if marks := cast.footage.marks(dict.fromkeys(surer + refused)):
            anchors.append(d.Anchor(marks, person.id))
    return anchors


def anchor_all(cast: Cast, person: Person) -> d.Anchor:
    """For a merge: grouping had parted these people, and would part any tracks that were left free."""
    return d.Anchor(cast.footage.marks(track for track in person.tracks if track.id not in cast.pinned), person.id)


def rejection(cast: Cast, tracks: Sequence[Track], person: Person) -> list[d.Decision]:
    leaving = {t.id: SET_ASIDE for t in tracks if cast.owner(t.id) == person.id and t.film in cast.final}
    return [d.Reject(cast.footage.marks(tracks), person.id), *([d.Place.of(leaving)] if leaving else [])]


def whole_person(cast: Cast, tracks: Sequence[Track]) -> Person | None:
    """Whoever has these tracks and no others."""
    owner = cast.person_of(tracks[0].id)
    return owner if owner and set(owner.tracks) == set(tracks) else None


def _given(cast: Cast, tracks: Sequence[Track], person: int) -> list[d.Decision]:
    """The user saw only some of these faces, so none is confirmed."""
    placed = {track.id: Placement(person, ANSWERED_CONFIDENCE) for track in tracks}
    return [d.Place.of(placed), d.Anchor(cast.footage.marks(tracks), person)]
