"""Which face models a project uses. It keeps those that scanned it until others are asked for."""

import os

from castviewer.engine.films.locate import absent_films
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError, NeedsNewScan
from castviewer.faces import hub
from castviewer.faces.models import Models, load_models
from castviewer.faces.settings import BUILT_IN, DEFAULT, is_built_in, is_retired
from castviewer.project.cast import Cast
from castviewer.project.models import (
    KEPT_SCANS,
    MODELS_VARIABLE,
    ChosenModels,
    chosen_by_user,
    kept_models,
    last_used,
    own_films,
    own_models,
    used_models,
)
from castviewer.project.project import Project

_RETIRED = "This cast was found with face models that are now retired."
_WEAKER = "This cast was found with the built-in detector. The face models find more faces."
_MIXED = "Some films were scanned with other face models, so their faces are not compared with the rest."
_ON_THE_COMMAND_LINE = {
    _RETIRED: str(NeedsNewScan.retired()),
    _WEAKER: "This project keeps the built-in models that it began with. "
    "To scan it again with the better ones, analyse it with --models default.",
}


def models_setting(project: Project | None, asked: str | os.PathLike[str] | None = None) -> str:
    """What was asked for, else `CASTVIEWER_MODELS`, else what the project last used, else the default."""
    if chosen := asked or os.environ.get(MODELS_VARIABLE):
        return chosen_by_user(os.fspath(chosen))
    return last_used(project) if project else DEFAULT


def reason_to_analyze_again(cast: Cast, chosen: str) -> str | None:
    """A sentence for the user, if a new scan with the `chosen` models would do better."""
    reasons = {_weakness(film.detector, chosen) for film in cast.films.values()}
    if len({cast.films[film].embedder for film in cast.final}) > 1:
        reasons.add(_MIXED)
    return next((reason for reason in (_RETIRED, _MIXED, _WEAKER) if reason in reasons), None)


def release_scans(project: Project) -> None:
    """Let the films that were taken in be scanned again, but for those that are locked or missing."""
    stuck = {*(film.id for film in absent_films(project)), *project.cast.verdicts.locked}
    if kept := project.setting(KEPT_SCANS):
        project.change_setting(KEPT_SCANS, [film for film in kept if film in stuck])


def models_to_scan_with(project: Project, asked: str | os.PathLike[str] | None, job: Job) -> ChosenModels | None:
    """None if the scans are to be left as they are."""
    used = used_models(project)
    if asked or not used:
        setting = models_setting(project, asked)
        models = _loaded_or_built_in(project, setting, job)
        own = own_models(project)
        if models and own and not any(models.is_compatible(*names) for names in own):
            release_scans(project)  # the user is changing the project's models
    else:
        weakness, *others = {_weakness(detector, project.setting("models", BUILT_IN)) for detector, _ in used}
        if weakness and not others:  # with others, a scan by better models is under way
            job.notice(_ON_THE_COMMAND_LINE[weakness], "better models")
        if len(used) == 1 and all(film.is_scanned for film in project.films.values()):
            return None
        setting, models = kept_models(project, lambda setting: _loaded(setting, job))
    return models and ChosenModels(setting, _compatible_with_every_film(project, setting, models, job))


def _weakness(detector: str, chosen: str) -> str | None:
    """Why a scan by this detector is worse than one with the `chosen` models, if it is."""
    if is_retired(detector):
        return _RETIRED
    return _WEAKER if is_built_in(detector) and chosen != BUILT_IN else None


def _loaded(setting: str, job: Job) -> Models:
    is_downloading = setting == DEFAULT and hub.missing(hub.DEFAULT_FILES)
    return load_models(setting, job.stage("Downloading models") if is_downloading else lambda _: None)


def _loaded_or_built_in(project: Project, setting: str, job: Job) -> Models | None:
    """None if the scans there are must be left as they are."""
    try:
        return _loaded(setting, job)
    except hub.DownloadError as error:
        detectors = {film.detector for film in project.films.values() if film.detector}
        if all(is_built_in(detector) or is_retired(detector) for detector in detectors):
            text = f"Using the weaker built-in detector: {error}. Analyse again with --models default to retry."
            job.notice(text, "failed download")
            return load_models(BUILT_IN, lambda _: None)
        # Falling back would replace a better scan with a worse one.
        if all(film.is_scanned for film in project.films.values()):
            job.notice(f"The earlier scan is kept: {error}.", "failed download")
            return None
        raise CastviewerError(f"This project was analysed with face models, but {error}.") from error


def _compatible_with_every_film(project: Project, setting: str, models: Models, job: Job) -> Models:
    """Two models' faces cannot be compared, so the models change only if every film can be scanned again."""
    outdated = [film for film in own_films(project) if film.scanned and (film.detector, film.embedder) != models.names]
    if not outdated:
        return models
    reasons = dict.fromkeys((film.id for film in absent_films(project)), "is no longer at its place")
    reasons |= dict.fromkeys(project.cast.verdicts.locked, "is locked")
    film = next((film for film in outdated if film.id in reasons), None)
    if film is None:
        return models
    why = f"{film.name} {reasons[film.id]}, so it cannot be scanned again with other face models"
    if setting == DEFAULT and is_built_in(film.detector):
        models = load_models(BUILT_IN, lambda _: None)
    if not models.is_compatible(film.detector, film.embedder):
        raise CastviewerError(f"{why}.")
    job.notice(f"{why}: the built-in detector is kept.")
    return models
