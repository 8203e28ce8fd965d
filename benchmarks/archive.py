"""Archives: grouping 100,000 tracks of 1,000 people, and a folder of 2,000 short clips.

python -m benchmarks.archive [--tracks 10000 100000] [--clips 200 2000]
"""

import argparse
import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import av
import numpy as np

from benchmarks.synthetic import make_project
from castviewer import api
from castviewer.methods.scores import b_cubed

PEOPLE = 1000
MEMORY_LIMIT_GB = 4

Figures = dict[str, float]


@contextmanager
def _timed(figures: Figures, name: str) -> Iterator[None]:
    wall, cpu = perf_counter(), process_time()
    yield
    figures[f"{name} s"], figures[f"{name} CPU s"] = perf_counter() - wall, process_time() - cpu


def _peak_gb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def _alone(work: Callable[..., Any], *arguments: Any) -> Any:
    """In a new process, so that peak memory is the work's own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def group(project: Path) -> Figures:
    """The made-up project comes rightly grouped. That is the truth, and is thrown away."""
    figures: Figures = {}
    with _timed(figures, "open"):
        session = api.open(project)
        cast = session.cast
    with session:
        truth = {track.id: person.id for person in cast.people for track in person.tracks}
        session.project.store_scanned({}, cast.films, is_final=False)
        with _timed(figures, "group"):
            cast = session.regroup()
    figures["peak GB"] = _peak_gb()
    found = [person.id if (person := cast.person_of(track)) else -track for track in truth]
    score = b_cubed(list(truth.values()), found)
    return figures | {"people": len(cast.people), "precision": score.precision, "recall": score.recall}


def write_clips(folder: Path, count: int) -> None:
    """Cards of a hundred clips with the same names, each a fifth of a second of noise."""
    chance = np.random.default_rng(0)
    for number in range(count):
        path = folder / f"card {number // 100 + 1}" / f"C{number % 100 + 1:04}.MP4"
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(path, "w") as film:
            stream = film.add_stream("mpeg4", rate=10, width=64, height=36)
            frame = av.VideoFrame.from_ndarray(chance.integers(0, 255, (36, 64, 3), np.uint8), "rgb24")
            for frame.pts in range(2):
                film.mux(stream.encode(frame))
            film.mux(stream.encode())


def handle_clips(folder: Path, count: int) -> Figures:
    """The clips are tiny, so this is what each film costs beyond its pictures."""
    figures: Figures = {}
    drive, project = folder / "drive" / "clips", folder / "project" / "clips.cast"
    project.parent.mkdir(parents=True)
    write_clips(drive, count)
    with _timed(figures, "add"):
        session = api.open_films([drive], project)
    with session, _timed(figures, "scan"):
        session.analyze("none")
    moved = drive.parent.rename(folder / "other drive")
    with _timed(figures, "open unplugged"):
        session = api.open(project)
        missing = session.films.missing()
    with session, _timed(figures, "relink"):
        found, _ = session.films.relink(moved)
    return figures | {"missing": len(missing), "relinked": len(found), "peak GB": _peak_gb()}


def _report(title: str, runs: dict[int, Figures]) -> None:
    if not runs:
        return
    first, last = runs[min(runs)], runs[max(runs)]
    print(f"\n{title:22}" + "".join(f"{size:12,}" for size in runs) + f"{'growth':>10}")
    for name in first:
        growth = f"{last[name] / first[name]:9.1f}x" if name.endswith((" s", "GB")) else ""
        print(f"{name:22}" + "".join(f"{run[name]:12.4g}" for run in runs.values()) + growth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tracks", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--clips", type=int, nargs="*", default=[200, 2000])
    sizes = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        _report("clips", {size: _alone(handle_clips, folder / str(size), size) for size in sizes.clips})
        runs = {
            size: _alone(group, _alone(make_project, folder / f"{size}.cast", size, PEOPLE)) for size in sizes.tracks
        }
    _report("tracks", runs)
    if any(run["peak GB"] > MEMORY_LIMIT_GB for run in runs.values()):
        sys.exit(f"Grouping took more than {MEMORY_LIMIT_GB} GB.")


if __name__ == "__main__":
    main()
