"""An export from start to finish."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory
from typing import BinaryIO

from castviewer.engine.films.locate import absent_films, find_nearby
from castviewer.engine.grouping import group_so_far
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.export import saving
from castviewer.export.formats import FORMATS, Choices, Format, find_format
from castviewer.export.provenance import shortcomings
from castviewer.export.selection import Selection
from castviewer.export.text import file_names
from castviewer.project.project import Project
from castviewer.project.records import Film

_MAX_NOTICES = 5
_NEVER_IGNORED = {"shots": "a search for shots", "chart": "a chart", "by": "a field"}


def export(project: Project, name: str, output: Path | BinaryIO, choices: Choices, job: Job) -> None:
    format = find_format(name, choices.chart)
    for choice, words in _NEVER_IGNORED.items():
        if getattr(choices, choice) is not None and choice not in format.choices:
            others = ", ".join(name for name, each in FORMATS.items() if choice in each.choices)
            raise CastviewerError(f"The format {name} does not take {words}: choose from {others}.")
    _catch_up(project, job)
    selection = Selection(project, choices, job)
    if not selection.films:
        raise CastviewerError(f"{project.path.name} has no films to export.")
    if choices.shots is not None and name != "shots" and not selection.shots:
        raise CastviewerError("No shot matches this search.")
    if isinstance(output, Path):
        with saving.plain_errors(output):
            _save(format, selection, output)
    else:
        _send(format, selection, output)
    _warn(format, selection)


def _warn(format: Format, selection: Selection) -> None:
    job, films = selection.job, selection.films.values()
    incomplete = list(filter(None, map(shortcomings, films)))
    for notice in incomplete if len(incomplete) <= _MAX_NOTICES else [f"{len(incomplete)} films are incomplete."]:
        job.notice(notice, "" if all(film.is_scanned for film in films) else "unfinished scan")
    for film in films if format.names_files else ():
        if film.clip.framing.is_joined and not film.clip.parts:
            whole = selection.media[film.id][0].path
            job.notice(f"{film.name} is in pieces that no editing program opens. Join them as {whole}.")


def _save(format: Format, selection: Selection, path: Path) -> None:
    if format.is_folder(selection.films):
        selection.folder = path.absolute()
        saving.require_free_folder(path)
        saving.save_folder(path, _files(format, selection))
        return
    selection.folder = path.absolute().parent
    saving.require_free_file(path, format.suffix, selection.project.films.values())
    if format.shape == "film":
        with saving.whole_file(path) as draft:
            _writer(format)(selection, draft)
    else:
        saving.save_file(path, rendered(format, selection))


def _send(format: Format, selection: Selection, output: BinaryIO) -> None:
    if format.is_folder(selection.films):
        or_one = " or choose one film" if format.shape == "file per film" and len(selection.films) > 1 else ""
        raise CastviewerError(f"This export is a folder of files: give it a name{or_one}.")
    if format.shape != "film":
        output.write(rendered(format, selection))
        return
    with TemporaryDirectory() as folder:  # an MP4's start is written last
        with saving.plain_errors(draft := Path(folder, f"reel{format.suffix}")):
            _writer(format)(selection, draft)
        with draft.open("rb") as file:
            copyfileobj(file, output)


def _catch_up(project: Project, job: Job) -> None:
    find_nearby(project, absent_films(project))  # exports point at the films
    cast = project.cast
    try:
        if any(track.film in cast.provisional and not cast.placement(id) for id, track in cast.tracks.items()):
            group_so_far(project, job)  # a scan was stopped before it had listed anybody for these
    except CastviewerError as error:
        job.notice(f"The last faces that the scan found are exported as Extras. {error}")


def _writer(format: Format) -> Callable:
    module, function = format.place.split(":")
    return getattr(import_module(f"{__package__}.writers.{module}"), function)


def rendered(format: Format, selection: Selection) -> bytes:
    report = selection.job.stage("Exporting")
    data = _writer(format)(
        selection, *(_subjects(format, selection).values() if format.shape == "file per film" else ())
    )
    report(1.0)
    return data


def _files(format: Format, selection: Selection) -> Iterator[tuple[str, bytes]]:
    if format.shape == "folder":
        yield from _writer(format)(selection)
        return
    report = selection.job.stage("Exporting")
    subjects = _subjects(format, selection)
    names = file_names({number: film.stem for number, film in subjects.items()})
    for done, (number, film) in enumerate(subjects.items(), 1):
        if selection.choices.shots is None or selection.shots_by_film[film.id]:
            yield names[number] + format.suffix, _writer(format)(selection, film)
        report(done / len(subjects))


def _subjects(format: Format, selection: Selection) -> Mapping[int, Film]:
    """What each file of the export is about: the films by id, and then their later parts."""
    if not format.names_files:
        return selection.films
    later = [media for each in selection.media.values() for media in each[1:]]
    return {id: each[0] for id, each in selection.media.items()} | dict(enumerate(later, max(selection.films) + 1))
