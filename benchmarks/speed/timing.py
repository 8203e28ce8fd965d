"""Timing whole processes, and printing a result beside its peer."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from benchmarks.films import SHARED

SETTINGS = {"sface": str(SHARED / "sface"), "none": "none"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def process(*command: str | Path) -> Cost:
    started = perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise SystemExit(f"failed: {command}")
    return Cost(perf_counter() - started, usage.ru_maxrss / 1024)


def command(*arguments: str | Path) -> Cost:
    return process(sys.executable, "-m", "castviewer", *arguments)


def analyze(film: Path, models: str = "sface") -> Cost:
    with TemporaryDirectory() as folder:
        return command("analyze", film, "--project", Path(folder) / "p.cast", "--models", SETTINGS[models])


def decode(film: Path) -> Cost:
    return process("ffmpeg", "-i", film, "-an", "-f", "null", "-")


def seconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return perf_counter() - started


def show(work: str, ours: float, peer: str, theirs: float, target: float | None = None) -> None:
    """`target` is the most that ours may be, as a share of the peer's."""
    verdict = "" if target is None else f"at most {target:g}: {'met' if ours <= target * theirs else 'MISSED'}"
    print(f"| {work} | {ours:.3g} | {peer} | {theirs:.3g} | {ours / theirs:.2f} | {verdict} |", flush=True)
