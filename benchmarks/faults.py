"""Kill the program at a random moment of a scan and of editing, 50 times: python -m benchmarks.faults"""

import multiprocessing
import random
import sqlite3
import sys
from contextlib import closing
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import monotonic, sleep
from typing import Any, NamedTuple

from benchmarks.films import MODELS
from castviewer import api
from tests.two_people import write_demo

KILLS = 50
_SCAN_TABLES = ("chunks", "tracks", "faces", "descriptions", "crops", "maps")
_EDIT_PAUSE_SECONDS = 0.004


class Outcome(NamedTuple):
    acknowledged: int  # edits
    lost: int
    was_writing: bool
    was_scanning: bool
    is_scan_equal: bool


def scan_of(project: Path) -> list[list[Any]]:
    with closing(sqlite3.connect(project)) as database:
        return [database.execute(f"SELECT * FROM {table} ORDER BY 1, 2").fetchall() for table in _SCAN_TABLES]


def _scan_and_edit(film: Path, project: Path, models: str, acknowledgements: Connection) -> None:
    session = api.open_films([film], project)
    Thread(target=session.analyze, args=[models]).start()
    for number in count():
        session.edit.remember("Count", f"edit {number}", number)
        acknowledgements.send(number)
        sleep(_EDIT_PAUSE_SECONDS)


def _killed(film: Path, project: Path, models: str, seconds: float, unbroken: list[list[Any]]) -> Outcome:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    child = multiprocessing.get_context("fork").Process(target=_scan_and_edit, args=(film, project, models, sender))
    child.start()
    sleep(seconds)
    child.kill()
    child.join()
    acknowledged = []
    while receiver.poll():
        acknowledged.append(receiver.recv())
    was_writing = project.with_name(f"{project.name}-journal").exists()
    with api.open_films([film], project) as session:
        lost = sum(session.cast.verdicts.remembered.get(f"edit {number}") != number for number in acknowledged)
        was_scanning = not session.cast.films[1].is_scanned
        session.analyze(models)
    return Outcome(len(acknowledged), lost, was_writing, was_scanning, scan_of(project) == unbroken)


def kill_at_random(film: Path, folder: Path, models: str, kills: int) -> list[Outcome]:
    for name in ("warm.cast", "unbroken.cast"):
        started = monotonic()
        api.analyze(film, project=folder / name, models=models)
    length, unbroken, chance = monotonic() - started, scan_of(folder / "unbroken.cast"), random.Random(0)
    return [
        _killed(film, folder / f"{kill}.cast", models, chance.uniform(0, 1.5 * length), unbroken)
        for kill in range(kills)
    ]


def main() -> int:
    with TemporaryDirectory() as folder:
        outcomes = kill_at_random(write_demo(Path(folder) / "Demo.mp4"), Path(folder), MODELS["models"], KILLS)
    acknowledged, lost, writing, scanning, equal = map(sum, zip(*outcomes, strict=True))
    print(f"{KILLS} kills, {scanning} before the scan's end and {writing} in the middle of a write")
    print(f"{lost} of {acknowledged:,} acknowledged edits lost; {equal} resumed scans equal the unbroken one")
    return 1 if lost or equal < KILLS else 0


if __name__ == "__main__":
    sys.exit(main())
