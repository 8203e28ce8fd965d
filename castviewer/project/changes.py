"""Differences between two casts, in words and figures: what an edit did, and what grouping proposes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from castviewer.common.wording import counted, duration_text
from castviewer.project.cast import Cast
from castviewer.project.records import Person, Placements, Track
from castviewer.project.shared_frames import pairs_together
from castviewer.project.spans import total_length

_NAMED_IN_A_SUMMARY = 3
_LEAST_SECONDS = 0.05  # less would read as 0.0 s


class Change(NamedTuple):
    moved: tuple[Track, ...]  # those whose person differs
    seconds: dict[int, float]  # by person, the screen time gained or lost, largest first
    summary: str

    @classmethod
    def between(cls, before: Cast, after: Cast) -> "Change":
        moved = tuple(
            track for id, track in after.tracks.items() if id in before.tracks and before.owner(id) != after.owner(id)
        )
        old, new = ({each.id: each for each in cast.members} for cast in (before, after))
        gains = {id: _screen_time(new.get(id)) - _screen_time(old.get(id)) for id in old | new}
        ranked = sorted((id for id in gains if abs(gains[id]) >= _LEAST_SECONDS), key=lambda id: -abs(gains[id]))
        figures = [f"{(old | new)[id].name} {_signed(gains[id])}" for id in ranked[:_NAMED_IN_A_SUMMARY]]
        if others := len(ranked) - len(figures):
            figures.append(f"{others} more")
        counts = [counted(len(moved), "track changes hands", "tracks change hands")] if moved else []
        if len(before.people) != len(after.people):
            counts.append(f"the cast goes from {len(before.people)} to {len(after.people)}")
        summary = ": ".join(filter(None, [", and ".join(counts), ", ".join(figures)])) or "no figure changes"
        return cls(moved, {id: gains[id] for id in ranked}, f"{summary[0].upper()}{summary[1:]}.")


@dataclass(frozen=True)
class Proposal:
    """Tracks that grouping would now give to one person, to somebody new, or to Extras."""

    person: Person | None  # None for somebody new, and for Extras
    tracks: tuple[Track, ...]
    seconds: float
    placements: Placements = field(compare=False)  # a negative id stands for the new person
    text: str

    @property
    def is_new_person(self) -> bool:
        return self.person is None and any(placement.person for placement in self.placements.values())


def proposals_from(cast: Cast, advice: Placements) -> tuple[Proposal, ...]:
    """The differences between the cast and a grouping, largest first. Each can be accepted on its own."""
    arrivals: dict[int | None, list[Track]] = defaultdict(list)
    for track, placement in advice.items():
        if placement.person != cast.owner(track):
            arrivals[placement.person].append(cast.tracks[track])
    proposals = []
    for id, tracks in arrivals.items():
        person = cast.find_person(id or 0)
        if not (tracks := _without_clashes(tracks, person)):
            continue
        staying = person.tracks if person else ()
        seconds = total_length(cast.appearances([*staying, *tracks])) - _screen_time(person)
        if person:
            looks = counted(len(tracks), "more track looks", "more tracks look")
            text = f"{looks} like {person.name}, {_signed(seconds)}"
        else:
            looks = counted(len(tracks), "track looks", "tracks look")
            text = f"{looks} like {'somebody new' if id else 'nobody in the cast'}, {duration_text(seconds)}"
        proposals.append(Proposal(person, tuple(tracks), seconds, {t.id: advice[t.id] for t in tracks}, text))
    return tuple(sorted(proposals, key=lambda proposal: -proposal.seconds))


def _without_clashes(tracks: Sequence[Track], person: Person | None) -> list[Track]:
    """Those that share no frame with the person. The others must wait until the track in their way has left."""
    both = [*tracks, *(person.tracks if person else ())]
    clashing = {min(pair) for pair in pairs_together(both) if min(pair) < len(tracks) <= max(pair)}
    return [track for row, track in enumerate(tracks) if row not in clashing]


def _screen_time(person: Person | None) -> float:
    return person.screen_time if person else 0.0


def _signed(seconds: float) -> str:
    return ("−" if seconds < 0 else "+") + duration_text(abs(seconds))
