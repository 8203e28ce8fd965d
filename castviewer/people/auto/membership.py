"""How well each track matches its own group and the best other, and the confidence that follows."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from castviewer.people.auto.context import Links
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.odds import face_odds

_BLOCK = 1024
_TEMPERATURE = 2.0  # the cues are not independent, so their sum overstates the odds
_MOVED_ODDS = -1.0  # for a track that reached its person only after all the merging
_LONE_ODDS = 4.0  # for a person's only track: it is nobody else's, but may be a piece of somebody
_NO_RIVAL = -6.0
_MOST_LEAD = 2.0  # a good fit may be only to the tracks that it came with
_EVEN = 1.0


class Membership(NamedTuple):
    """A row for each track. Odds are log odds, against being somebody else altogether."""

    own: np.ndarray  # with the rest of its group; 0 if there is no rest
    rival: np.ndarray  # the listed group, other than its own and those in frame with it, that it fits best
    rival_odds: np.ndarray  # minus infinity if there is none

    @property
    def lead(self) -> np.ndarray:
        """Log odds for its own group, against its rival's and anybody else's."""
        return self.own / _TEMPERATURE - np.logaddexp(0, self.rival_odds / _TEMPERATURE)


def membership(cues: Cues, labels: np.ndarray, listed: np.ndarray, *hints: Links) -> Membership:
    """`listed` says of each group whether it is in the cast. `hints` are further links, which count for rivals."""
    tracks, links, weights = cues.faces, cues.links, cues.weights
    groups = tracks.pooled(labels)
    first = tracks.sides(weights)[0]

    rest_weight = np.maximum(groups.weight[labels] - tracks.weight, 1e-6)
    share = (tracks.weight / rest_weight).astype(np.float32) * (np.bincount(labels)[labels] > 1)
    means = groups.means[labels]
    means = means + share[:, None] * (means - tracks.means)
    rest = replace(
        tracks, means=means, weight=rest_weight, poorness=groups.poorness[labels], doubt=groups.doubt[labels]
    )
    every = np.arange(len(labels))
    own = face_odds(np.einsum("ij,ij->i", first, rest.sides(weights)[1]), tracks, every, rest, every, weights)
    inward = labels[links.source] == labels[links.target]
    context = np.zeros(len(labels))
    np.maximum.at(context, links.source[inward], links.odds[inward])
    own = np.where(share > 0, own + context, 0)

    # One more column stands for all the groups that are not listed.
    columns = np.where(listed, np.cumsum(listed) - 1, listed.sum())[labels]
    choices = np.append(np.flatnonzero(listed), 0)
    second = groups.sides(weights)[1][choices]
    together = np.vstack([cues.evidence.together, cues.evidence.together[:, ::-1]])
    rival, rival_odds = np.zeros(len(labels), int), np.zeros(len(labels))
    for start in range(0, len(labels), _BLOCK):
        rows = slice(start, start + _BLOCK)
        odds = face_odds(first[rows] @ second.T, tracks, every[rows, None], groups, choices, weights)
        for source, target, strength in (links, *hints):
            best, here = np.zeros(odds.shape), source // _BLOCK == start // _BLOCK
            np.maximum.at(best, (source[here] - start, columns[target[here]]), strength[here])
            odds += best
        one, other = together[together[:, 0] // _BLOCK == start // _BLOCK].T
        odds[one - start, columns[other]] = odds[np.arange(len(odds)), columns[rows]] = odds[:, -1] = -np.inf
        rival[rows], rival_odds[rows] = choices[odds.argmax(axis=1)], odds.max(axis=1)
    return Membership(own, rival, rival_odds)


def confidence(cues: Cues, stages: dict[float, np.ndarray], labels: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """`stages` holds the groups as they were at each level of log odds.

    Wrongly merged tracks vouch for each other, so a track is only as sure as the weakest merge between it and the
    core of its person. To that is added how much better its face alone fits that person than any other.
    """
    member = membership(cues.faces_alone(), labels, listed)
    odds = _weakest_merges(stages, labels, cues.faces.weight)
    odds += np.minimum(member.own - np.maximum(member.rival_odds, _NO_RIVAL), _MOST_LEAD)
    odds[np.bincount(labels)[labels] == 1] = _LONE_ODDS
    return expit(np.where(listed[labels], (odds - _EVEN) / _TEMPERATURE, member.lead))


def _weakest_merges(stages: dict[float, np.ndarray], labels: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The highest level down from which each track was always in the one weightiest piece of its final group."""
    odds, in_core = np.full(len(labels), _MOVED_ODDS), np.ones(len(labels), bool)
    for level in sorted(stages):
        pieces = np.unique(stages[level] * len(labels) + labels, return_inverse=True)[1]
        weights, greatest = np.bincount(pieces, weight * in_core)[pieces], np.zeros(labels.max() + 1)
        np.maximum.at(greatest, labels, weights)
        in_core &= weights == greatest[labels]
        in_core &= np.bincount(pieces, in_core)[pieces] == np.bincount(labels, in_core)[labels]  # a tie leaves none
        odds[in_core] = level
    return odds
