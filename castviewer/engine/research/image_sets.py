"""Clustering a researcher's own images, or sets of images, by any of the methods."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unicodedata import normalize

import numpy as np

from castviewer.common.boxes import WHOLE
from castviewer.engine.job import Job
from castviewer.engine.research.agreement import Scores
from castviewer.errors import CastviewerError
from castviewer.faces import crops, hub
from castviewer.faces.found import FoundFace
from castviewer.faces.models import Models, load_models
from castviewer.faces.photos import photo_faces, pictures_in, read_photo, subfolders, unread_notice
from castviewer.faces.view import Still
from castviewer.methods.cp import CROP_SCALE
from castviewer.people.cache import erase_cache
from castviewer.people.methods import MAX_TRACKS, PIXEL_METHODS, load_method, repeatable
from castviewer.people.stills import Stills
from castviewer.project.project import Project

MAX_IMAGES = 100_000


class Clustering(NamedTuple):
    """By item: an image's file name, or a set's folder name."""

    clusters: dict[str, int]  # from 1; an item that the method sets aside has a cluster of its own
    confidence: dict[str, float]
    scores: Scores | None


def list_items(folder: Path, job: Job) -> dict[str, list[Path]]:
    """Each image of the folder, or else each subfolder with its images."""
    loose = {path: [path] for path in pictures_in(folder)}
    sets = {path: images for path in subfolders(folder) if (images := pictures_in(path))}
    if loose and sets:
        raise CastviewerError(f"{folder} holds both images and subfolders of images: it must hold one or the other.")
    items = {normalize("NFC", path.name): images for path, images in (loose or sets).items()}
    unread = unread_notice([folder, *subfolders(folder)])
    if len(items) < 2:
        raise CastviewerError(f"{folder} must hold at least two images, or two subfolders of images. {unread}".strip())
    if len(items) > MAX_TRACKS or sum(map(len, items.values())) > MAX_IMAGES:
        raise CastviewerError(f"{folder} is over the limit of {MAX_TRACKS:,} items and {MAX_IMAGES:,} images in all.")
    if unread:
        job.notice(unread)
    return items


def cluster_items(
    items: Mapping[str, Sequence[Path]],
    method: str,
    count: int | None,
    labels: Mapping[str, str],
    detect: bool,
    models_setting: str,
    job: Job,
) -> Clustering:
    grouping, embeds = load_method(method), method not in PIXEL_METHODS
    if count is not None and not 1 <= count <= len(items):
        raise CastviewerError(f"The number of clusters must be from 1 to the number of items, {len(items):,}.")
    models = _models(models_setting, job) if detect or embeds else None
    report, sets = job.stage("Reading images"), []
    for done, images in enumerate(items.values()):
        report(done / len(items))
        sets.append([_still(path, models if detect else None, models if embeds else None, job) for path in images])
    with TemporaryDirectory() as folder:
        scratch = Project(Path(folder) / "scratch.cast", create=True)
        try:
            evidence = Stills(scratch, sets, models.embedder if models else None)
            with repeatable():
                found, confidence = grouping.group(evidence, count, job.stage("Clustering"))
        finally:
            scratch.close()
            erase_cache(scratch.path)
    numbers: dict[object, int] = {}
    clusters = {
        item: numbers.setdefault(label if label >= 0 else item, len(numbers) + 1)
        for item, label in zip(items, found.tolist(), strict=True)
    }
    scores = Scores.of(list(labels.values()), [clusters[item] for item in labels]) if labels else None
    return Clustering(clusters, dict(zip(items, confidence.tolist(), strict=True)), scores)


def _models(setting: str, job: Job) -> Models:
    try:
        return load_models(setting, job.stage("Getting the face models"))
    except hub.DownloadError as error:
        raise CastviewerError(f"The face models are not here: {error}. Give a folder of them, or 'none'.") from error


def _still(path: Path, detecting: Models | None, embedding: Models | None, job: Job) -> FoundFace:
    if detecting and (faces := photo_faces(path, detecting)):
        crop = min(faces, key=lambda face: np.hypot(*np.subtract(face.box.centre, 0.5))).crop
    else:
        if detecting:
            job.notice(f"No face was found in {path}, so it is taken whole.")
        crop = Still(read_photo(path)).colour(WHOLE.square(1.0, crops.MARGIN / CROP_SCALE), crops.SIDE, crops.SIDE)
    still = FoundFace(0.0, WHOLE, 1.0, crops.encode(crop))
    if embedding:
        still.landmarks = embedding.detector.landmarks(crop)
        still.embedding = embedding.embedder.embed(crop, still.landmarks).astype(np.float16)
    return still
