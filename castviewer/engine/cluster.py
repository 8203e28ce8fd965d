"""Scanning chunks on the workers of a Dask scheduler."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2

from castviewer.engine.chunks import Chunk, scan_chunk
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.faces.found import FoundChunk
from castviewer.faces.models import Models, load_models
from castviewer.faces.settings import BUILT_IN, is_built_in
from castviewer.project.records import Film
from castviewer.video.clip import Framing
from castviewer.video.film import Video, fingerprint, open_video

_CONNECT_SECONDS = 10


class ClusterScanners:
    """Workers read the films and models at the same paths as we do. Dask gives a dead worker's chunks to another."""

    def __init__(self, address: str, setting: str, models: Models, job: Job) -> None:
        try:
            import distributed
        except ImportError as error:
            raise CastviewerError("A scheduler needs Dask: install castviewer[cluster].") from error
        try:
            self._client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CastviewerError(f"No Dask scheduler answers at {address}.") from error
        setting = BUILT_IN if is_built_in(models.detector.name) else setting  # also as the default's stand-in
        self._recipe = (version("castviewer"), setting, models.names)
        self._address = address
        self._killed_worker = distributed.KilledWorker
        if not self._client.nthreads():
            job.notice(f"The scheduler at {address} has no workers yet. The scan starts when one joins.")

    @property
    def threads(self) -> int:
        """Asked each time, as workers come and go."""
        try:
            return max(sum(self._client.nthreads().values()), 1)
        except Exception as error:
            raise self._lost() from error

    def submit(self, film: Film, video: Video, chunk: Chunk, on_frame: Callable[[int], None]) -> Future[FoundChunk]:
        outcome: Future[FoundChunk] = Future()
        try:
            source = str(video.path), film.fingerprint, video.framing
            task = self._client.submit(_scan, *source, chunk, self._recipe, pure=False)
        except Exception as error:
            raise self._lost() from error
        task.add_done_callback(partial(self._hand_over, video.path, outcome))
        return outcome

    def close(self) -> None:
        self._client.close()

    def _hand_over(self, path: Path, outcome: Future[FoundChunk], task: Any) -> None:
        try:
            outcome.set_result(task.result())
        except CastviewerError as error:
            outcome.set_exception(error)
        except self._killed_worker:
            outcome.set_exception(CastviewerError(f"{path.name} was given up: each worker that scanned it died."))
        except BaseException as error:
            failure = CastviewerError(f"A worker failed on {path.name}: {error!r}.")
            outcome.set_exception(failure if task.status == "error" else self._lost())

    def _lost(self) -> CastviewerError:
        return CastviewerError(f"The scheduler at {self._address} is lost. Analyse again to go on from here.")


Recipe = tuple[str, str, tuple[str, str]]
"""All that a chunk's result depends on besides the film: our version, the models' setting, and their names."""


def _scan(path: str, content: str, framing: Framing, chunk: Chunk, recipe: Recipe) -> FoundChunk:
    """Runs on a worker."""
    try:
        is_same = fingerprint(Path(path), framing.is_joined) == content
    except OSError:
        is_same = False
    if not is_same:
        raise CastviewerError(f"A worker does not have {path}: every worker needs the films at the same paths.")
    return scan_chunk(open_video(Path(path), framing), chunk, _worker_models(*recipe), lambda _: None)


@lru_cache(maxsize=1)
def _worker_models(our_version: str, setting: str, names: tuple[str, str]) -> Models:
    if version("castviewer") != our_version:
        raise CastviewerError(f"A worker has castviewer {version('castviewer')}, and not {our_version}.")
    cv2.setNumThreads(1)
    try:
        models = load_models(setting, lambda _: None)
    except CastviewerError as error:
        raise CastviewerError(f"A worker cannot load the face models: {error}") from None
    if models.names != names:
        raise CastviewerError(f"A worker has other face models in {setting}.")
    return models
