"""Noticing that a track has passed from one person to another, as when the speaker in a call's tile changes.

Embeddings are dear, and also change when a head turns. So a cheap look at head and chest proposes the moments, and
embeddings decide. They are compared only with each other, so that the rule holds for any embedder.
"""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces.found import FoundFace, FoundTrack
from castviewer.faces.outfit import AROUND, COLOURS, histogram, log_tones
from castviewer.faces.view import View

CLEAR_QUALITY = 0.15  # a poorer face cannot tell one person from another

_SIZE = (24, 40)
_SIDE_LOOKS, _GRADUAL_LOOKS = 3, 4  # compared on each side of a change, and left out for one that takes time
_SUDDEN_CHANGE, _GRADUAL_CHANGE = 0.17, 0.38  # beyond the motion: about one track in a hundred has such a change
_OTHER_OUTFIT = 0.5
_FURTHER = 1.8  # two people's faces are at least this many times as far apart as one person's


def appearance(view: View, box: Box) -> np.ndarray:
    """The colours of head, chest and background, as a unit vector. A turn of the head leaves them much as they are."""
    return histogram(log_tones(view.colour(box.square(view.aspect).part(AROUND), *_SIZE))).ravel()


def changes(appearances: Sequence[np.ndarray]) -> list[tuple[int, int, int]]:
    """Where a track's appearance changes for good, clearest first: the last look before, the turning point, and the
    first look after."""
    count, distances = len(appearances), _distances(appearances, appearances)
    np.fill_diagonal(distances, 0)
    found = []
    for gap, needed in ((0, _SUDDEN_CHANGE), (_GRADUAL_LOOKS, _GRADUAL_CHANGE)):
        for last in range(1, count - gap - 2):
            first = last + gap + 1
            before, after = slice(max(last + 1 - _SIDE_LOOKS, 0), last + 1), slice(first, first + _SIDE_LOOKS)
            if (across := distances[before, after].min()) > needed:
                within = [distances[side, side] for side in (before, after)]
                motion = sum(map(np.sum, within)) / sum(map(np.count_nonzero, within), 1e-9)
                if (excess := across - motion - needed) > 0:
                    found.append((-excess, last, first))
    kept: list[tuple[int, int, int]] = []
    for _, last, first in sorted(found):
        if all(first < other[0] or other[2] < last for other in kept):
            turn = next(at for at in range(last + 1, first + 1) if distances[at, first] <= distances[last, at])
            kept.append((last, turn, first))
    return kept


def are_two_people(before: Sequence[FoundFace], after: Sequence[FoundFace]) -> bool:
    """From one or two clear faces on each side of a moment."""
    sides = [[face.embedding for face in side if face.embedding is not None] for side in (before, after)]
    within = [1 - one @ other for side in sides for one, other in combinations(side, 2)]
    across = [1 - one @ other for one, other in product(*sides)]
    return bool(within and across and min(across) > _FURTHER * np.mean(within))


def is_handover(before: FoundTrack, after: FoundTrack) -> bool:
    """Whether a track that seems to continue another is of somebody else."""
    one, other = ([face for face in track.faces if _is_clear(face)] for track in (before, after))
    colours = [[face.outfit[COLOURS] for face in side if face.outfit is not None] for side in (one[-2:], other[:2])]
    return all(colours) and _distances(*colours).min() > _OTHER_OUTFIT and are_two_people(one[-2:], other[:2])


def _is_clear(face: FoundFace) -> bool:
    return face.embedding is not None and face.quality >= CLEAR_QUALITY


def _distances(one: Sequence[np.ndarray], other: Sequence[np.ndarray]) -> np.ndarray:
    """Between unit vectors."""
    return np.sqrt(np.maximum(2 - 2 * np.array(one) @ np.array(other).T, 0))
