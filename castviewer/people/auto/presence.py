"""Who is in the scene. A head in the foreground is most often that of somebody seen just before or after."""

import numpy as np

from castviewer.people.auto.context import Links
from castviewer.people.auto.cues import Cues

_REACH = 12  # tracks to each side
_HALVING_SECONDS = 6.0
_LEAST_STANDING = 0.3  # of a face that others are measured against
_BACKGROUND, _FOREGROUND = 0.55, 0.85  # a face's height over the largest in frame with it


def presence_links(cues: Cues) -> Links:
    """From each track to those around it."""
    evidence, belief = cues.evidence, cues.face.belief
    count = len(evidence.tracks)
    films, starts, ends, heights = np.array([(t.film, t.start, t.end, t.best_face.box.h) for t in evidence.tracks]).T
    largest = heights.copy()
    for one, other in (evidence.together.T, evidence.together.T[::-1]):
        np.maximum.at(largest, one, heights[other] * (belief[other] * cues.face.clarity[other] > _LEAST_STANDING))
    prominence = np.clip((heights / largest - _BACKGROUND) / (_FOREGROUND - _BACKGROUND), 0, 1)
    source = np.repeat(np.arange(count), 2 * _REACH + 1)
    target = np.clip(source + np.tile(np.arange(-_REACH, _REACH + 1), count), 0, count - 1)
    gap = np.maximum(starts[target] - ends[source], starts[source] - ends[target])
    odds = cues.weights.presence * prominence[source] * belief[target] * 0.5 ** (np.abs(gap) / _HALVING_SECONDS)
    kept = (gap > -1e-3) & (films[source] == films[target])
    return Links(source[kept], target[kept], odds[kept])
