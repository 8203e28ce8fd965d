"""A long film's index, kept in the project's cache: making it means reading the whole file."""

import json
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

import av
import numpy as np

from castviewer.people.cache import Arrays, cached
from castviewer.project.project import Project
from castviewer.project.records import Film
from castviewer.video.clip import Layout
from castviewer.video.film import Video, open_video
from castviewer.video.index import Index, Keyframe

_WORTH_KEEPING_SECONDS = 300


def indexed_video(project: Project, film: Film, path: Path) -> Video:
    """`path` holds the film."""
    framing = film.clip.framing
    if film.duration < _WORTH_KEEPING_SECONDS:
        return open_video(path, framing)
    try:
        status = path.stat()
    except OSError:
        return open_video(path, framing)  # which names the cause
    layout = [field.name for kind in (Video, Index) for field in fields(kind)], Keyframe._fields
    key = film.fingerprint, status.st_size, status.st_mtime_ns, version("castviewer"), av.__version__, layout
    arrays = cached(project, "index-1", (key, framing), lambda: _arrays(open_video(path, framing.whole)))
    return _video(path, arrays).framed(framing)


def _arrays(video: Video) -> Arrays:
    of_video, of_index = dict(vars(video)), dict(vars(video.index))
    del of_video["path"], of_video["index"], of_video["framing"]
    arrays = {name: np.asarray(of_index.pop(name)) for name in ("times", "frames", "keyframes")}
    return arrays | {"facts": np.array(json.dumps([of_video, of_index]))}


def _video(path: Path, arrays: Arrays) -> Video:
    of_video, of_index = json.loads(arrays["facts"].item(), object_hook=_with_tuples)
    of_video["layout"] = Layout.from_row(of_video["layout"])
    of_index["missing"] = list(map(tuple, of_index["missing"]))
    keyframes = list(map(Keyframe._make, arrays["keyframes"].tolist()))
    index = Index(times=arrays["times"], frames=arrays["frames"], keyframes=keyframes, **of_index)
    return Video(path=path, index=index, **of_video)


def _with_tuples(facts: dict[str, object]) -> dict[str, object]:
    return {name: tuple(fact) if isinstance(fact, list) else fact for name, fact in facts.items()}
