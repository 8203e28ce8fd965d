"""Which project a film, several films or a folder lead to. The rule is in docs/series.md."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from glob import escape
from hashlib import sha256
from itertools import count
from pathlib import Path

from castviewer.common.files import FILM_SUFFIXES, is_reel, try_writing
from castviewer.common.folders import data_folder
from castviewer.engine.films.locate import replaced_films
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.project.database import JOURNAL, MAX_NAME_BYTES, length_trouble
from castviewer.project.known import known_projects
from castviewer.project.peeking import Contents, copy_project, peek
from castviewer.project.project import Project
from castviewer.video.film import fingerprints
from castviewer.video.parts import parts_of

_JOINT = "* and others*.cast"  # what the window of 0.1.0 made for films opened together
_SHORT_BYTES = 200  # of a film's name, which leaves room for any ending


def project_for_films(first: Path, files: Sequence[Path], job: Job) -> Path:
    """The project of `first`, to which the other `files` will be added. Unless it is the obvious one, the job is told.

    A project of an earlier film of that name is renamed, so that the obvious name never holds outdated figures.
    """
    given = _fingerprints(part for file in files for part in parts_of(file))
    contents, own = {content for each in given.values() for content in each}, given.get(_real_path(first), [""])
    beside, fallbacks = _places_beside(first), [_fallback(first.stem, content) for content in own]
    fallback = next(filter(peek, fallbacks), fallbacks[0])
    earlier = _peek_all(sorted(first.parent.glob(f"{escape(_shortened(first.stem))} (earlier*).cast")))
    joint = _peek_all(_joint_projects(first.parent) if len(contents) > 1 else [])

    def is_outdated(project: Contents) -> bool:
        """Whether all its films have been overwritten by the given ones. One with no films is free too."""
        is_replaced = all(given.keys() & _real(paths) for paths in project.films.values())
        return project.is_readable and is_replaced and contents.isdisjoint(project.films)

    def is_theirs(project: Contents) -> bool:
        at_first = any(_real_path(first) in _real(paths) for paths in project.films.values())
        return not is_outdated(project) and (at_first or not project.is_readable or bool(contents & {*project.films}))

    def is_free(place: Path) -> bool:
        project = peek(place)
        return not _write_trouble(place) and (is_outdated(project) if project else _is_vacant(place))

    restored = [each for each in earlier if each.films.keys() & own]
    candidates = [
        *filter(is_theirs, _peek_all([*beside, fallback])),
        *restored,
        *(each for each in joint if each.edits and (contents <= {*each.films} or {*each.films} <= contents)),
    ]
    best = _most_edited(candidates)
    free = next(filter(is_free, beside), None)
    if free and (best is None or best in restored or (best.path == fallback and not best.edit_count)):
        if (outdated := peek(free)) and outdated.films:
            kept = _unused_name(first)
            _move(free, kept)
            job.notice(f"{first.name} is now a different film. The project of the earlier one is kept as {kept}.")
        if best:
            _move(best.path, free)
            job.notice(f"{best.path} is the project of this {first.name}, and is now {free}.")
        chosen = free
    else:
        chosen = _writable(best, fallback, job)
    _announce(chosen, first.with_suffix(".cast"), candidates, job)
    return chosen


def project_for_folder(folder: Path, job: Job) -> Path:
    """The project of a folder of films. Unless it is the obvious one, the job is told."""
    folder = folder.resolve()
    name = folder.name or "Films"
    inside = folder / _project_name(name[:80])
    fallback = _folder_fallback(folder)
    candidates = _peek_all([inside, fallback])
    best = _most_edited(candidates)
    is_free = _is_vacant(inside) and not _write_trouble(inside)
    if is_free and not (best and best.edit_count):
        if best:
            _move(best.path, inside)
        chosen = inside
    else:
        chosen = _writable(best, fallback, job)
    _announce(chosen, folder / f"{name}.cast", candidates, job)
    return chosen


def own_projects(project: Project, files: Sequence[Path], folders: Sequence[Path]) -> dict[str, Contents]:
    """By fingerprint, the most edited project that has a scan of the film, among those that these paths lead to."""
    places = [place for file in files for place in _places_beside(file)]
    places += [folder / _project_name(folder.resolve().name[:80]) for folder in folders]
    places += _matching(_fallback_folder(), "*.cast")
    others = [each for each in _peek_all(dict.fromkeys(places)) if not each.path.samefile(project.path)]
    return {film: each for each in sorted(others, key=lambda each: each.edit_count) for film in each.scans}


def related_projects(project: Project, anywhere: bool = False) -> list[Contents]:
    """The other projects of this one's films that lie beside it, beside the films or in the data folder.

    With `anywhere`, also those that the user has ever opened.
    """
    folders = {project.path.parent, _fallback_folder(), *(film.path.parent for film in project.films.values())}
    near = [path for folder in folders for path in _matching(folder, "*.cast")]
    paths = {Path(os.path.realpath(path)) for path in near + (known_projects() if anywhere else [])}
    paths.discard(Path(os.path.realpath(project.path)))
    contents = {film.fingerprint for film in project.films.values()}
    return [other for other in _peek_all(sorted(paths)) if not contents.isdisjoint(other.films)]


def edited_elsewhere(project: Project) -> Path | None:
    """A project that shares a film with this one, and holds edits that this one lacks."""
    own = peek(project.path)
    others = [other for other in related_projects(project) if own and other.has_edits_missing_from(own)]
    return best.path if (best := _most_edited(others)) else None


def notice_outdated(project: Project, job: Job) -> None:
    """Tell the job if the project's figures are not those that analysing its films would give now."""
    for film in replaced_films(project, lambda _: job.check()):
        job.notice(
            f"{film.path} is now a different film. {project.path.name} holds the figures of the earlier one,"
            f" as film {film.id}."
        )
    stem, films = project.path.stem, project.films.values()
    own_films = [film for film in films if film.path.stem == stem]
    namesakes = _real(_matching(project.path.parent, f"{escape(stem)}.*")) - _real(film.path for film in films)
    # A proxy beside the project's own film is no news, unless it was analysed too.
    others = [
        file
        for file in sorted(namesakes)
        if file.stem == stem
        and file.suffix.lower() in FILM_SUFFIXES
        and not is_reel(file)
        and (not own_films or peek(_places_beside(file)[-1]))
    ]
    for file, contents in _fingerprints(others).items():
        if all(film.fingerprint not in contents for film in films):
            job.notice(f"{project.path.name} does not hold the figures of {file.name}, which lies beside it.")
    fallbacks = [_fallback(stem, film.fingerprint) for film in own_films]
    for other in _peek_all([*fallbacks, _folder_fallback(project.path.resolve().parent)]):
        if (own := peek(project.path)) and other.has_edits_missing_from(own) and own.films.keys() & other.films:
            job.notice(other_edits_notice(other.path, project.path))


def other_edits_notice(other: Path, project: Path) -> str:
    shown = other.name if _real_path(other).parent == _real_path(project).parent else other
    return f"{shown} holds edits to this footage that are not in {project.name}."


def _most_edited(projects: Sequence[Contents]) -> Contents | None:
    """Of equals, the first."""
    return max(projects, key=lambda project: project.edit_count, default=None)


def _writable(project: Contents | None, fallback: Path, job: Job) -> Path:
    """The project's own path if it can be changed there. Otherwise work goes on in the data folder, on a copy."""
    if project and (project.path == fallback or not project.is_readable or not _write_trouble(project.path)):
        return project.path
    try:
        fallback.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        if project:
            return project.path  # it can still be browsed
        raise CastviewerError(
            f"No project can be made beside the films, nor in {fallback.parent}: {error.strerror}."
        ) from error
    copy = peek(fallback)
    if project and (
        copy is None or (copy.edit_count < project.edit_count and not copy.has_edits_missing_from(project))
    ):
        copy_project(project.path, fallback)
        job.notice(f"{project.path.name} was copied to your data folder, with its edits.")
    return fallback


def _announce(chosen: Path, obvious: Path, candidates: Sequence[Contents], job: Job) -> None:
    if chosen == obvious:
        return
    is_candidate = obvious in (each.path for each in candidates)
    if trouble := _write_trouble(obvious):
        reason = f"{obvious.name} cannot be written: {trouble}"
    elif is_candidate or _is_vacant(obvious):
        is_edited = any(each.path == chosen and each.edit_count for each in candidates)
        reason = "it holds your edits" if is_edited else f"{obvious.name} was not available when it was made"
    else:
        reason = f"{obvious.name} is {'the project of another film' if peek(obvious) else 'not a castviewer project'}"
    job.notice(f"The project is {chosen}, because {reason}.")


def _places_beside(film: Path) -> list[Path]:
    """ep1.cast, and ep1.mkv.cast for when that belongs to ep1.mp4."""
    return list(dict.fromkeys(film.with_name(_project_name(name)) for name in (film.stem, film.name)))


def _project_name(stem: str) -> str:
    name = f"{stem}.cast"
    return name if len(os.fsencode(name)) <= MAX_NAME_BYTES else f"{_shortened(stem)}.cast"


def _shortened(stem: str) -> str:
    """Long names often differ only at the end, so a digest stands for what is cut off."""
    whole = os.fsencode(stem)
    if len(whole) <= _SHORT_BYTES:
        return stem
    return f"{whole[:_SHORT_BYTES].decode(errors='ignore')}-{sha256(whole).hexdigest()[:8]}"


def _fallback_folder() -> Path:
    return data_folder() / "projects"


def _fallback(stem: str, digest: str) -> Path:
    return _fallback_folder() / _project_name(f"{stem[:80]}-{digest[:12]}")


def _folder_fallback(folder: Path) -> Path:
    return _fallback(folder.name or "Films", sha256(bytes(folder)).hexdigest())


def _joint_projects(folder: Path) -> list[Path]:
    return [*_matching(folder, _JOINT), *_matching(_fallback_folder(), _JOINT)]


def _unused_name(film: Path) -> Path:
    endings = (f" {number}" if number > 1 else "" for number in count(1))
    places = (film.with_name(f"{_shortened(film.stem)} (earlier{ending}).cast") for ending in endings)
    return next(place for place in places if not os.path.lexists(place))


def _move(project: Path, place: Path) -> None:
    if trouble := length_trouble(place):
        raise CastviewerError(f"{project.name} cannot be renamed to {place.name}: {trouble}.")
    try:
        if project.parent != place.parent:  # perhaps to another drive
            copy_project(project, place)
            project.unlink()
            return
        project.replace(place)
        with suppress(FileNotFoundError):  # after a crash, the journal is part of the project
            Path(f"{project}{JOURNAL}").replace(f"{place}{JOURNAL}")
    except OSError as error:
        raise CastviewerError(f"{project} cannot be moved to {place}: {error.strerror}.") from error


def _write_trouble(place: Path) -> str | None:
    """Why no project can be written there, as a clause; None if one can."""
    if trouble := length_trouble(place):
        return trouble
    try:
        try_writing(place.parent)
    except OSError as error:
        return f"its folder takes no new files ({error.strerror})"
    return "it is read-only" if os.path.lexists(place) and not os.access(place, os.R_OK | os.W_OK) else None


def _is_vacant(place: Path) -> bool:
    """An empty file is what a full disk or a crash leaves, and holds nothing to lose."""
    return not os.path.lexists(place) or (place.is_file() and place.stat().st_size == 0)


def _matching(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(folder.glob(pattern))
    except OSError:
        return []


def _peek_all(paths: Iterable[Path]) -> list[Contents]:
    return [project for path in paths if (project := peek(path))]


def _real_path(path: Path) -> Path:
    """With links in its folder followed, so that two routes to one file compare equal."""
    return Path(os.path.realpath(path.parent), path.name)


def _real(paths: Iterable[Path]) -> set[Path]:
    return set(map(_real_path, paths))


def _fingerprints(files: Iterable[Path]) -> dict[Path, list[str]]:
    found = {}
    for file in _real(files):
        with suppress(OSError, CastviewerError):  # adding it will name the cause
            found[file] = fingerprints(file)
    return found
