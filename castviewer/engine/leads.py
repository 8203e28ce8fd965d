"""A first guess at a long film's leads, from keyframes all over it. It is only shown: nothing is stored or kept."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import compress

import numpy as np

from castviewer.engine.films.locate import film_video
from castviewer.engine.job import Job, Lead
from castviewer.errors import Cancelled, CastviewerError
from castviewer.faces import crops
from castviewer.faces.describe import Cutout, detection_quality
from castviewer.faces.found import FoundFace
from castviewer.faces.models import Models
from castviewer.people.methods import DEFAULT_METHOD, load_method, repeatable
from castviewer.people.stills import Unstored
from castviewer.project.project import Project
from castviewer.project.records import Face, Film, Track
from castviewer.video.film import Video
from castviewer.video.reader import Reader

LEAST_FILM_SECONDS = 300  # the scan of a shorter film is soon over anyway

_SECONDS_APART, _FEWEST_FRAMES, _MOST_FRAMES = 12, 40, 160
_SWEEP_SIDE = 448
_FACES_A_FRAME, _LEAST_QUALITY = 3, 0.25
_MOST_LEADS, _LEAST_SIGHTINGS = 10, 3


@contextmanager
def guessing_leads(project: Project, films: Sequence[Film], models: Models, job: Job) -> Iterator[None]:
    """While the block scans, a thread sets `job.leads` to those of the first long film that is new."""
    guess = Job()

    def work(film: Film) -> None:
        with suppress(Cancelled, CastviewerError):  # the scan meets the same fault, and reports it
            job.leads = likely_leads(project, film.id, models, guess)

    with ThreadPoolExecutor(1, "leads") as thread:
        new = [film for film in films if film.duration >= LEAST_FILM_SECONDS and not film.scanned]
        started = [thread.submit(work, film) for film in new[:1]]
        try:
            yield
        finally:
            guess.cancel()
    for future in started:
        future.result()


def likely_leads(project: Project, film: int, models: Models, job: Job) -> list[Lead]:
    """Most seen first."""
    stored, video = project.cast.film(film), film_video(project, film, search=False)
    keyframes = [keyframe.frame for keyframe in video.index.keyframes]
    count = int(np.clip(video.duration / _SECONDS_APART, _FEWEST_FRAMES, _MOST_FRAMES))
    wanted = (np.arange(count) + 0.5) * video.frame_count / count
    frames = sorted({keyframes[at - 1] for at in np.searchsorted(keyframes, wanted, side="right")})
    faces = list(_clearest_faces(video, frames, models, job.check))
    if len(faces) < _LEAST_SIGHTINGS:
        return []
    with repeatable():
        evidence = _evidence(project, stored, faces, models)
        labels = load_method(DEFAULT_METHOD).group(evidence, None, lambda _: job.check()).labels
    leads = []
    for label, sightings in Counter(labels[labels >= 0].tolist()).most_common(_MOST_LEADS):
        if sightings >= _LEAST_SIGHTINGS:
            best = max(compress(faces, labels == label), key=lambda face: face.quality)
            leads.append(Lead(film, best.time, crops.decode(best.jpeg)))
    return leads


def _evidence(project: Project, film: Film, faces: list[FoundFace], models: Models) -> Unstored:
    """Each face is a track of a second, in a shot of its own frame. Their times and places keep lookalikes apart."""
    tracks = []
    for at, found in enumerate(faces):
        face, boxes = Face(at, found.time, found.box, found.quality), np.array([[found.time, *found.box]])
        tracks.append(Track(at + 1, film.id, "scan", found.time, found.time + 1, 1.0, boxes, (face,)))
    cuts, (detector, embedder) = tuple(sorted({face.time for face in faces})), models.names
    film = replace(film, detector=detector, embedder=embedder, scanned=film.duration, cuts=cuts)
    return Unstored(project, [film], tracks, faces, models.embedder)


def _clearest_faces(video: Video, frames: list[int], models: Models, check: Callable[[], None]) -> Iterator[FoundFace]:
    with Reader(video, rough=True) as reader:
        for frame in frames:
            check()
            picture = reader.picture(frame)
            found = models.detector.sweep(picture, _SWEEP_SIDE)
            ranked = sorted(((detection_quality(each, video.height), each.box) for each in found), reverse=True)
            for quality, box in ranked[:_FACES_A_FRAME]:
                if quality >= _LEAST_QUALITY:
                    yield Cutout.of(picture, picture.time, box, quality).described(models)
