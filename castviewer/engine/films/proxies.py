"""Proxies: small copies that cameras and editing programs keep beside the originals.

A name only suggests one. It is a proxy if it also has its original's length and first picture.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from castviewer.errors import CastviewerError
from castviewer.video.container import CAMERA_RAW, first_frame, open_container, picture_stream
from castviewer.video.picture import Converter

_FOLDER = re.compile(r"sub|.*(prox(y|ies)|low.?res).*|(transcoded|optimi[sz]ed) media|previews?|offline")
_ENDING = re.compile(r"[ _.-]*\(?prox(y|ie)\)?([ _.-]?\w+)?$|[ _.-](p|prx|pxy|lr|low|low.?res|preview)$|(?<=\d)s0\d$")
_SUFFIXES = (".lrv", ".lrf")  # GoPro's and Insta360's, and DJI's
_GOPRO = re.compile(r"g[hxls](\d{6})")  # GL010123.LRV is of GX010123.MP4
_INSTA360 = re.compile(r"(?:pro_)?(?:vid|lrv)_(\d{8}_\d{6})_\d\d(_\d+)")
_SLACK_SECONDS = 0.3  # sound is padded differently
_THUMBNAIL = 24
_LEAST_CONTRAST = 2  # levels; a black opening frame says nothing
_LIKENESS_IF_NAMED, _LIKENESS = 0.5, 0.9  # a proxy may be graded, or carry a watermark


class _Look(NamedTuple):
    seconds: float
    bulk: tuple[int, int]  # its pixels, and then its bytes
    thumbnail: np.ndarray


def spare_copies(files: Sequence[Path], found: set[Path], check: Callable[[], None]) -> list[Path]:
    """The files that another stands for. `check` raises to stop.

    That other is a proxy's original, or the proxy of camera raw, which cannot be decoded. Among the files that were
    `found` in folders, it may also be a larger copy with the same name and another suffix.
    """
    namesakes = defaultdict(list)
    for path in files:
        namesakes[_clip_name(path)].append(path)
    spare = []
    look = cache(_look)
    for group in (group for group in namesakes.values() if len(group) > 1):
        marks = {path: _proxy_marks(path) for path in group}
        above = {path: set(path.absolute().parents) for path in group}
        folders = defaultdict(list)
        for path in group:
            folders[path.parent, path.stem.casefold()].append(path)
        least = min(marks.values())
        for path in group:
            check()
            twins = [each for each in folders[path.parent, path.stem.casefold()] if each != path]
            originals = [each for each in group if marks[each] < marks[path]] if marks[path] > least else []
            originals.sort(key=lambda each: -len(above[each] & above[path]))  # every card has a C0001
            for other in originals or (twins if path in found else ()):
                if _is_raw(other) and not _is_raw(path) and look(path):
                    spare.append(other)
                    break
                if _is_copy(look(path), look(other), is_named=bool(originals)):
                    spare.append(path)
                    break
        look.cache_clear()
    return list(dict.fromkeys(spare))


def _clip_name(path: Path) -> str:
    name = path.stem.casefold()
    if camera := _GOPRO.fullmatch(name) or _INSTA360.fullmatch(name):
        return "".join(camera.groups())
    name = _ENDING.sub("", name.removeprefix("proxy_"))
    return name.removesuffix(suffix) if (suffix := Path(name).suffix) in (".mov", ".mp4", ".mxf") else name


def _proxy_marks(path: Path) -> int:
    """How many things in its path call it a proxy. A folder that the original shares counts for both."""
    name = path.stem.casefold()
    folders = sum(bool(_FOLDER.fullmatch(folder.casefold())) for folder in path.absolute().parent.parts)
    return folders + bool(_ENDING.search(name) or name.startswith("proxy_")) + (path.suffix.lower() in _SUFFIXES)


def _is_raw(path: Path) -> bool:
    return path.suffix.lower() in CAMERA_RAW


def _is_copy(copy: _Look | None, original: _Look | None, is_named: bool) -> bool:
    if copy is None or original is None or abs(copy.seconds - original.seconds) > _SLACK_SECONDS:
        return False
    if not is_named and copy.bulk >= original.bulk:
        return False
    flat = [each.thumbnail.std() < _LEAST_CONTRAST for each in (copy, original)]
    if any(flat):
        return all(flat) and is_named
    return np.corrcoef(copy.thumbnail, original.thumbnail)[0, 1] > (_LIKENESS_IF_NAMED if is_named else _LIKENESS)


def _look(path: Path) -> _Look | None:
    try:
        with open_container(path) as container:
            frame = first_frame(container, picture_stream(container, path))
            if frame is None or not container.duration:
                return None
            thumbnail = Converter().convert(frame, _THUMBNAIL, _THUMBNAIL, "gray").to_ndarray()
            upright = np.rot90(thumbnail, round(frame.rotation / 90)).ravel().astype(float)
            return _Look(container.duration / av.time_base, (frame.width * frame.height, container.size or 0), upright)
    except CastviewerError:
        return None
