"""Second thoughts about single tracks, once the merging has shown who there is."""

import numpy as np

from castviewer.people.auto.cues import Cues
from castviewer.people.auto.listing import listed_groups, presence_links
from castviewer.people.auto.membership import Membership, membership
from castviewer.people.auto.merging import compact, merge

_FORCED_ODDS = -3.0
_GLIMPSE_PROBABILITY, _GLIMPSE_SECONDS = 0.6, 0.45
_MOVING_MARGIN = 1.0
_PLAIN_ODDS = 5.0
_RARE_MEETINGS = 0.3  # of the smaller group's tracks: twins meet more often


def reconsidered(cues: Cues, labels: np.ndarray, fewest: int) -> np.ndarray:
    """A few tracks must not keep apart two groups that share no other frame: those tracks join last."""
    labels = _settled(cues, labels)
    late = _glimpses(cues) | _obstacles(cues, labels)
    labels = compact(np.where(late, -1 - np.arange(len(labels)), labels))
    labels = merge(labels, cues, 0, fewest, waiting=late)
    for level in cues.weights.levels[1::2]:
        labels = merge(labels, cues, level, fewest)
    return labels


def _glimpses(cues: Cues) -> np.ndarray:
    """The brief or doubtful tracks that share a frame with another."""
    evidence = cues.evidence
    slight = (cues.face.face_probability < _GLIMPSE_PROBABILITY) | (evidence.durations < _GLIMPSE_SECONDS)
    return slight & (evidence.pinned == 0) & np.isin(np.arange(len(slight)), evidence.together)


def _obstacles(cues: Cues, labels: np.ndarray) -> np.ndarray:
    """The few tracks that keep apart two groups which are plainly one person: a mirror, a photo, or a mistake."""
    evidence = cues.evidence
    one, other = evidence.together[:, 0], evidence.together[:, 1]
    lesser = np.where(cues.faces.weight[one] < cues.faces.weight[other], one, other)
    sizes = np.bincount(labels)
    low, high = np.minimum(labels[one], labels[other]), np.maximum(labels[one], labels[other])
    _, pair, meetings = np.unique(low * len(sizes) + high, return_inverse=True, return_counts=True)
    is_rare = meetings[pair] <= np.ceil(_RARE_MEETINGS * np.minimum(sizes[low], sizes[high]))
    is_plain = cues.odds(labels).between(low, high) > _PLAIN_ODDS
    return np.isin(np.arange(len(labels)), lesser[is_rare & is_plain]) & (evidence.pinned == 0)


def _settled(cues: Cues, labels: np.ndarray) -> np.ndarray:
    """A track that joined early, on little evidence, moves if it now clearly fits another person better."""
    member = membership(cues, labels, listed_groups(cues, labels))
    return compact(_moved(cues, labels, member, member.rival_odds > np.maximum(member.own + _MOVING_MARGIN, 0)))


def rescued(cues: Cues, labels: np.ndarray, listed: np.ndarray) -> np.ndarray:
    """Turned heads gather in groups that are not listed. Those that clearly fit a person go there.

    A clear face that is not listed only because the number of people was given needs less.
    """
    member = membership(cues, labels, listed, presence_links(cues))
    needed = np.where(listed_groups(cues, labels)[labels], _FORCED_ODDS, _MOVING_MARGIN)
    return _moved(cues, labels, member, ~listed[labels] & (member.rival_odds > needed))


def _moved(cues: Cues, labels: np.ndarray, member: Membership, moving: np.ndarray) -> np.ndarray:
    """With those tracks in their rival groups, unless the user or a shared frame speaks against it."""
    evidence = cues.evidence
    moving = moving & (evidence.pinned == 0)
    moving[[row for row, _ in evidence.rejections]] = False
    moved = np.where(moving, member.rival, labels)
    one, other = evidence.together[moved[evidence.together[:, 0]] == moved[evidence.together[:, 1]]].T
    worse = np.where(member.rival_odds[one] < member.rival_odds[other], one, other)
    moved[worse] = labels[worse]
    return moved
