"""Scanning films on every core, or on a cluster's, and storing their chunks in order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from ctypes import CDLL
from itertools import islice
from typing import NamedTuple, Protocol

import cv2
from threadpoolctl import threadpool_limits

from castviewer.engine.chunks import Chunk, check_seam, plan_chunks, scan_chunk
from castviewer.engine.films.locate import film_video
from castviewer.engine.job import Job
from castviewer.errors import Cancelled, CastviewerError
from castviewer.faces.found import FoundChunk
from castviewer.faces.models import Models
from castviewer.project.project import Project
from castviewer.project.records import Film
from castviewer.video.film import Video

_REPORT_SECONDS = 0.1
_NICENESS = 8
_LARGE_PICTURE_PIXELS = 1_000_000  # of a smaller one, freed frames are not worth giving back
_RELEASE_SECONDS = 40  # of film: taking the memory again costs as much as scanning half a second
_CHUNKS_AHEAD_PER_THREAD = 3


class Scanners(Protocol):
    """Where chunks are scanned. They never touch the project."""

    @property
    def threads(self) -> int: ...

    def submit(self, film: Film, video: Video, chunk: Chunk, on_frame: Callable[[int], None]) -> Future[FoundChunk]:
        """`on_frame` is that of `scan_chunk`, and need not be called."""

    def close(self) -> None: ...


class LocalScanners:
    def __init__(self, models: Models, threads: int | None, yielding: bool = False) -> None:
        """`yielding` threads let a window's go first."""
        cv2.setNumThreads(1)  # the cores are busy with a chunk each
        self._blas = threadpool_limits(1, "blas")
        self.threads = threads or os.cpu_count() or 1
        self._models = models
        self._pool = ThreadPoolExecutor(self.threads, "scan", _yield_to_others if yielding else None)

    def submit(self, film: Film, video: Video, chunk: Chunk, on_frame: Callable[[int], None]) -> Future[FoundChunk]:
        future = self._pool.submit(scan_chunk, video, chunk, self._models, on_frame)
        start, stop = (video.time_of(frame) // _RELEASE_SECONDS for frame in chunk)
        if video.width * video.height >= _LARGE_PICTURE_PIXELS and (start < stop or not chunk.first):
            future.add_done_callback(_release_memory)
        return future

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._blas.restore_original_limits()


def _release_memory(_: object) -> None:
    """glibc keeps freed frames in ever more fragmented heaps, which doubles what a long scan takes."""
    if sys.platform == "linux" and (trim := getattr(CDLL(None), "malloc_trim", None)):
        trim(0)


def _yield_to_others() -> None:
    if sys.platform == "linux":  # elsewhere this would slow the whole process, and the system favours windows anyway
        os.nice(_NICENESS)


class _Pending(NamedTuple):
    film: int
    video: Video
    chunk: Chunk
    future: Future[FoundChunk]


def scan_films(
    project: Project,
    films: Sequence[Film],
    models: Models,
    job: Job,
    after_chunk: Callable[[], None],
    scanners: Scanners,
) -> list[CastviewerError]:
    """Scan what is left of each film. One that fails does not stop the rest: its error is given back."""
    total = sum(film.duration for film in films)
    done = sum(_scanned(film, models) for film in films)
    report = job.stage("Scanning", done / total)
    reached: dict[tuple[int, Chunk], float] = {}  # seconds scanned of each chunk that is not stored yet
    errors: dict[int, CastviewerError] = {}
    pending: deque[_Pending] = deque()
    stopping = False

    def submit(film: Film, video: Video, chunk: Chunk) -> Future[FoundChunk]:
        def on_frame(frame: int) -> None:
            if stopping:
                raise Cancelled
            reached[film.id, chunk] = video.time_of(frame) - video.time_of(chunk.first)

        return scanners.submit(film, video, chunk, on_frame)

    def needed() -> list[Future[FoundChunk]]:
        """A chunk is stored once the film's next is scanned too."""
        return [each.future for each in islice(pending, 2) if each.film == pending[0].film]

    def store_next() -> None:
        while True:
            report(min((done + sum(reached.copy().values())) / total, 1.0))
            if not wait(needed(), _REPORT_SECONDS).not_done:
                break
        with project.changing():
            store(*pending.popleft())
            # Saving waits for the disk, so short clips are saved together.
            while pending and pending[0].chunk.first == 0 and all(future.done() for future in needed()):
                store(*pending.popleft())
        after_chunk()

    def store(film: int, video: Video, chunk: Chunk, future: Future[FoundChunk]) -> None:
        nonlocal done
        reached.pop((film, chunk), None)
        try:
            found = future.result()
            is_followed = pending and (pending[0].film, pending[0].chunk.first) == (film, chunk.stop)
            if is_followed and not pending[0].future.exception():
                check_seam(video, found, pending[0].future.result())
        except CastviewerError as error:
            errors.setdefault(film, error)
            return
        stored = project.films.get(film)
        if stored and chunk.first == 0 and (stored.detector, stored.embedder) != models.names:
            if stored.scanned and film in project.cast.verdicts.locked:  # since this scan began
                return
            project.start_scan(film, *models.names)
        project.add_chunk(film, models.names, found)
        done += found.stop - found.start

    try:
        for film, video, chunk in _chunks_left(project, films, models, errors):
            pending.append(_Pending(film.id, video, chunk, submit(film, video, chunk)))
            if len(pending) > scanners.threads * _CHUNKS_AHEAD_PER_THREAD:
                store_next()
        while pending:
            store_next()
        report(min(done / total, 1.0))
    finally:
        stopping = True
    by_id = {film.id: film for film in films}
    return [CastviewerError(error.naming(by_id[id].path, by_id[id].name)) for id, error in errors.items()]


def _chunks_left(
    project: Project, films: Sequence[Film], models: Models, errors: dict[int, CastviewerError]
) -> Iterator[tuple[Film, Video, Chunk]]:
    """A film that is erased meanwhile is passed over."""
    for id in (film.id for film in films if film.id in project.films):
        try:
            # One search for each of thousands of clips on an unplugged drive would take minutes.
            video = film_video(project, id, search=not errors)
        except CastviewerError as error:
            errors[id] = error
            continue
        if not (film := project.films.get(id)):
            continue
        for chunk in plan_chunks(video, _scanned(film, models)):
            film = project.films.get(id)
            if film and id not in errors and video.time_of(chunk.first) >= _scanned(film, models):
                yield film, video, chunk


def _scanned(film: Film, models: Models) -> float:
    return film.scanned if (film.detector, film.embedder) == models.names else 0.0
