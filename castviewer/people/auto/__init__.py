"""The default method: faces, outfits and who is in the scene, each measured against this film's own strangers."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from castviewer.people.auto.arrays import compact, set_free
from castviewer.people.auto.comparison import KINDS, Comparison
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.listing import listed_groups, listing_odds, passers_by
from castviewer.people.auto.merging import merge, starting_labels
from castviewer.people.auto.revising import fit, pieces_of, track_fit, with_pieces_moved, with_tracks_moved
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Groups, Report

_LEVELS = (4, 3, 2, 1.5, 1, 0.5, 0)  # the log odds that merges must pass, in turn
_PIECE_LEVEL = 2  # groups this sure are seldom mixed, and hold enough variety to learn from
_ROUNDS = 3  # for each level but the last
_REVISIONS = 2
# What a track needs to move: if it is poor or would be set aside; and if the number of people is given.
_LEAST_ODDS, _FORCED_ODDS = -1.0, -6.0
_MISFIT_ODDS, _SOMEBODY_ODDS = -0.5, 1.0  # a track under the first and over the second is somebody new
_DISTANCE_SCALE = 4.0
_BLOCK_PAIRS = 200_000


class Auto:
    def distances(self, evidence: Evidence, report: Report) -> np.ndarray:
        cues, every = Cues(evidence), np.arange(count := len(evidence.tracks))
        comparison, distances = Comparison(cues, every, every), np.empty((count, count), np.float32)
        for rows in np.array_split(every, min(count**2 // _BLOCK_PAIRS + 1, count)):
            report(rows[0] / count)
            odds = comparison.odds(cues.weights.merge, np.repeat(rows, count), np.tile(every, len(rows)))
            distances[rows] = odds.reshape(-1, count)
        distances += distances.T
        distances /= -2 * _DISTANCE_SCALE
        expit(distances, out=distances)
        np.fill_diagonal(distances, 0)
        return distances

    def explain(self, evidence: Evidence, one: int, other: int) -> dict[str, float]:
        """By kind of cue, its share of the log odds that the tracks in these two rows are one person."""
        cues, every = Cues(evidence), np.arange(len(evidence.tracks))
        values = Comparison(cues, every, every).cues(np.array([one, other]), np.array([other, one]))
        return {
            kind: sum(cues.weights.merge.get(name, 0) * float(values[name].mean()) for name in names)
            for kind, names in KINDS.items()
        }

    def group(self, evidence: Evidence, people: int | None, report: Report) -> Groups:
        return grouped(Cues(evidence), people, report)


AUTO = Auto()


@dataclass(frozen=True)
class Stage:
    cues: Cues
    labels: np.ndarray
    pieces: np.ndarray  # the groups as they were before the less sure merges


def stages(cues: Cues, fewest: int = 1) -> Iterator[Stage]:
    """From single tracks to people. No fewer than `fewest` groups are left."""
    labels = pieces = starting_labels(cues.evidence)
    for level in _LEVELS:
        yield Stage(cues, labels, pieces)
        labels = merge(cues, labels, level, fewest, _ROUNDS)
        if level >= _PIECE_LEVEL:
            pieces = labels
        if level <= _PIECE_LEVEL:
            cues = cues.adapted(labels)
    # A clear face may be somebody new, so it needs even odds to move. A poor one is seldom anybody new.
    needed = np.clip(listing_odds(cues, np.arange(len(labels))), _LEAST_ODDS, 0)
    for _ in range(_REVISIONS):
        labels = merge(cues, with_pieces_moved(cues, labels, pieces), 0, fewest)
        yield Stage(cues, labels, pieces)
        for _ in range(_REVISIONS):
            moved = compact(with_tracks_moved(cues, labels, needed))
            labels = moved if moved.max() + 1 >= fewest else labels
    yield Stage(cues, merge(cues, labels, 0, fewest), pieces)


def grouped(cues: Cues, people: int | None = None, report: Report = lambda _: None) -> Groups:
    for step, stage in enumerate(stages(cues, people or 1)):
        report(step / (len(_LEVELS) + _REVISIONS + 1))
        cues, labels = stage.cues, stage.labels
    if not people:
        labels = with_newcomers_freed(cues, labels)
    listed = listed_groups(cues, labels, people)
    # Somebody who is not listed only because the number of people was given needs less to join another.
    needed = np.where(listed_groups(cues, labels)[labels], _FORCED_ODDS, _LEAST_ODDS)
    moved = with_tracks_moved(cues, labels, np.where(listed[labels], np.inf, needed), listed)
    kept, labels = np.unique(moved, return_inverse=True)
    listed = listed[kept]
    sureness = confidence(cues, labels, stage.pieces, listed)
    return Groups(np.where(listed[labels] & ~passers_by(cues, sureness), labels, -1), sureness)


def with_newcomers_freed(cues: Cues, labels: np.ndarray) -> np.ndarray:
    """A clear face that no longer fits the group it joined, nor found a better one, is a person seen once."""
    is_misfit = track_fit(cues, labels).own < _MISFIT_ODDS
    is_somebody = listing_odds(cues, np.arange(len(labels))) > _SOMEBODY_ODDS
    return set_free(labels, is_misfit & is_somebody & (cues.evidence.pinned == 0))


def confidence(cues: Cues, labels: np.ndarray, early: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """Wrongly merged tracks vouch for each other, so a track is only as sure as the piece that it came with."""
    pieces = pieces_of(labels, early)
    comparison = Comparison(cues, pieces, labels)
    is_minor = comparison.part_weight <= comparison.group_weight[comparison.home] / 2
    is_piece = is_minor & (np.bincount(pieces) > 1)
    of_pieces = np.where(is_piece, fit(comparison, cues.weights.merge, listed).chance, 1)
    return np.minimum(track_fit(cues, labels, listed).chance, of_pieces[pieces])
