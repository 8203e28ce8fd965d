"""Which groups are listed as people, and who is in the scene around each track."""

import numpy as np

from castviewer.people.auto.context import Links
from castviewer.people.auto.cues import Cues

_FULL_SECONDS = 2.0  # less time on screen than this counts against a group, and more counts for it
_MOST_TIME_GAIN = 1.15
_POOREST_FILM = 0.25  # even in a film of nothing better, worse faces are no cast
_POOR, _UNSURE = 0.45, 0.82
_REACH = 12  # tracks to each side
_HALVING_SECONDS = 6.0
_IN_PLACE, _BRIEF_SECONDS = 0.7, 1.0  # added for a face that turns up where another has just been lost
_LEAST_STANDING = 0.3  # of a face that others are measured against
_BACKGROUND, _FOREGROUND = 0.55, 0.85  # a face's height over the largest in frame with it


def listed_groups(cues: Cues, labels: np.ndarray, people: int | None = None) -> np.ndarray:
    """For each group: the user has decided on it, or it has a face that is clear beside this film's best.

    Given a number of `people`, the groups that are clearest for longest make up that number.
    """
    evidence = cues.evidence
    standing = cues.face.clarity * cues.face.face_probability**2
    best = np.zeros(labels.max() + 1)
    np.maximum.at(best, labels, standing)
    seconds = np.bincount(labels, evidence.durations * cues.face.face_probability)
    gain = np.minimum((seconds / _FULL_SECONDS) ** 0.25, _MOST_TIME_GAIN)
    good = np.quantile(standing, 0.8, weights=evidence.durations * standing + 1e-9, method="inverted_cdf")
    decided = np.bincount(labels, evidence.pinned > 0) > 0
    if people:
        rank = np.argsort(np.lexsort((-best * seconds, ~decided)))
        return decided | (rank < people)
    return decided | (best * gain >= cues.weights.listing * max(good, _POOREST_FILM))


def passers_by(cues: Cues, confidence: np.ndarray) -> np.ndarray:
    """The poor tracks in the background that joined a person on little evidence. Most are nobody of the cast."""
    is_slight = (prominence(cues) == 0) & (cues.face.clarity < _POOR)
    return is_slight & (confidence < _UNSURE) & (cues.evidence.pinned == 0)


def prominence(cues: Cues) -> np.ndarray:
    """For each track: 0 in the background, and 1 in the foreground."""
    heights = np.array([track.best_face.box.h for track in cues.evidence.tracks])
    largest, counts = heights.copy(), cues.face.face_probability * cues.face.clarity > _LEAST_STANDING
    for one, other in (cues.evidence.together.T, cues.evidence.together.T[::-1]):
        np.maximum.at(largest, one, heights[other] * counts[other])
    return np.interp(heights / largest, (_BACKGROUND, _FOREGROUND), (0, 1))


def presence_links(cues: Cues) -> Links:
    """From each track to those around it."""
    count = len(cues.evidence.tracks)
    source = np.repeat(np.arange(count), 2 * _REACH + 1)
    target = np.clip(source + np.tile(np.arange(-_REACH, _REACH + 1), count), 0, count - 1)
    gap, follows = cues.evidence.gaps(source, target)
    nearness = 0.5 ** (np.abs(gap) / _HALVING_SECONDS)
    odds = prominence(cues)[source] * nearness + _IN_PLACE * _takes_place(cues, source, target) * (gap < _BRIEF_SECONDS)
    odds *= cues.weights.presence * cues.face.face_probability[target]
    return Links(source[follows], target[follows], odds[follows])


def _takes_place(cues: Cues, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """For pairs of tracks: the later starts in the same shot, and within a face's height of where the earlier ended."""
    places = []
    for track in cues.evidence.tracks:
        film = cues.evidence.cast.films[track.film]
        time, x, y, w, h = track.boxes[[0, -1]].T
        places.append([time, [film.shot_at(at) for at in time], (x + w / 2) * film.width / film.height, y + h / 2, h])
    times, shots, across, down, heights = np.array(places).transpose(1, 0, 2)
    is_first = times[one, 0] < times[other, 0]
    end, start = (np.where(is_first, one, other), 1), (np.where(is_first, other, one), 0)
    distance = np.hypot(across[end] - across[start], down[end] - down[start])
    return (shots[end] == shots[start]) & (distance < np.minimum(heights[end], heights[start]))
