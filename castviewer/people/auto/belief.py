"""How sure it is that each track is a face, from 0 to 1."""

import numpy as np

from castviewer.faces import outfit, texture
from castviewer.faces.embedder import unit
from castviewer.people.auto.arrays import chance
from castviewer.people.evidence import Evidence

_DOUBTFUL_SCORE, _SURE_SCORE = 0.55, 0.9
_EXAMPLE_SCORE, _MOST_EXAMPLES = 0.72, 200
_CLOSEST = 4
_NO_LIKENESS, _USUAL_LIKENESS = 0.35, 0.45  # stand in for examples where there are hardly any
_MOST_PALLOR, _MOST_SHRINKING = 0.2, 1.0
_PLAIN_SCORE = 0.82  # beyond this, a face needs no likeness: somebody may look unlike everybody else


def belief_by_score(evidence: Evidence) -> np.ndarray:
    return np.clip((_scores(evidence) - _DOUBTFUL_SCORE) / (_SURE_SCORE - _DOUBTFUL_SCORE), 0, 1)


def belief_by_example(evidence: Evidence, embeddings: np.ndarray, outfits: np.ndarray) -> np.ndarray:
    """Cascades also fire on lamps and collars. Those differ from the film's surest faces in texture, colour and size.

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

    pallor = shortfall(outfit.skin_redness(outfits), _MOST_PALLOR)
    shrinking = shortfall(np.log([track.best_face.box.h for track in evidence.tracks]), _MOST_SHRINKING)
    by_score = 1.5 * scores + 30 * np.maximum(scores - _PLAIN_SCORE, 0)
    return chance(26 * likeness - 6 * usual - 9 * pallor - 1.2 * shrinking + by_score - 7.9)


def _scores(evidence: Evidence) -> np.ndarray:
    return np.array([track.score for track in evidence.tracks])
