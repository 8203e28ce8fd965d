"""Whole jobs in one call."""

from pathlib import Path
from typing import TYPE_CHECKING

from castviewer.api.opening import open_films
from castviewer.api.session import AnyPath
from castviewer.engine.job import Job
from castviewer.people.methods import DEFAULT_METHOD, require_method
from castviewer.project.cast import Cast

if TYPE_CHECKING:
    from castviewer.engine.research.image_sets import Clustering


def analyze(
    *films: AnyPath,
    project: AnyPath | None = None,
    models: AnyPath | None = None,
    method: str | None = None,
    people: int | None = None,
    job: Job | None = None,
    scheduler: str | None = None,
) -> Cast:
    """List the cast of films, or folders of them. The work is kept in `project`, so a second call is quick.

    With neither `method` nor `people`, the project keeps those that it had.
    If some files are bad, the rest are analysed, and then `FilmsFailed` is raised with their `cast`.
    """
    from castviewer.engine.analysis import FilmsFailed

    require_method(method or DEFAULT_METHOD)
    with open_films(films, project, job) as session:
        if method or people is not None:
            session.choose_method(method or session.method, people)
        session.films.notice_replaced(job or Job())
        try:
            cast = session.analyze(models, job, scheduler=scheduler)
        except FilmsFailed as error:
            raise FilmsFailed(session.films.refused + error.reasons, error.cast) from None
        if session.films.refused:
            raise FilmsFailed(session.films.refused, cast)
        return cast


def cluster_images(
    folder: AnyPath,
    method: str = "cp",
    clusters: int | None = None,
    labels: AnyPath | None = None,
    detect: bool = False,
    models: AnyPath | None = None,
    job: Job | None = None,
) -> "Clustering":
    """Cluster a folder's images, or its subfolders of images. `labels` is a CSV file of item and label.

    With `detect`, each image's central face is used rather than all of it.
    """
    from castviewer.engine.models import models_setting
    from castviewer.engine.research.image_sets import cluster_items, list_items
    from castviewer.imports.image_labels import read_labels

    job = job or Job()
    items = list_items(Path(folder), job)
    truth = read_labels(Path(labels), items) if labels else {}
    return cluster_items(items, method, clusters, truth, detect, models_setting(None, models), job)
