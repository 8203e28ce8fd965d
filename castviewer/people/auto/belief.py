"""How sure it is that each track is a face, from 0 to 1."""

import numpy as np

from castviewer.faces.models import is_built_in
from castviewer.people.evidence import Evidence

_YUNET_SCORES, _BUILT_IN_SCORES = (0.55, 0.9), (0.3, 0.8)  # doubtful, and sure


def belief_by_score(evidence: Evidence) -> np.ndarray:
    detector = evidence.cast.films[evidence.tracks[0].film].detector
    return np.interp(_scores(evidence), _BUILT_IN_SCORES if is_built_in(detector) else _YUNET_SCORES, (0, 1))


def _scores(evidence: Evidence) -> np.ndarray:
    return np.array([track.score for track in evidence.tracks])
