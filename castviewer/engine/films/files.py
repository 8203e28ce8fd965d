"""The film files on a real drive."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from math import inf
from pathlib import Path

from castviewer.common.files import FILM_SUFFIXES, as_people_sort, is_reel
from castviewer.engine.films.proxies import spare_copies
from castviewer.engine.job import Job
from castviewer.errors import CastviewerError
from castviewer.project.database import is_project
from castviewer.video.bluray import menu_clips
from castviewer.video.container import CAMERA_RAW, open_container, picture_stream, read_packets
from castviewer.video.parts import next_part

_SYSTEM_FOLDERS = {"$recycle.bin", "system volume information", "__macosx", "@eadir", "#recycle"}
_DVD_MENU = re.compile(r"(VIDEO_TS|VTS_\d\d_0)\.VOB", re.IGNORECASE)
_LATER_PARTS = "Joined to the earlier parts of their recordings"
_MOST_NAMED = 3  # in a notice

# Stills and sound in a film's wrapping, unfinished downloads, and a disc's second copy of its films.
_NEVER = re.compile(
    r"\.(jpe?g|png|tiff?|dng|dpx|exr|hei[cf]|hif|avif|cr3|m4[ab]|part|crdownload|download|tmp|bak|ssif)"
)
_ALSO_OTHER_THINGS = (".mod", ".ts", ".mpv", ".rm", ".dif", ".nut")  # such as TypeScript
_LARGEST_OTHER_THING = 1_000_000  # bytes
_SIGNATURE = re.compile(
    rb"....(ftyp|moov|mdat|wide)|\x1a\x45\xdf\xa3|RIFF....(AVI |AMV |CDXA)|\0\0\x01[\xba\xb3\xb0]|\0\0\0\x01"
    rb"|.{0,203}?G(.{187}G.{187}|.{191}G.{191}|.{203}G.{203})G|\x30\x26\xb2\x75|\x06\x0e\x2b\x34|FLV|OggS|\.RMF"
    rb"|\x1f\x07\0|nut/|NSV[fs]|BIK|SMK[24]|[FC]WS",
    re.DOTALL,
)
_SIGNATURE_BYTES = 1024


def film_files(paths: Iterable[Path], job: Job) -> list[Path]:
    """The films among these files and under these folders, each once. The job is told what is passed over, and why."""
    files, found, passed = [], set(), defaultdict(list)
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        inside = []
        for file in sorted(_films_under(path, job), key=as_people_sort):
            if reason := _reason_to_pass_over(file):
                passed[f"Passed over as {reason}"].append(file)
            else:
                inside.append(file)
        if not inside:
            raise CastviewerError(" ".join([f"There are no films in {path}.", *_notices(passed)]))
        files += inside
        found.update(inside)
    # A shell's `*` or a drag can bring macOS's `._` companions and a disc's menus along.
    files = list(dict.fromkeys([path for path in files if not path.name.startswith("._")] or files))
    if len(menus := _disc_menus(files)) < len(files):
        passed["Passed over as disc menus"] += menus
    files = _without(files, passed)
    later = set(map(next_part, files))
    passed[_LATER_PARTS] += [path for path in files if path in later]
    files = _without(files, passed)
    spare = spare_copies(files, found, job.check)
    for path in spare:
        reason = "camera raw, whose proxies are used" if path.suffix.lower() in CAMERA_RAW else "proxies or copies"
        passed[f"Passed over as {reason}"].append(path)
    for notice in _notices(passed):
        job.notice(notice)
    return _without(files, passed)


def files_under(
    folders: Iterable[Path], more_suffixes: Collection[str] = (), depth: float = inf, most_folders: float = inf
) -> Iterator[Path]:
    """Files with a film's suffix, shallowest first."""
    suffixes = {*FILM_SUFFIXES, *more_suffixes}
    return (path for path in _walk(folders, depth, most_folders) if path.suffix.lower() in suffixes)


def _walk(folders: Iterable[Path], depth: float = inf, most_folders: float = inf) -> Iterator[Path]:
    """What is hidden or unreadable is passed over, as are links to folders."""
    waiting = deque((folder, 0) for folder in folders)
    while waiting and most_folders > 0:
        most_folders -= 1
        folder, level = waiting.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if entry.name[0] != "."), key=lambda entry: entry.name)
        except OSError:
            continue
        for entry in entries:
            path = Path(entry)
            if entry.is_dir(follow_symlinks=False):
                if level < depth and entry.name.lower() not in _SYSTEM_FOLDERS:
                    waiting.append((path, level + 1))
            elif entry.is_file(follow_symlinks=False) or os.path.isfile(path):  # noqa: PTH113 (never raises)
                yield path


def _films_under(folder: Path, job: Job) -> Iterator[Path]:
    """With a film's suffix a file counts even if it is damaged, so that the damage is reported."""
    for path in _walk([folder]):
        job.check()
        suffix = path.suffix.lower()
        if suffix in FILM_SUFFIXES:
            if suffix not in _ALSO_OTHER_THINGS or _has_signature(path) or path.stat().st_size > _LARGEST_OTHER_THING:
                yield path
        # Closing a project's file would drop the locks that SQLite holds on it.
        elif not (_NEVER.fullmatch(suffix) or is_project(path)) and _has_signature(path) and _moves(path):
            yield path


def _disc_menus(files: list[Path]) -> list[Path]:
    discs = {
        folder: menu_clips(folder) for folder in {path.parent for path in files} if folder.name.upper() == "STREAM"
    }
    return [path for path in files if _DVD_MENU.fullmatch(path.name) or path.stem in discs.get(path.parent, ())]


def _has_signature(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(_SIGNATURE.match(file.read(_SIGNATURE_BYTES)))
    except OSError:
        return path.suffix.lower() in FILM_SUFFIXES


def _moves(path: Path) -> bool | None:
    """Whether it has more than one picture; None if it cannot be opened."""
    try:
        with open_container(path) as container:
            if container.streams.audio and not container.streams.video:
                return False
            return len(list(islice(read_packets(container, picture_stream(container, path)), 2))) > 1
    except CastviewerError:
        return None


def _reason_to_pass_over(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix == ".mp4" and is_reel(path):
        return "reels that castviewer made"
    # P2 cards and Avid keep each channel of sound in an MXF of its own, and a Blu-ray's menus may be stills.
    if (suffix == ".mxf" or path.parent.name.upper() == "STREAM") and _moves(path) is False:
        return "sound or stills, with no moving picture"
    return ""


def _without(files: list[Path], passed: dict[str, list[Path]]) -> list[Path]:
    unwanted = {path for paths in passed.values() for path in paths}
    return [path for path in files if path not in unwanted]


def _notices(passed: dict[str, list[Path]]) -> Iterator[str]:
    for reason, paths in passed.items():
        if paths:
            names = ", ".join(path.name for path in paths[:_MOST_NAMED])
            more = f" and {len(paths) - _MOST_NAMED:,} more" if len(paths) > _MOST_NAMED else ""
            yield f"{reason}: {names}{more}."
