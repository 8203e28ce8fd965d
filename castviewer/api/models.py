"""Which face models a scan uses, and when to offer another scan. A setting is `DEFAULT`, `BUILT_IN` or a folder."""

import os
from importlib import import_module
from pathlib import Path

from castviewer.faces.settings import BUILT_IN, files_in, is_built_in, is_retired
from castviewer.people.methods import METHODS, load_method
from castviewer.project.cast import Cast
from castviewer.project.models import MODELS_VARIABLE, chosen_by_user

_LOADED_ON_FIRST_USE = ("api.research", "api.review", "engine.inspection", "people.review.queue")


def chosen_models(asked: str | None, preferred: str) -> str:
    """What was asked for in this run, else `CASTVIEWER_MODELS`, else `preferred`. A folder is trusted from now on."""
    return chosen_by_user(asked or os.environ.get(MODELS_VARIABLE) or preferred)


def check_models_folder(folder: str) -> str:
    """The setting for a folder. Raises `CastviewerError` or `OSError` unless it holds models."""
    path = Path(folder).expanduser().absolute()
    files_in(path)
    return str(path)


def models_to_resume(cast: Cast, chosen: str) -> str | None:
    """What to give `Session.analyze` for new and unfinished films. Once a scan has begun, a project keeps its own."""
    return None if any(film.detector for film in cast.films.values()) else chosen


def reason_to_analyze_again(cast: Cast, chosen: str) -> str | None:
    """A sentence for the user, if a new scan with the `chosen` models would do better."""
    detectors = {film.detector for film in cast.films.values() if film.detector}
    if any(map(is_retired, detectors)):
        return "This cast was found with face models that are now retired."
    if len({cast.films[film].embedder for film in cast.final}) > 1:
        return "Some films were scanned with other face models, so their faces are not compared with the rest."
    if has_built_in_models(cast) and chosen != BUILT_IN:
        return "This cast was found with the built-in detector. The face models find more faces."
    return None


def has_built_in_models(cast: Cast) -> bool:
    return any(is_built_in(film.detector) for film in cast.films.values())


def load_libraries() -> None:
    """Load now what a session would load on first use, so that two threads never import one library at once."""
    for module in _LOADED_ON_FIRST_USE:
        import_module(f"castviewer.{module}")
    for method in METHODS:
        load_method(method)
