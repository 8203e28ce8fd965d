"""Which groups are listed as people. The rest are Extras."""

import numpy as np

from castviewer.people.auto.arrays import highest
from castviewer.people.auto.cues import Cues
from castviewer.people.auto.weights import log_odds

_CLEAR, _UNLIKELY_FACE, _SURE, _UNLIKELY = 0.35, 0.1, 0.5, 0.35
_BACKGROUND = 0.55  # a face's height over the largest in frame with it
_GLIMPSE_SECONDS = 0.5
_LEAST_SHARE = 0.002  # of all the faces' time; so that a small part is the same in any long film
# A clear face needs less: a person too many is folded away in the list, but a small part among the Extras is lost.
_CLEAR_ODDS, _POOR_ODDS = -2.5, 1.0


def listing_cues(cues: Cues, labels: np.ndarray) -> dict[str, np.ndarray]:
    """A row for each group."""
    faces, durations = cues.faces, cues.evidence.durations
    # A moment of a turned head may pass for a clear face, so a fleeting track counts less.
    standing = faces.quality * faces.face_probability * np.minimum(durations / _GLIMPSE_SECONDS, 1)
    seconds = 0.1 + np.bincount(labels, durations * faces.face_probability)
    outshone = np.maximum(_highest_in_frame(cues, standing) - standing, 0)
    total = 0.01 + np.bincount(labels, durations)
    return {
        "prior": np.ones(len(seconds)),
        "clearness": np.bincount(labels, standing * durations) / total,
        "outshone": np.bincount(labels, outshone * durations) / total,  # as is the near head in a shot over a shoulder
        "seconds": np.log(seconds),
        "share": np.log(np.maximum(seconds / seconds.sum(), _LEAST_SHARE)),
    }


def _highest_in_frame(cues: Cues, values: np.ndarray) -> np.ndarray:
    """For each track, the highest value of those that it shares a frame with."""
    together = cues.evidence.together
    one, other = np.vstack([together, together[:, ::-1]]).T
    return highest(values[other], one, len(values))


def listing_odds(cues: Cues, labels: np.ndarray) -> np.ndarray:
    return log_odds(cues.weights.listing, listing_cues(cues, labels))


def passers_by(cues: Cues, confidence: np.ndarray) -> np.ndarray:
    """The tracks that are set aside though they were grouped: poor faces that are unlikely to be their person's, and,
    unless they fit surely, what is probably no face or is a poor one in the background. Labels name few of these, so
    the weights cannot learn that most are nobody."""
    faces = cues.faces
    heights = np.array([track.best_face.box.h for track in cues.evidence.tracks])
    is_clear = faces.quality * faces.face_probability > _CLEAR
    is_behind = heights < _BACKGROUND * _highest_in_frame(cues, heights * is_clear)
    is_slight = (is_behind & ~is_clear) | (faces.face_probability < _UNLIKELY_FACE)
    return (confidence < np.select([is_slight, ~is_clear], [_SURE, _UNLIKELY])) & (cues.evidence.pinned == 0)


def listed_groups(cues: Cues, labels: np.ndarray, people: int | None = None) -> np.ndarray:
    """For each group: the user has decided on it, or a viewer could probably place it.

    Given a number of `people`, the likeliest groups make up that number.
    """
    odds, pinned = listing_odds(cues, labels), cues.evidence.pinned
    odds[labels[pinned < 0]], odds[labels[pinned > 0]] = -np.inf, np.inf
    if people:
        return (odds == np.inf) | (np.argsort(np.argsort(-odds, kind="stable")) < people)
    return odds > np.where(listing_cues(cues, labels)["clearness"] > _CLEAR, _CLEAR_ODDS, _POOR_ODDS)
