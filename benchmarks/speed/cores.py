"""How a scan gains from more cores. Times are seconds."""

import os
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from time import sleep

from benchmarks.films import film_path
from benchmarks.speed.timing import SETTINGS, seconds, show
from castviewer import api

_ROUNDS = 3


def measure() -> None:
    """The serial share by Amdahl's law, with the models loaded.

    Busy cores slow each other whatever they run. So the second figure takes, as one thread's time, that of a scan while
    each other core runs a scan in a process of its own.
    """
    count, rounds = os.cpu_count() or 1, []
    with ProcessPoolExecutor(count, initializer=_scan_seconds, initargs=("sitcom-b", 1)) as apart:
        list(apart.map(sleep, [1] * count))
        _scan_seconds("sitcom-b", count)
        for _ in range(_ROUNDS):
            crowded = mean(apart.map(_scan_seconds, ["drama"] * count, [1] * count))
            rounds.append((_scan_seconds("drama", 1), crowded, _scan_seconds("drama", count)))
    alone, crowded, every = map(min, zip(*rounds, strict=True))
    show(f"drama on {count} threads", every, "one thread", alone)
    for title, one in (("on an idle machine", alone), ("beside other scans", crowded)):
        show("serial", (count * every - one) / (count - 1), f"one thread {title}", one, 0.1)


def _scan_seconds(film: str, threads: int) -> float:
    with TemporaryDirectory() as folder, api.open_films([film_path(film)], Path(folder) / "p.cast") as session:
        return seconds(lambda: session.analyze(SETTINGS["sface"], threads=threads))
