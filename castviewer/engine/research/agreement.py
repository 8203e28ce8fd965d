"""How well a method's groups agree with labels, or with the cast as it stands."""

from collections.abc import Sequence
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from numpy.typing import ArrayLike

from castviewer.errors import CastviewerError
from castviewer.methods import scores
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Method, Report, repeatable
from castviewer.project.cast import Cast
from castviewer.project.records import Track

QUICK_TRACKS = 600  # a method that compares every pair's pixels takes some seconds for this many


class Scores(NamedTuple):
    """Over the items that have a label."""

    items: int
    purity: float
    nmi: float
    b_cubed: scores.BCubed

    @classmethod
    def of(cls, labels: ArrayLike, clusters: Sequence[int]) -> "Scores":
        measures = scores.purity(labels, clusters), scores.nmi(labels, clusters), scores.b_cubed(labels, clusters)
        return cls(len(clusters), *measures)


def longest(tracks: Sequence[Track], count: int) -> list[Track]:
    """In the order that they had."""
    kept = set(nlargest(count, tracks, key=attrgetter("duration")))
    return [track for track in tracks if track in kept]


def scored_tracks(cast: Cast) -> list[Track]:
    """The longest face tracks that have a person."""
    return longest([track for track in cast.face_tracks if cast.person_of(track.id)], QUICK_TRACKS)


def people_of(cast: Cast, tracks: Sequence[Track]) -> list[int]:
    """Each track's person, if there is a grouping to score against."""
    people = [person.id for track in tracks if (person := cast.person_of(track.id))]
    if len(people) < len(tracks):
        raise CastviewerError("Only tracks that have a person can be scored, not Extras.")
    if len(set(people)) < 2:
        raise CastviewerError("Methods can be scored only on a cast of two or more people.")
    return people


def agreement(method: Method, evidence: Evidence, report: Report) -> Scores:
    """The method is told how many people there are. A track that it sets aside is a group of its own."""
    people = people_of(evidence.cast, evidence.tracks)
    with repeatable():
        found = method.group(evidence, len(set(people)), report).labels.tolist()
    return Scores.of(people, [label if label >= 0 else -1 - row for row, label in enumerate(found)])
