"""Loading the detector and the embedder that a model setting names."""

import hashlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from castviewer.common.files import file_version
from castviewer.errors import CastviewerError
from castviewer.faces import hub
from castviewer.faces.built_in_detector import BuiltInDetector
from castviewer.faces.built_in_embedder import BuiltInEmbedder
from castviewer.faces.detector import Detector
from castviewer.faces.embedder import Embedder, OnnxEmbedder
from castviewer.faces.settings import BUILT_IN, DEFAULT, files_in
from castviewer.faces.yunet import YuNet


class Models(NamedTuple):
    detector: Detector
    embedder: Embedder

    @property
    def names(self) -> tuple[str, str]:
        return self.detector.name, self.embedder.name

    def is_compatible(self, detector: str, embedder: str) -> bool:
        """Whether faces found by the models of these names can be compared with those found by these."""
        return (detector, embedder) == self.names


def load_models(setting: str, download_progress: Callable[[float], None]) -> Models:
    """`setting` is `DEFAULT`, `BUILT_IN` or a folder. The default raises `DownloadError` if it cannot be had."""
    if setting == BUILT_IN:
        return _built_in()
    if setting == DEFAULT:
        hub.download(hub.DEFAULT_FILES, download_progress)
        detector, embedder = (hub.models_folder() / file.name for file in hub.DEFAULT_FILES)
        return _from_files(detector, embedder)
    return _from_files(*files_in(Path(setting)))


@lru_cache(maxsize=1)
def _built_in() -> Models:
    return Models(BuiltInDetector(), BuiltInEmbedder())


def _from_files(detector: Path, embedder: Path | None) -> Models:
    return _load(detector, _name("yunet", detector), embedder, _name("onnx", embedder) if embedder else "")


@lru_cache(maxsize=1)
def _load(detector: Path, detector_name: str, embedder: Path | None, embedder_name: str) -> Models:
    return Models(
        YuNet(detector, detector_name), OnnxEmbedder(embedder, embedder_name) if embedder else BuiltInEmbedder()
    )


def _name(kind: str, path: Path) -> str:
    """By content, so that a moved or renamed model causes no new scan."""
    try:
        return f"{kind}-{_digest(path, file_version(path))}"
    except OSError as error:
        raise CastviewerError(f"{path} cannot be read: {error.strerror}.") from error


@lru_cache(maxsize=8)
def _digest(path: Path, version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
