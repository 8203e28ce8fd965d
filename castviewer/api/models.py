"""Which face models the window scans with. A setting is `DEFAULT`, `BUILT_IN` or a folder."""

import os
from pathlib import Path

from castviewer.faces.settings import files_in, is_built_in
from castviewer.project.cast import Cast
from castviewer.project.models import MODELS_VARIABLE, chosen_by_user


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


def has_built_in_models(cast: Cast) -> bool:
    return any(is_built_in(film.detector) for film in cast.films.values())
