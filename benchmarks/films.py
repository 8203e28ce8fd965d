"""The labelled films in ../shared: scanning them once, and scoring a cast against their labels."""

import hashlib
import importlib.util
import io
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from castviewer import api

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
BUILD = ROOT / "build"
FILMS = ("drama", "sitcom-a", "sitcom-b", "steel")
MODELS = {"models": str(SHARED / "models"), "none": "none"}
_SETTINGS = {"sface": str(SHARED / "sface"), **MODELS}
_SCAN_CODE = ("video", "faces", "engine/chunks.py", "project/schema.py")


@cache
def scorer() -> ModuleType:
    """../shared/tools/score.py"""
    spec = importlib.util.spec_from_file_location("score", SHARED / "tools" / "score.py")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def film_path(film: str) -> Path:
    return SHARED / "films" / f"{film}.mp4"


def labels(film: str) -> dict[float, list[tuple[list[float], str]]]:
    """By time, each labelled box and its person."""
    return scorer().read_truth(film_path(film).with_suffix(".csv"))


@contextmanager
def scanned(film: str | Path, models: str = "models") -> Iterator[api.Session]:
    """A fresh copy of the film's project, grouped by default. The scan is kept until the code that makes it changes."""
    path = film if isinstance(film, Path) else film_path(film)
    kept = BUILD / "scans" / f"{path.stem}-{models}-{_scan_version()}.cast"
    kept.parent.mkdir(parents=True, exist_ok=True)
    api.analyze(path, project=kept, models=_SETTINGS[models])
    with regrouped(kept) as session:
        yield session


@contextmanager
def regrouped(project: Path) -> Iterator[api.Session]:
    """A copy of the project, with the first cast that this version would give it."""
    with TemporaryDirectory() as folder, api.Session(shutil.copy(project, folder)) as session:
        session.project.store_scanned({}, session.cast.films, is_final=False)  # the grouping may have changed
        session.regroup()
        yield session


def exported(session: api.Session) -> dict[str, Any]:
    output = io.BytesIO()
    session.export("json", output)
    return json.loads(output.getvalue())


def score(session: api.Session, film: str) -> dict[str, float]:
    """The figures of score.py."""
    return scorer().score(exported(session), labels(film))


@cache
def _scan_version() -> str:
    places = [ROOT / "castviewer" / place for place in _SCAN_CODE]
    files = sorted(file for place in places for file in (place.glob("*.py") if place.is_dir() else [place]))
    files += sorted((ROOT / "resources").glob("*.onnx"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:8]
