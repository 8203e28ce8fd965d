"""What the review asks."""

from collections.abc import Iterable
from typing import NamedTuple

from castviewer.project.records import Person, Track
from castviewer.project.shared_frames import SharedFrame


class Candidate(NamedTuple):
    """Faces that may be the asked person's: all of somebody else, one doubtful track, or one of the Extras."""

    tracks: tuple[Track, ...]
    owner: Person | None  # who has them now
    stake: float  # seconds of screen time that the answer is expected to put right
    shared: SharedFrame | None = None  # a frame that they share with the asked person

    @property
    def is_somebody(self) -> bool:
        """Whether these are all of their owner's tracks."""
        return self.owner is not None and len(self.owner.tracks) == len(self.tracks)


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
    def asked_tracks(self) -> set[int]:
        return {track.id for candidate in self.candidates for track in candidate.tracks}

    def depends_on(self, other: "Question") -> bool:
        """Whether an answer to `other` could settle this one or change who it is about."""
        mine, theirs = self.asked_tracks, other.asked_tracks
        return bool(mine & theirs or _ids(self.examples) & theirs or _ids(other.examples) & mine)


class Queue(NamedTuple):
    """Most screen time at stake first. No question depends on another, so they hold while the cast is regrouped."""

    questions: tuple[Question, ...]
    stake: float  # of everything that could be asked
    is_little_left: bool


def _ids(tracks: Iterable[Track]) -> set[int]:
    return {track.id for track in tracks}
