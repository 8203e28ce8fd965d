"""The three model settings: the default download, a folder, or none. Nothing here loads a model."""

from pathlib import Path

from castviewer.errors import CastviewerError

DEFAULT = "default"
BUILT_IN = "none"


def is_built_in(detector: str) -> bool:
    return detector.startswith("builtin")


def is_retired(detector: str) -> bool:
    """Whether a stored scan was made by a detector that this version no longer has."""
    return bool(detector) and not (is_built_in(detector) or detector.startswith("yunet"))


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
