"""How alike the tracks and people of a cast are: for sorting, suggesting and splitting."""

from collections.abc import Sequence
from heapq import nlargest

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from castviewer.people.auto.cues import Cues
from castviewer.people.auto.membership import membership
from castviewer.people.auto.merging import compact
from castviewer.people.evidence import Evidence
from castviewer.project.cast import Cast
from castviewer.project.records import Track

_CANDIDATES = 60
_SHARED_FRAME_ODDS = -30.0


class Resemblance:
    """Every figure is log odds. It serves any later cast with the same tracks, as edits change only who is who."""

    def __init__(self, evidence: Evidence) -> None:
        self.tracks = evidence.tracks
        self._rows = {track.id: row for row, track in enumerate(self.tracks)}
        self._cues = Cues(evidence)
        self._cues.learn_from(compact(self._owners(evidence.cast)))

    def with_own_person(self, cast: Cast) -> dict[int, float]:
        """By track: that it is the same person as the rest of its person. For an extra, that it is anyone listed."""
        owners = self._owners(cast)
        member = membership(self._cues, compact(owners), np.unique(owners) > 0)
        return dict(zip(self._rows, np.where(owners > 0, member.own, member.rival_odds).tolist(), strict=True))

    def with_people(self, cast: Cast, tracks: Sequence[Track]) -> dict[int, float]:
        """By person: that these tracks are theirs. Minus infinity for those who share a frame with one."""
        owners = self._owners(cast)
        owners[[self._rows[track.id] for track in tracks]] = 0
        ids, labels = np.unique(owners, return_inverse=True)
        people = np.flatnonzero(ids > 0)
        odds = self._cues.odds(labels).between(np.full(len(people), ids.searchsorted(0)), people)
        beside = owners[self._cues.evidence.together]
        odds[np.isin(ids[people], beside[(beside == 0).any(axis=1)])] = -np.inf
        return dict(zip(ids[people].tolist(), odds.tolist(), strict=True))

    def split(self, tracks: Sequence[Track]) -> list[Track]:
        """The shorter side of the likeliest way to make two people of two or more tracks.

        Sides are judged as wholes: track by track, the least alike would merely be the poorest.
        """
        rows, together = np.array([self._rows[track.id] for track in tracks]), self._cues.evidence.together
        places = np.full(len(self.tracks), -1)
        places[rows] = np.arange(len(rows))
        one, other = places[together[(places[together] >= 0).all(axis=1)]].T
        firsts, seconds = np.triu_indices(len(rows), 1)
        odds = squareform(self._cues.odds(np.arange(len(self.tracks))).between(rows[firsts], rows[seconds]))
        odds[one, other] = odds[other, one] = _SHARED_FRAME_ODDS

        def odds_across(branch: list[int]) -> float:
            labels = np.where(places >= 0, 0, 2)
            labels[rows[branch]] = 1
            parted = np.count_nonzero(labels[rows[one]] != labels[rows[other]]) / (len(one) or 1)
            return self._cues.odds(labels).between(np.array([0]), np.array([1]))[0] + parted * _SHARED_FRAME_ODDS

        branch = set(min(_branches(odds, self._cues.faces.weight[rows]), key=odds_across))
        sides = ([track for place, track in enumerate(tracks) if (place in branch) == side] for side in (True, False))
        return min(sides, key=lambda side: sum(track.duration for track in side))

    def _owners(self, cast: Cast) -> np.ndarray:
        """Each track's person, or a negative number of its own."""
        people = (cast.person_of(track.id) for track in self.tracks)
        return np.array([person.id if person else -1 - row for row, person in enumerate(people)])


def _branches(odds: np.ndarray, weight: np.ndarray) -> list[list[int]]:
    """The branches of the average-linkage tree that part it most evenly, each as its rows."""
    branches = [[row] for row in range(len(odds))]
    for one, other in linkage(squareform(odds.max() - odds, checks=False), "average")[:-1, :2].astype(int):
        branches.append(branches[one] + branches[other])
    total = weight.sum()
    return nlargest(_CANDIDATES, branches, lambda rows: min(weight[rows].sum(), total - weight[rows].sum()))
