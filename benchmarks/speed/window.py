"""The window: starting, opening, first people, playing during a scan, and seeking. Times are seconds."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import time

import av

from benchmarks.films import film_path, scanned
from benchmarks.speed import inputs
from benchmarks.speed.timing import SETTINGS, seconds, show
from castviewer.video.reader import Reader

_ROUNDS = 5


def probe(what: str, path: Path | None = None, models: str = "sface") -> dict[str, float]:
    """As on a first run: no settings, caches or project yet."""
    with TemporaryDirectory() as folder:
        places = {f"XDG_{kind}_HOME": folder for kind in ("DATA", "CACHE", "CONFIG", "STATE")}
        if path and path.suffix != ".cast":
            (Path(folder) / path.name).symlink_to(path)
            path = Path(folder) / path.name
        environment = os.environ | places | {"CASTVIEWER_MODELS": SETTINGS[models], "NUMBA_CACHE_DIR": folder}
        arguments = [sys.executable, "-m", "benchmarks.speed.probe", str(time()), what, *([path] if path else [])]
        return json.loads(subprocess.run(arguments, env=environment, stdout=subprocess.PIPE, timeout=900).stdout)


def measure() -> None:
    def typical(what: str, path: Path | None = None) -> float:
        return median(probe(what, path)["seconds"] for _ in range(_ROUNDS))

    empty = typical("empty")
    show("window shown", typical("shown"), "an empty window", empty, 2)
    if inputs.LONG_PROJECT.exists():
        show("two-hour project opened", typical("opened", inputs.LONG_PROJECT), "an empty window", empty, 2)
        show("two-hour project, from the start", typical("people", inputs.LONG_PROJECT), "an empty window", empty, 2)
        show("event loop held until then", probe("people", inputs.LONG_PROJECT)["held"], "the limit", 0.05, 1)
    full_hd = inputs.CODECS["1080p H.264"]()
    for title, film, models in (
        ("drama", film_path("drama"), "sface"),
        ("two hours", inputs.two_hours(), "sface"),
        ("drama, `--models none`", film_path("drama"), "none"),
    ):
        seen = probe("people", film, models)
        show(f"first people: {title}", seen["seconds"], "the limit", 3, 1)
        show("event loop held until then", seen["held"], "the limit", 0.05)
    played = probe("playing", full_hd)
    assert played["scanning"], "the scan ended too soon to be played over"
    show("1080p during a scan: % dropped", 100 * played["dropped"], "the limit", 1, 1)
    show("event loop held", played["held"], "the limit", 0.05, 1)
    _seeking()


def _seeking() -> None:
    with scanned("drama") as session:
        video = session.video(1)
        tiles = sorted(session.cast.tracks.values(), key=lambda track: track.best_face.quality)[::4]
    frames = [video.frame_at(track.best_face.time) for track in tiles]
    with Reader(video, threads=0) as reader, av.open(video.path) as container:
        stream = container.streams.video[0]
        stream.thread_type = "AUTO"

        def plain(frame: int) -> None:
            wanted = video.time_of(frame) - 1e-4
            container.seek(round((wanted + 2e-4) / stream.time_base), stream=stream)
            next(each for each in container.decode(stream) if each.time >= wanted).reformat(format="bgra")

        ours = seconds(lambda: [reader.picture(frame).display(video.width, video.height) for frame in frames])
        theirs = seconds(lambda: [plain(frame) for frame in frames])
    show("seek to a tile", ours / len(frames), "PyAV from its keyframe", theirs / len(frames), 1.2)
