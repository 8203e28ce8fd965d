"""The papers' tools: what `Session.distances` and `Session.priors` work with, landmarks, and a researcher's images."""

from pathlib import Path

import numpy as np

from castviewer.api.session import AnyPath, Session
from castviewer.engine.job import Job
from castviewer.engine.models import models_setting
from castviewer.engine.research.agreement import QUICK_TRACKS, Scores, longest, people_of, scored_tracks
from castviewer.engine.research.dealing import FacesToMark
from castviewer.engine.research.distances import (
    MAX_TRACKS,
    MEASURES,
    PARTS,
    SCORED,
    WITH_MEDOIDS,
    WITH_NETWORK,
    CuePair,
)
from castviewer.engine.research.figures import Cluster, PriorEffect
from castviewer.engine.research.image_sets import Clustering, cluster_items, list_items
from castviewer.engine.research.landmarks import POINTS, Card, Point
from castviewer.engine.research.priors import PriorFit
from castviewer.faces import crops
from castviewer.imports.image_labels import read_labels
from castviewer.methods.aidm import DeformationPrior, warp_image
from castviewer.people.aidm.adapters import AffinePair
from castviewer.people.aidm.faces import method_crop
from castviewer.people.aidm.priors import applied_prior
from castviewer.people.marked import marked_faces
from castviewer.people.methods import PIXEL_METHODS
from castviewer.people.pairs import ProfilePair
from castviewer.project.cast import Cast

__all__ = [
    "MAX_TRACKS", "MEASURES", "PARTS", "PIXEL_METHODS", "POINTS", "QUICK_TRACKS", "SCORED", "WITH_MEDOIDS",
    "WITH_NETWORK", "AffinePair", "Card", "Cluster", "CuePair", "Point", "PriorEffect", "PriorFit", "ProfilePair",
    "Scores", "applied_prior", "cluster_images", "corrected_tracks", "faces_to_mark", "longest", "people_of",
    "sample_warps", "scored_tracks", "use_learnt_prior",
]  # fmt: skip


def faces_to_mark(session: Session) -> FacesToMark:
    return FacesToMark(session.project)


def corrected_tracks(cast: Cast) -> set[int]:
    """Those with a face that is aligned by the user's points."""
    return {each.track.id for each in marked_faces(cast)}


def sample_warps(session: Session, prior: DeformationPrior, count: int) -> list[np.ndarray]:
    """Grey pictures of the project's clearest face under `count` warps drawn from the prior; none without a face."""
    faces = (track.best_face for track in session.cast.face_tracks)
    if (face := max(faces, key=lambda face: face.quality, default=None)) is None:
        return []
    grey = method_crop(crops.decode(session.crop(face.id)))
    return [warp_image(grey, warp) for warp in prior.sample_warps(count)]


def use_learnt_prior(session: Session) -> None:
    """Apply the prior that the landmarks teach and switch it on, in one step."""
    with session.changing():
        session.priors.apply()
        session.priors.switch(deformation=True)


def cluster_images(
    folder: AnyPath,
    method: str = "cp-paper",
    clusters: int | None = None,
    labels: AnyPath | None = None,
    detect: bool = False,
    models: AnyPath | None = None,
    job: Job | None = None,
) -> Clustering:
    """Cluster a folder's images, or its subfolders of images. `labels` is a CSV file of item and label.

    With `detect`, each image's central face is used rather than all of it.
    """
    job = job or Job()
    items = list_items(Path(folder), job)
    truth = read_labels(Path(labels), items) if labels else {}
    return cluster_items(items, method, clusters, truth, detect, models_setting(None, models), job)
