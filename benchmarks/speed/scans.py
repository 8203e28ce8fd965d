"""Whole analyses, beside the usual recipe and a plain decode. Times are seconds."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

from benchmarks.films import MODELS, SHARED, film_path
from benchmarks.speed import inputs
from benchmarks.speed.timing import analyze, decode, process, seconds, show
from castviewer import api

_ROUNDS = 3


def beside_peers() -> None:
    drama = film_path("drama")
    baseline = process(sys.executable, SHARED / "tools" / "baseline.py", drama, os.devnull).seconds
    ours, plain = map(min, zip(*((analyze(drama).seconds, decode(drama).seconds) for _ in range(_ROUNDS)), strict=True))
    show("drama", ours, "baseline.py", baseline, 0.25)
    show("drama", ours, "ffmpeg", plain, 1)
    show("drama, `--models none`", analyze(drama, "none").seconds, "baseline.py", baseline, 1)
    for title, film in inputs.LARGER.items():
        show(title, analyze(film()).seconds, "ffmpeg", decode(film()).seconds, 1)


def codecs() -> None:
    for title, film in inputs.CODECS.items():
        show(title, analyze(film()).seconds, "ffmpeg", decode(film()).seconds)


def cores() -> None:
    """The serial share, with the models loaded. Amdahl's law also counts what busy cores cost each other."""

    def scan(film: str, threads: int) -> tuple[float, float]:
        with TemporaryDirectory() as folder, api.open_films([film_path(film)], Path(folder) / "p.cast") as session:
            started = process_time()
            return seconds(lambda: session.analyze(MODELS["models"], threads=threads)), process_time() - started

    count = os.cpu_count() or 1
    scan("sitcom-b", count)
    (one, _), (every, work) = scan("drama", 1), scan("drama", count)
    show(f"drama on {count} threads", every, "one thread", one)
    show("serial by Amdahl's law", (count * every - one) / (count - 1), "one thread", one, 0.1)
    show("serial by idle cores", (count * every - work) / (count - 1), "its processor time", work)
