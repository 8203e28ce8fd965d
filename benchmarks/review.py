"""How many answers the review takes to a right cast, when the films' labels answer it.

    python -m benchmarks.review --long FOLDER [--method M] [--speed]

An answer is one screen: one "same person?", or one batch of up to nine candidates. Skips count as answers.
Run benchmarks.fitting first: a film is reviewed with weights that were fitted without it.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import numpy as np

from benchmarks import films, labelled
from benchmarks.labelled import Library
from benchmarks.synthetic import make_project
from castviewer.api import Session
from castviewer.people.methods import DEFAULT_METHOD, METHODS
from castviewer.people.review.questions import Question
from castviewer.project.records import Track

TARGETS = {"sface": (0.97, 15), "none": (0.95, 40)}  # f, within so many answers


class Effort(NamedTuple):
    answers: int = 0
    keys: int = 0  # or clicks
    looks: int = 0  # candidates judged


class Oracle:
    """Knows who most of some tracks' labelled faces are. Where there are none, it cannot tell."""

    def __init__(self, session: Session, film: str) -> None:
        tracks = [track | {"person": 0} for track in films.exported(session)["tracks"]]
        self._labels: dict[int, Counter[str]] = defaultdict(Counter)
        for label, track in films.scorer().match(tracks, labelled.labels(film))[0]:
            self._labels[track["id"]][label] += 1

    def who(self, tracks: Iterable[Track]) -> str | None:
        labels = sum((self._labels[track.id] for track in tracks), Counter())
        return max(labels, key=labels.__getitem__, default=None)


def the_queue(session: Session, oracle: Oracle) -> Iterator[Effort]:
    """As in the window, each question was prepared before the last answer, unless none was ready."""
    skipped: list[Question] = []
    ready: list[Question] = []
    while ready := ready or list(session.review.queue(skipped).questions):
        question = ready[0]
        ready = [each for each in session.review.queue(skipped).questions if not each.depends_on(question)]
        person, count = oracle.who(question.examples), len(question.candidates)
        same = [place for place, each in enumerate(question.candidates) if oracle.who(each.tracks) == person]
        if person is None:
            skipped.append(question)
            yield Effort(1, 1, count)
        else:
            session.review.answer(question, same)
            yield Effort(1, 1 + min(len(same), count - len(same)), count)


def misplaced_seconds(session: Session, oracle: Oracle) -> float:
    """Of the labelled tracks that are not with their person. Each person is the listed one that has most of them."""
    cast, seconds = session.cast, Counter[tuple[str, int | None]]()
    for track in cast.tracks.values():
        if who := oracle.who([track]):
            seconds[who, cast.owner(track.id)] += track.duration
    homes: dict[str, int] = {}
    for (who, person), _ in seconds.most_common():
        if person and who not in homes and person not in homes.values():
            homes[who] = person
    return seconds.total() - sum(seconds[pair] for pair in homes.items())


def figures(session: Session, film: str, target: float, most: int) -> list[str]:
    oracle, moments = Oracle(session, film), labelled.labels(film)
    doubt = f"{session.review.queue().stake:.0f} s, {misplaced_seconds(session, oracle):.0f} s"
    efforts, spent = the_queue(session, oracle), Effort()
    start = f = films.scorer().score(films.exported(session), moments)["f"]
    while f < target and spent.answers < most and (effort := next(efforts, None)):
        spent = Effort(*map(sum, zip(spent, effort, strict=True)))
        f = films.scorer().score(films.exported(session), moments)["f"]
    return [f"{start:.3f}", doubt, f"{spent.answers} ({spent.keys}, {spent.looks})", f"{f:.3f}"]


def table(library: Library, models: str, method: str) -> None:
    target, answers = TARGETS[models]
    print(f"\nModels: {models}, method: {method}. The aim is f {target} in {answers} answers.")
    print("| film | f at first | in doubt, misplaced | answers (keys, candidates) | f then |")
    for film in library.films:
        with library.held_out(film, models) as session:
            if method != DEFAULT_METHOD:
                session.choose_method(method)
                session.regroup()
            print("|", " | ".join([film, *figures(session, film, target, 2 * answers)]), "|", flush=True)


def speed() -> None:
    with TemporaryDirectory() as folder, Session(make_project(Path(folder) / "large.cast")) as session:
        session.edit.move(track.id for track in session.cast.people[0].tracks[:20])
        session.edit.move(track.id for track in session.cast.people[0].tracks[:20])  # these two are not yet kept apart
        times = [perf_counter()]
        question = session.review.queue().questions[0]
        times.append(perf_counter())
        session.review.answer(question, [])
        tracks = len(session.cast.tracks)
        times.append(perf_counter())
        session.review.queue()
        times.append(perf_counter())
    first, answer, later = np.diff(times) * 1000
    print(
        f"{tracks:,} tracks: the first queue {first:.0f} ms, an answer {answer:.0f} ms, the next queue {later:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--method", choices=METHODS, default=DEFAULT_METHOD)
    parser.add_argument("--speed", action="store_true", help="time the queue on a large made-up project instead")
    parser.add_argument("--models", choices=TARGETS, nargs="+", default=list(TARGETS))
    Library.add_arguments(parser)
    arguments = parser.parse_args()
    if arguments.speed:
        speed()
        return
    for models in arguments.models:
        table(Library(arguments.long, arguments.scans), models, arguments.method)


if __name__ == "__main__":
    main()
