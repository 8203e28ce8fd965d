"""The papers' distances on feature maps and on pixels, with and without the scene cues. Give it the scanned films.

The two numbers of `Balance` are fitted here. Each film is scored with those that the other films chose.
"""

import time
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import numpy as np

from benchmarks.films import SHARED, scorer
from castviewer import api
from castviewer.engine.research.distances import MEASURES
from castviewer.people.cache import erase_cache
from castviewer.people.constraints import constrain
from castviewer.people.evidence import Evidence
from castviewer.people.methods import PIXEL_METHODS, Groups, load_listed, repeatable
from castviewer.people.on_maps import Balance, group_beside_scene

SHORT = ("drama", "sitcom-a", "sitcom-b", "steel")
ON_MAPS = ("aidm", "tangent/maps", "euclidean/maps", "cp", "pa/maps", "kpa/maps")
_WITH_SCENE = [Balance(*each) for each in product((1.0, 1.5, 2.2), (1.6, 2.0, 2.4, 2.8, 3.4, 4.0))]
_FACES_ALONE = [Balance(0.0, bar) for bar in (0.6, 0.8, 1.0, 1.2, 1.4, 1.6, 2.0)]


class Film:
    def __init__(self, session: api.Session) -> None:
        cast = session.cast
        self.name = next(iter(cast.films.values())).path.stem
        self.evidence = Evidence(session.project, cast, list(cast.tracks.values()))
        self._labels = scorer().read_truth(next((SHARED / "films").rglob(f"{self.name}.csv")))
        self._tracks = [
            {"id": row, "person": 0, "start": track.start, "end": track.end, "boxes": track.boxes.tolist()}
            for row, track in enumerate(self.evidence.tracks)
        ]
        self._matches = scorer().match(self._tracks, self._labels)[0]

    def score(self, groups: Groups) -> dict[str, float]:
        """By score.py. Faces are matched to tracks once, which is most of its time."""
        for track, owner in zip(self._tracks, constrain(groups, self.evidence).owners, strict=True):
            track["person"] = owner
        listed = [(label, track) for label, track in self._matches if track["person"] is not None]
        with mock.patch.object(scorer(), "match", lambda *_: (listed, 0.0)):
            return scorer().score({"tracks": self._tracks}, self._labels)

    def distances(self, measure: str) -> np.ndarray:
        return load_listed(MEASURES[measure]).distances(self.evidence, lambda _: None)


def held_out(films: list[Film], measures: tuple[str, ...], choices: list[Balance], title: str) -> None:
    """The measures share one balance, so that they are on equal terms."""
    scores = np.empty((len(measures), len(films), len(choices), 2))
    for (row, measure), (column, film) in product(enumerate(measures), enumerate(films)):
        distances = film.distances(measure)
        found = (film.score(group_beside_scene(film.evidence, distances, None, each)) for each in choices)
        scores[row, column] = [(each["cast"], each["precision"]) for each in found]
    by_film = scores[..., 0].mean(axis=0)
    chosen = (by_film.sum(axis=0) - by_film).argmax(axis=1)
    for measure, own in zip(measures, scores, strict=True):
        print_row(f"`{measure}`, {title}", films, own[np.arange(len(films)), chosen])
    print(f"Fitted on every film: {choices[by_film.sum(axis=0).argmax()]}", flush=True)


def print_row(title: str, films: list[Film], scores: np.ndarray) -> None:
    short = np.mean([cast for film, (cast, _) in zip(films, scores, strict=True) if film.name in SHORT])
    print(f"| {title} |", *(f"{figure:.3f} |" for figure in (*scores[:, 0], short, scores[:, 1].min())), flush=True)


def fit(films: list[Film]) -> None:
    held_out(films, ON_MAPS, _WITH_SCENE, "with the scene")


def faces(films: list[Film]) -> None:
    held_out(films, ON_MAPS, _FACES_ALONE, "faces alone")


def pixels(films: list[Film]) -> None:
    held_out(films, tuple(PIXEL_METHODS), _WITH_SCENE, "on pixels, with the scene")


def _as_they_are(films: list[Film], methods: Iterable[str]) -> None:
    for name in methods:
        method = load_listed(MEASURES[name])
        found = (film.score(method.group(film.evidence, None, lambda _: None)) for film in films)
        print_row(f"`{name}`", films, np.array([(each["cast"], each["precision"]) for each in found]))


def papers(films: list[Film]) -> None:
    _as_they_are(films, PIXEL_METHODS)


def shipped(films: list[Film]) -> None:
    """For other models than those that the balance was fitted with."""
    _as_they_are(films, ("aidm", "cp"))


def speed(films: list[Film]) -> None:
    """Each film is scanned afresh, and regrouped with nothing cached. The libraries are loaded beforehand."""
    for name in ("aidm", "cp"):
        erase_cache(films[0].evidence.project.path)
        load_listed(MEASURES[name]).group(films[0].evidence, None, lambda _: None)
    for film in films:
        project = film.evidence.project
        with TemporaryDirectory() as folder:
            path, started = Path(folder) / "scan.cast", time.perf_counter()
            api.analyze(project.films[1].path, project=path, models=project.setting("models"))
            scan = time.perf_counter() - started
            for name in ("aidm", "cp"):
                with api.Session(path) as session:
                    started = time.perf_counter()
                    session.proposals.preview(name)
                    seconds = time.perf_counter() - started
                erase_cache(path)
                print(f"{film.name}, {name}: {seconds:.2f} s, {seconds / scan:.3f} of the scan's {scan:.1f} s")


PARTS = {part.__name__: part for part in (fit, faces, pixels, papers, shipped, speed)}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("projects", nargs="+", type=Path, help="one for each labelled film, as the scan left it")
    arguments = parser.parse_args()
    with ExitStack() as stack, repeatable():
        opened = [Film(stack.enter_context(api.Session(path))) for path in arguments.projects]
        print("| |", *(f"{film.name} |" for film in opened), "mean of the short films | lowest `precision` |")
        PARTS[arguments.part](opened)
