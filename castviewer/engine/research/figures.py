"""Two of the first paper's results on the project's own faces: the top K medoids, and what the prior repairs."""

from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from castviewer.errors import CastviewerError
from castviewer.methods import aidm
from castviewer.people.aidm.adapters import Affine
from castviewer.people.aidm.faces import Faces
from castviewer.people.evidence import Evidence
from castviewer.people.methods import Report
from castviewer.project.records import Face

_MOST_PAIRS = 1000
_PAIRS_SHOWN = 4


class Cluster(NamedTuple):
    medoid: Face
    others: tuple[Face, ...]  # the nearest to the medoid first


class PriorEffect(NamedTuple):
    """Each list has an entry for each of the priors asked about."""

    pairs: int  # of two tracks of one person, which never need an extreme warp
    diverged: list[int]  # how many of them end at one
    raw: np.ndarray  # (shown, 2, 81, 81) grey: the pairs that are warped most under the first prior
    aligned: list[np.ndarray]  # the same, as each prior leaves them


def medoid_clusters(method: Affine, evidence: Evidence, count: int, report: Report) -> list[Cluster]:
    """The largest first. Faces are clustered singly and duplicates stay, as in the paper's figures 9 to 11."""
    faces = Faces(evidence)
    ignored = ~np.isin(faces.track_ids, [track.id for track in evidence.tracks])
    clusters = aidm.top_medoids(method.neighbours(evidence, faces, report), count, ignored)
    return [Cluster(faces[medoid], tuple(faces[row] for row in others)) for medoid, *others in clusters]


def prior_effect(evidence: Evidence, priors: list[aidm.DeformationPrior | None]) -> PriorEffect:
    """On the best faces of each person's tracks, each paired with the next."""
    pairs = [pair for person in evidence.cast.people for pair in pairwise(person.tracks)]
    if not pairs:
        raise CastviewerError("The prior's effect can be shown only when somebody has two tracks.")
    pairs = pairs[:: ceil(len(pairs) / _MOST_PAIRS)]
    faces = Faces(evidence)
    rows = faces.rows(track.best_face for pair in pairs for track in pair)
    bare = faces.among(rows, aidm.Settings(deformation=None))
    places = np.arange(len(rows)).reshape(-1, 2)
    warps = [
        aidm.FaceDistances(bare.crops, None, aidm.Settings(deformation=each), bare.scale).warps(places)
        for each in priors
    ]
    extremes = np.abs(warps).max(axis=2)
    shown = np.argsort(-extremes[0], kind="stable")[:_PAIRS_SHOWN]
    raw = bare.crops[places[shown]]
    aligned = [np.array(list(map(aidm.warped_halfway, raw, each[shown]))) for each in warps]
    return PriorEffect(len(pairs), (extremes > aidm.EXTREME_WARP).sum(axis=1).tolist(), raw, aligned)
