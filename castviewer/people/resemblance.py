"""How alike the tracks and people of a cast are: for sorting, suggesting and splitting."""

from collections.abc import Sequence

import numpy as np

from castviewer.people.auto import grouped
from castviewer.people.auto.arrays import compact
from castviewer.people.auto.comparison import Comparison
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.revising import track_fit
from castviewer.people.auto.splitting import halves
from castviewer.people.evidence import Evidence
from castviewer.project.cast import Cast
from castviewer.project.records import Track


class Resemblance:
    """Every figure is log odds. It serves any later cast with the same tracks, as edits change only who is who."""

    def __init__(self, evidence: Evidence) -> None:
        self.tracks = evidence.tracks
        self._rows = {track.id: row for row, track in enumerate(self.tracks)}
        self._cues = Cues(evidence).adapted(compact(self._owners(evidence.cast)))

    def with_own_person(self, cast: Cast) -> dict[int, float]:
        """By track: that it is the same person as the rest of its person. For an extra, that it is anyone listed."""
        owners = self._owners(cast)
        own, _, rival_odds = track_fit(self._cues, compact(owners), np.unique(owners) > 0)
        odds = np.where(owners > 0, np.where(np.isfinite(own), own, 0), rival_odds)
        return dict(zip(self._rows, odds.tolist(), strict=True))

    def with_people(self, cast: Cast, tracks: Sequence[Track]) -> dict[int, float]:
        """By person: that these tracks are theirs. Minus infinity for those who share a frame with one."""
        owners = self._owners(cast)
        owners[[self._rows[track.id] for track in tracks]] = 0
        ids, labels = np.unique(owners, return_inverse=True)
        people = np.flatnonzero(ids > 0)
        comparison, chosen = Comparison(self._cues, labels, labels), np.full(len(people), ids.searchsorted(0))
        odds = comparison.odds(self._cues.weights.merge, chosen, people)
        odds[comparison.clash(chosen, people) > 0] = -np.inf
        return dict(zip(ids[people].tolist(), odds.tolist(), strict=True))

    def split(self, tracks: Sequence[Track]) -> list[Track]:
        """The shorter side of the likeliest way to make two people of two or more tracks.

        If grouping them afresh finds a second person, that is the one. Otherwise it is the two most different halves.
        """
        evidence = self._cues.evidence
        cues = Cues(Evidence(evidence.project, evidence.cast, self.tracks, {}))
        rows = np.array([self._rows[track.id] for track in tracks])
        whole = np.isin(np.arange(len(self.tracks)), rows)
        seconds, fresh = evidence.durations[rows], grouped(cues).labels[rows]
        ranked = np.argsort(-np.bincount(fresh + 1, seconds)[1:], kind="stable")
        is_parted = np.isin(fresh, ranked[1:2])
        if not is_parted.any():
            sides = halves(cues, compact(whole))[rows]
            is_parted = sides != sides[0] if np.ptp(sides) else np.arange(len(rows)) == 0
        is_shorter = is_parted == (seconds[is_parted].sum() <= seconds.sum() / 2)
        return [track for track, is_taken in zip(tracks, is_shorter, strict=True) if is_taken]

    def _owners(self, cast: Cast) -> np.ndarray:
        """Each track's person, or a negative number of its own."""
        people = (cast.person_of(track.id) for track in self.tracks)
        return np.array([person.id if person else -1 - row for row, person in enumerate(people)])
