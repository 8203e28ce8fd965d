"""Archives: a project of 1,000 films, grouping 100,000 tracks of 1,000 people, and a folder of 2,000 short clips.

python -m benchmarks.archive [--films 100 1000] [--tracks 10000 100000] [--clips 200 2000] [--add FILM]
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

from benchmarks.films import SHARED, film_path
from benchmarks.synthetic import make_archive, make_project
from castviewer import api
from castviewer.faces.models import load_models
from castviewer.faces.photos import pictures_in
from castviewer.methods.scores import b_cubed

PEOPLE = 1000
MEMORY_LIMIT_GB = 4
MODELS = str(SHARED / "sface")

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


def make_films(folder: Path, films: int) -> Path:
    folder.mkdir()
    names = load_models(MODELS, lambda _: None).names
    project = make_archive(folder / "archive.cast", films, 100 * films, 3 * films, names)
    api.analyze(project=project, models=MODELS)  # so that it knows their folder
    return project


def browse(project: Path) -> Figures:
    """Each search is the slowest of its kind. The first photo also loads the models and reads everybody's faces."""
    figures: Figures = {}
    with _timed(figures, "open"):
        session = api.open(project)
        cast = session.cast
    with session:
        with _timed(figures, "list films"):
            summaries = api.film_summaries(cast)
        with _timed(figures, "search"):
            api.find_films(summaries, "film actor", None, "Any state", "By name")
        with _timed(figures, "person page"):
            api.find_films(summaries, "", cast.people[0], "Any state", "Most screen time first")
        for name, photo in zip(("first photo", "photo"), pictures_in(SHARED / "stills" / "lfw" / "s01"), strict=False):
            with _timed(figures, name):
                session.find.person(session.find.faces_in(photo)[:1])
    return figures | {"peak GB": _peak_gb()}


def add(film: Path, project: Path, name: str) -> Figures:
    """All that `castviewer analyze` does, from opening the project to closing it."""
    figures: Figures = {}
    with _timed(figures, name):
        api.analyze(film, project=project, models=MODELS)
    return figures


def handle_films(folder: Path, films: int, film: Path) -> Figures:
    project = _alone(make_films, folder, films)
    figures = (
        _alone(browse, project) | _alone(add, film, folder / "alone.cast", "alone") | _alone(add, film, project, "add")
    )
    return figures | {
        f"add / alone{unit}": figures[f"add{unit} s"] / figures[f"alone{unit} s"] for unit in ("", " CPU")
    }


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
    parser.add_argument("--films", type=int, nargs="*", default=[100, 1000])
    parser.add_argument("--add", type=Path, default=film_path("drama"), help="the film to add to them")
    parser.add_argument("--tracks", type=int, nargs="*", default=[10_000, 100_000])
    parser.add_argument("--clips", type=int, nargs="*", default=[200, 2000])
    sizes = parser.parse_args()
    with TemporaryDirectory() as name:
        folder = Path(name)
        _report("films", {size: handle_films(folder / f"{size} films", size, sizes.add) for size in sizes.films})
        _report("clips", {size: _alone(handle_clips, folder / str(size), size) for size in sizes.clips})
        runs = {
            size: _alone(group, _alone(make_project, folder / f"{size}.cast", size, PEOPLE)) for size in sizes.tracks
        }
    _report("tracks", runs)
    if any(run["peak GB"] > MEMORY_LIMIT_GB for run in runs.values()):
        sys.exit(f"Grouping took more than {MEMORY_LIMIT_GB} GB.")


if __name__ == "__main__":
    main()
