"""What the review asks."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import count
from typing import NamedTuple

from castviewer.errors import CastviewerError
from castviewer.project.answers import answer_decisions
from castviewer.project.cast import Cast
from castviewer.project.changes import Change
from castviewer.project.decisions import Describe
from castviewer.project.records import Person, Track
from castviewer.project.shared_frames import SharedFrame

_TRIAL_ID = 10**9  # for people who exist only in a preview


class Candidate(NamedTuple):
    """Faces that may be the asked person's: all of somebody else, a proposal, a piece, a track or an extra."""

    tracks: tuple[Track, ...]
    owner: Person | None  # who has them now
    stake: float  # seconds of screen time that the answer is expected to put right
    shared: SharedFrame | None = None  # a frame that they share with the asked person

    @property
    def seconds(self) -> float:
        return sum(track.duration for track in self.tracks)

    @property
    def is_somebody(self) -> bool:
        """Whether these are all of their owner's tracks."""
        return self.owner is not None and len(self.owner.tracks) == len(self.tracks)

    def is_part_of(self, person: Person) -> bool:
        """Whether these are several of that person's own tracks, which a no makes somebody new."""
        return self.owner is not None and self.owner.id == person.id and len(self.tracks) > 1


class Question(NamedTuple):
    """Which of the candidates are this person?"""

    person: Person
    examples: tuple[Track, ...]  # the person's surest tracks, by time
    candidates: tuple[Candidate, ...]

    @property
    def stake(self) -> float:
        return sum(candidate.stake for candidate in self.candidates)

    @property
    def is_pair(self) -> bool:
        """Whether it is a plain "same person?" about two people."""
        return len(self.candidates) == 1 and self.candidates[0].is_somebody

    @property
    def is_split(self) -> bool:
        """Whether it is "is this two people?": the examples stand for one half, and the candidate is the other."""
        return len(self.candidates) == 1 and self.candidates[0].is_part_of(self.person)

    @property
    def asked_tracks(self) -> set[int]:
        return {track.id for candidate in self.candidates for track in candidate.tracks}

    def change(self, cast: Cast, same: Collection[int]) -> Change:
        """What it would do to the cast, to answer that the candidates at these positions are the person."""
        yes, no = self.groups(same)
        decisions = answer_decisions(cast, self.person_in(cast), yes, no, count(_TRIAL_ID).__next__)
        decisions += [Describe(_TRIAL_ID + number, "name", "somebody new") for number in range(len(no))]
        return Change.between(cast, cast.after(decisions))

    def groups(self, same: Collection[int]) -> tuple[list[tuple[Track, ...]], list[tuple[Track, ...]]]:
        """The tracks of the candidates at these positions, and of the others."""
        if not set(same) <= set(range(len(self.candidates))):
            raise CastviewerError(f"This question has the candidates 0 to {len(self.candidates) - 1}.")
        groups = list(enumerate(candidate.tracks for candidate in self.candidates))
        return [each for at, each in groups if at in same], [each for at, each in groups if at not in same]

    def person_in(self, cast: Cast) -> Person:
        """Whoever has the faces that were shown: the cast may have been edited while the user looked."""
        owners = Counter(owner for track in self.examples if (owner := cast.person_of(track.id)))
        if not owners:
            raise CastviewerError("The cast has changed since that question was asked, so the answer was not kept.")
        return owners.most_common(1)[0][0]

    def depends_on(self, other: "Question") -> bool:
        """Whether an answer to `other` could settle this one or change who it is about."""
        mine, theirs = self.asked_tracks, other.asked_tracks
        return bool(mine & theirs or _ids(self.examples) & theirs or _ids(other.examples) & mine)


class Queue(NamedTuple):
    """Most screen time at stake first. No question depends on another, so the rest hold after an answer."""

    questions: tuple[Question, ...]
    stake: float  # of everything that could be asked
    is_little_left: bool


def _ids(tracks: Iterable[Track]) -> set[int]:
    return {track.id for track in tracks}
