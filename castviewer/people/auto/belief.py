"""How sure it is that each track is a face, from 0 to 1."""

import numpy as np

from castviewer.faces import outfit, texture
from castviewer.faces.embedder import unit
from castviewer.faces.models import is_built_in
from castviewer.people.auto.arrays import chance
from castviewer.people.evidence import Evidence

_YUNET_SCORES, _BUILT_IN_SCORES = (0.55, 0.9), (0.3, 0.8)  # doubtful, and sure
_EXAMPLE_SCORE, _MOST_EXAMPLES = 0.72, 200
_CLOSEST = 4
_NO_LIKENESS, _USUAL_LIKENESS = 0.35, 0.45  # stand in for examples where there are hardly any
_PLAIN_SCORE = 0.82  # beyond this, the score counts much more: somebody may look unlike everybody else


def belief_by_score(evidence: Evidence) -> np.ndarray:
    detector = evidence.cast.films[evidence.tracks[0].film].detector
    return np.interp(_scores(evidence), _BUILT_IN_SCORES if is_built_in(detector) else _YUNET_SCORES, (0, 1))


def belief_by_example(evidence: Evidence, embeddings: np.ndarray, outfits: np.ndarray) -> np.ndarray:
    """For scans by release 0.1.0, whose detector was often sure of lamps and collars. Those differ from the film's
    surest faces in texture, colour and size.

    The arrays have a row for each track. The weights are those of a logistic regression.
    """
    scores, looks = _scores(evidence), unit(embeddings[texture.FACE_PART])
    examples = np.flatnonzero(scores >= min(_EXAMPLE_SCORE, scores.max()))
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    products = looks @ looks[examples].T
    products[examples, np.arange(len(examples))] = _NO_LIKENESS
    products = np.pad(products, ((0, 0), (0, max(_CLOSEST - len(examples), 0))), constant_values=_NO_LIKENESS)
    likeness = np.partition(products, -_CLOSEST)[:, -_CLOSEST:].mean(axis=1)
    usual = (likeness[examples].sum() + 2 * _USUAL_LIKENESS) / (len(examples) + 2)

    def shortfall(values: np.ndarray, most: float) -> np.ndarray:
        return np.clip(np.median(values[examples]) - values, 0, most)

    redness, blueness = outfit.skin_tones(outfits).T
    discolouring = shortfall(redness, 0.2) + np.maximum(shortfall(-blueness, 0.3) - 0.05, 0)
    discolouring *= outfit.has_colour(outfits)  # a flashback may have none
    shrinking = shortfall(np.log([track.best_face.box.h for track in evidence.tracks]), 1.0)
    by_score = 3.5 * scores + 30 * np.maximum(scores - _PLAIN_SCORE, 0)
    return chance(25.3 * likeness - 11.3 * usual - 7.4 * discolouring - 0.9 * shrinking + by_score - 5.1)


def _scores(evidence: Evidence) -> np.ndarray:
    return np.array([track.score for track in evidence.tracks])
