"""How like each member of the cast a face from elsewhere is.

Some of the film's faces are held back. How they score against their own person and against the others sets the
scale, so nothing here is in one embedder's units.
"""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from castviewer.faces import crops
from castviewer.faces.embedder import OnnxEmbedder, unit
from castviewer.faces.models import Models
from castviewer.faces.texture import TextureEmbedder
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Report
from castviewer.project.records import Face, Person

ALIKE = 0.5
"""A lower likeness is "nobody like this"."""

_FACES_PER_PERSON = 16
_HELD_BACK = np.s_[1::4]
_MOST_HELD_BACK = 100
_STRANGER_SPREADS = 2.5
_FACE_ALONE = 1.1
_SIDE = 64

Scorer = Callable[[Sequence[np.ndarray]], np.ndarray]
"""From stored-form crops to (crops, people), higher for more alike."""


def is_rough(models: Models) -> bool:
    return not isinstance(models.embedder, OnnxEmbedder)


def _has_network(models: Models) -> bool:
    """Texture alone leans on what grouping learns within one film."""
    return not isinstance(models.embedder, TextureEmbedder)


def likeness(queries: Sequence[Sequence[np.ndarray]], evidence: Evidence, models: Models, report: Report) -> np.ndarray:
    """(queries, people of the cast): 0 for a stranger, 1 for as like as the person's own faces are.

    A query is one or more crops of one person. The scale is stretched where strangers could reach `ALIKE` by chance.
    """
    described = {face.id: vector for face, vector in zip(*evidence.described("embedding")[1:], strict=True)}
    known, held = [], []
    for column, person in enumerate(evidence.cast.people):
        faces = _telling_faces(person, described.__contains__)
        held += [(column, face) for face in faces[_HELD_BACK]]
        known.append([face for face in faces if face not in faces[_HELD_BACK]])
    held = held or [(column, faces[0]) for column, faces in enumerate(known)]
    held = held[:: -(-len(held) // _MOST_HELD_BACK)]
    if _has_network(models):
        score = _by_embedder([[_vector(face, described, evidence, models) for face in own] for own in known], models)
    else:
        score = _by_profiles([[evidence.crop(face) for face in own] for own in known], report)
    probes = [evidence.crop(face) for _, face in held]
    scores, is_own = score(probes), np.array([[column] for column, _ in held]) == np.arange(len(known))
    # With one person there are no strangers; their own face upside down is the nearest thing.
    others = (
        np.where(is_own, np.nan, scores) if not is_own.all(axis=0).any() else score([p[::-1].copy() for p in probes])
    )
    # A profile made from few faces is far from everybody, so each person then has a level of their own.
    level = np.nanmedian(others, axis=None if _has_network(models) else 0)
    # The upper half may hold a person who is listed twice, so the spread is taken from the lower.
    spread = -np.nanquantile(others - level, 0.16)
    scale = max(np.median((scores - level)[is_own]), _STRANGER_SPREADS * spread / ALIKE, 1e-6)
    rows = []
    for done, query in enumerate(queries):
        report(0.5 + done / len(queries) / 2)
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


def _by_profiles(known: list[list[np.ndarray]], report: Report) -> Scorer:
    """Algorithm 1 twice, finely on the face and coarsely on the head: the sum ranks better than either."""
    from castviewer.methods import cp  # loads numba
    from castviewer.methods.kernels import part

    views = {_FACE_ALONE: cp.ProfileRecogniser(cp.STILLS), cp.CROP_SCALE: cp.ProfileRecogniser(cp.TRACKS)}
    labels = [column for column, own in enumerate(known) for _ in own]
    for start, (margin, recogniser) in zip((0, 0.25), views.items(), strict=True):
        recogniser.fit(
            _greys([face for own in known for face in own], margin), labels, part(report, start, start + 0.25)
        )
    return lambda faces: -np.sum([np.log(r.distances(_greys(faces, m)) + 1e-3) for m, r in views.items()], axis=0)


def _greys(faces: Sequence[np.ndarray], margin: float) -> list[np.ndarray]:
    return [crops.grey(face, _SIDE, margin) for face in faces]
