"""The papers' tools: what `Session.distances` and `Session.priors` work with, landmarks, and a researcher's images."""

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from castviewer.api.session import AnyPath, Session
from castviewer.engine.job import Job
from castviewer.engine.models import models_setting
from castviewer.engine.research import landmarks
from castviewer.engine.research.agreement import QUICK_TRACKS, Scores, longest, people_of, scored_tracks
from castviewer.engine.research.distances import BASELINES, MAX_TRACKS, MEASURES, PARTS, SCORED
from castviewer.engine.research.image_sets import Clustering, cluster_items, list_items
from castviewer.engine.research.landmarks import POINTS, Card, Point
from castviewer.engine.research.priors import PriorFit
from castviewer.faces import crops
from castviewer.imports.image_labels import read_labels
from castviewer.methods.aidm import DeformationPrior, warp_image
from castviewer.people.aidm.adapters import AffinePair
from castviewer.people.aidm.faces import method_crop
from castviewer.people.aidm.priors import applied_prior
from castviewer.people.profiles import ProfilePair
from castviewer.project.cast import Cast
from castviewer.project.records import Face, Track

__all__ = [
    "BASELINES",
    "MAX_TRACKS",
    "MEASURES",
    "PARTS",
    "POINTS",
    "QUICK_TRACKS",
    "SCORED",
    "AffinePair",
    "Card",
    "FacesToMark",
    "Point",
    "PriorFit",
    "ProfilePair",
    "Scores",
    "applied_prior",
    "cluster_images",
    "longest",
    "people_of",
    "sample_warps",
    "scored_tracks",
    "use_learnt_prior",
]  # fmt: skip


class FacesToMark:
    """Faces that lack landmarks, in random order, without those in profile."""

    def __init__(self, session: Session) -> None:
        self._project = session.project
        self._waiting: Iterator[tuple[Track, Face]] = iter(())

    def next(self, cast: Cast, seen: Collection[int]) -> Card | None:
        """A face whose id is not in `seen`, if one is left."""

        def is_new(track: Track, face: Face) -> bool:
            if face.id in seen or track.id not in cast.tracks:
                return False
            placed = cast.verdicts.landmarks.get(track.mark(face))
            return not placed or len(placed.points) < len(POINTS)

        for _ in range(2):  # a scan may have added faces since the last shuffle
            cards = (landmarks.card(self._project, *each) for each in self._waiting if is_new(*each))
            if card := next((each for each in cards if not each.is_profile), None):
                return card
            self._waiting = iter(landmarks.shuffled_faces(cast))
        return None


def sample_warps(session: Session, prior: DeformationPrior, count: int) -> list[np.ndarray]:
    """Grey pictures of the project's clearest face under `count` warps drawn from the prior; none without a face."""
    faces = (track.best_face for track in session.cast.tracks.values() if track.origin != "object")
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
