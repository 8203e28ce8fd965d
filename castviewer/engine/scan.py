"""Scanning films on every core, and storing their chunks in order."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait

import cv2

from castviewer.engine.chunks import Chunk, plan_chunks, scan_chunk
from castviewer.engine.job import Job
from castviewer.engine.locate import film_video
from castviewer.errors import Cancelled, CastviewerError
from castviewer.faces.found import FoundChunk
from castviewer.faces.models import Models
from castviewer.project.project import Project
from castviewer.project.records import Film
from castviewer.video.film import Video

_REPORT_SECONDS = 0.1
_CHUNKS_AHEAD_PER_THREAD = 3


def scan_films(
    project: Project,
    films: Sequence[Film],
    models: Models,
    job: Job,
    after_chunk: Callable[[], None],
    threads: int | None,
) -> list[CastviewerError]:
    """Scan what is left of each film. One that fails does not stop the rest: its error is given back."""
    cv2.setNumThreads(1)  # the cores are busy with a chunk each
    threads = threads or os.cpu_count() or 1
    total = sum(film.duration for film in films)
    done = sum(film.scanned for film in films if (film.detector, film.embedder) == models.names)
    report = job.stage("Scanning", done / total)
    reached: dict[tuple[int, Chunk], float] = {}  # seconds scanned of each chunk that is not stored yet
    errors: dict[int, CastviewerError] = {}
    stopping = False

    def scan(film: int, video: Video, chunk: Chunk) -> FoundChunk:
        def on_frame(frame: int) -> None:
            if stopping:
                raise Cancelled
            reached[film, chunk] = video.time_of(frame) - video.time_of(chunk.first)

        return scan_chunk(video, chunk, models, on_frame)

    def store(film: int, chunk: Chunk, future: Future[FoundChunk]) -> None:
        nonlocal done
        while True:
            report(min((done + sum(reached.copy().values())) / total, 1.0))
            if wait([future], _REPORT_SECONDS).done:
                break
        reached.pop((film, chunk), None)
        try:
            found = future.result()
        except CastviewerError as error:
            errors.setdefault(film, error)
            return
        project.add_chunk(film, models.names, found)
        done += found.stop - found.start
        after_chunk()

    pending: deque[tuple[int, Chunk, Future[FoundChunk]]] = deque()
    pool = ThreadPoolExecutor(threads, "scan")
    try:
        for film, video, chunk in _chunks_left(project, films, models, errors):
            pending.append((film, chunk, pool.submit(scan, film, video, chunk)))
            if len(pending) > threads * _CHUNKS_AHEAD_PER_THREAD:
                store(*pending.popleft())
        while pending:
            store(*pending.popleft())
    finally:
        stopping = True
        pool.shutdown(cancel_futures=True)
    return list(errors.values())


def _chunks_left(
    project: Project, films: Sequence[Film], models: Models, errors: dict[int, CastviewerError]
) -> Iterator[tuple[int, Video, Chunk]]:
    for film in films:
        try:
            video = film_video(project, film.id)
        except CastviewerError as error:
            errors[film.id] = error
            continue
        if (film.detector, film.embedder) != models.names:
            project.start_scan(film.id, *models.names)
        scanned = project.films[film.id].scanned
        for chunk in plan_chunks(video):
            if video.time_of(chunk.first) >= scanned and film.id not in errors:
                yield film.id, video, chunk
