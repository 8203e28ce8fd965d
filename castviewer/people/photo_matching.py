"""How like each member of the cast a face from elsewhere is.

Some of the film's faces are held back. How they score against their own person and against the others sets the
scale, so nothing here is in one embedder's units.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from castviewer.faces.embedder import OnnxEmbedder, unit
from castviewer.faces.models import Models
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Report
from castviewer.project.records import Face, Person

LEAST_MATCH = 0.5
"""A lower score is "nobody like this"."""

_FACES_PER_PERSON = 16
_HELD_BACK = np.s_[1::4]
_MOST_HELD_BACK = 100
_STRANGER_SPREADS = 2.5

Scorer = Callable[[Sequence[np.ndarray]], np.ndarray]
"""From stored-form crops to (crops, people), higher for more alike."""


def is_rough(models: Models) -> bool:
    return not isinstance(models.embedder, OnnxEmbedder)


def match_scores(
    queries: Sequence[Sequence[np.ndarray]], evidence: Evidence, models: Models, report: Report
) -> np.ndarray:
    """(queries, people of the cast): 0 for a stranger, 1 for as like as the person's own faces are.

    A query is one or more crops of one person. The scale is stretched where strangers could match by chance.
    """
    described = {face.id: vector for face, vector in zip(*evidence.described("embedding")[1:], strict=True)}
    known, held = [], []
    for column, person in enumerate(evidence.cast.people):
        faces = _telling_faces(person, described.__contains__)
        held += [(column, face) for face in faces[_HELD_BACK]]
        known.append([face for face in faces if face not in faces[_HELD_BACK]])
    held = held or [(column, faces[0]) for column, faces in enumerate(known)]
    held = held[:: -(-len(held) // _MOST_HELD_BACK)]
    score = _by_embedder([[_vector(face, described, evidence, models) for face in own] for own in known], models)
    probes = [evidence.crop(face) for _, face in held]
    scores, is_own = score(probes), np.array([[column] for column, _ in held]) == np.arange(len(known))
    # With one person there are no strangers; their own face upside down is the nearest thing.
    others = (
        np.where(is_own, np.nan, scores) if not is_own.all(axis=0).any() else score([p[::-1].copy() for p in probes])
    )
    level = np.nanmedian(others)
    # The upper half may hold a person who is listed twice, so the spread is taken from the lower.
    spread = -np.nanquantile(others - level, 0.16)
    scale = max(np.median((scores - level)[is_own]), _STRANGER_SPREADS * spread / LEAST_MATCH, 1e-6)
    rows = []
    for done, query in enumerate(queries):
        report(done / len(queries))
        rows.append(score(query).mean(axis=0))
    return (np.array(rows) - level) / scale


def _telling_faces(person: Person, is_described: Callable[[int], bool]) -> list[Face]:
    """The best of each track first, then the second best, and so on."""
    faces = [(track.id, face) for track in person.tracks for face in track.faces]
    taken, ranked = Counter[int](), []
    for track, face in sorted(faces, key=lambda each: -each[1].quality):
        if is_described(face.id):
            ranked.append((taken[track], -face.quality, face))
            taken[track] += 1
    return [face for *_, face in sorted(ranked)[:_FACES_PER_PERSON]] or [person.portrait]


def _vector(face: Face, described: dict[int, np.ndarray], evidence: Evidence, models: Models) -> np.ndarray:
    return described[face.id] if face.id in described else _embed(evidence.crop(face), models)


def _embed(crop: np.ndarray, models: Models) -> np.ndarray:
    return models.embedder.embed(crop, models.detector.landmarks(crop))


def _by_embedder(known: list[list[np.ndarray]], models: Models) -> Scorer:
    centres = unit(np.array([np.mean(vectors, axis=0) for vectors in known]))
    return lambda faces: np.array([_embed(face, models) for face in faces]) @ centres.T
