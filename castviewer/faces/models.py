"""The three model settings: the default download, a folder, or none."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from castviewer.errors import CastviewerError
from castviewer.faces import hub
from castviewer.files import file_version

if TYPE_CHECKING:  # the window names the settings before OpenCV has loaded
    from castviewer.faces.detector import Detector
    from castviewer.faces.embedder import Embedder

DEFAULT = "default"
BUILT_IN = "none"


class Models(NamedTuple):
    detector: Detector
    embedder: Embedder

    @property
    def names(self) -> tuple[str, str]:
        return self.detector.name, self.embedder.name

    def is_compatible(self, detector: str, embedder: str) -> bool:
        """Whether faces found by the models of these names can be compared with those found by these."""
        return (detector, embedder) == self.names


def is_built_in(detector: str) -> bool:
    return detector.startswith("builtin")


def is_retired(detector: str) -> bool:
    """Whether a stored scan was made by a detector that this version no longer has."""
    return bool(detector) and not (is_built_in(detector) or detector.startswith("yunet"))


def load_models(setting: str, download_progress: Callable[[float], None]) -> Models:
    """`setting` is `DEFAULT`, `BUILT_IN` or a folder. The default raises `DownloadError` if it cannot be had."""
    if setting == BUILT_IN:
        return _built_in()
    if setting == DEFAULT:
        hub.download(hub.DEFAULT_FILES, download_progress)
        detector, embedder = (hub.models_folder() / file.name for file in hub.DEFAULT_FILES)
        return _from_files(detector, embedder)
    return _from_files(*files_in(Path(setting)))


def files_in(folder: Path) -> tuple[Path, Path | None]:
    """A folder's detector, and its embedder if it has one."""
    if not folder.is_dir():
        raise CastviewerError(f"The models folder {folder} does not exist.")
    files = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".onnx" and path.name[0] != ".")
    detectors = [path for path in files if "yunet" in path.name.lower()]
    embedders = [path for path in files if path not in detectors]
    if len(detectors) != 1 or len(embedders) > 1:
        raise CastviewerError(
            f"The models folder {folder} must hold one .onnx file with 'yunet' in its name, and at most one other."
        )
    return detectors[0], next(iter(embedders), None)


@lru_cache(maxsize=1)
def _built_in() -> Models:
    from castviewer.faces.built_in_detector import BuiltInDetector
    from castviewer.faces.built_in_embedder import BuiltInEmbedder

    return Models(BuiltInDetector(), BuiltInEmbedder())


def _from_files(detector: Path, embedder: Path | None) -> Models:
    return _load(detector, _name("yunet", detector), embedder, _name("onnx", embedder) if embedder else "")


@lru_cache(maxsize=1)
def _load(detector: Path, detector_name: str, embedder: Path | None, embedder_name: str) -> Models:
    from castviewer.faces.built_in_embedder import BuiltInEmbedder
    from castviewer.faces.embedder import OnnxEmbedder
    from castviewer.faces.yunet import YuNet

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
