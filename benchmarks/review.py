"""How many answers the review takes to a right cast, when the films' labels answer it.

    python -m benchmarks.review [--method M] [--speed]

An answer is one screen: one "same person?", or one batch of up to nine candidates. Skips count as answers.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import numpy as np

from benchmarks import films
from benchmarks.synthetic import make_project
from castviewer.api import Session
from castviewer.people.auto.cues import Cues
from castviewer.people.evidence import Evidence
from castviewer.people.methods import DEFAULT_METHOD, METHODS
from castviewer.people.review.questions import Question
from castviewer.project.records import Track
from castviewer.project.shared_frames import shared_frame

TARGETS = {"models": (0.99, 10), "none": (0.95, 40)}  # f, within so many answers
MOST_ANSWERS = 200


class Effort(NamedTuple):
    answers: int = 0
    keys: int = 0  # or clicks
    looks: int = 0  # candidates judged


class Oracle:
    """Knows who most of some tracks' labelled faces are. Where there are none, it cannot tell."""

    def __init__(self, session: Session, film: str) -> None:
        tracks = [track | {"person": 0} for track in films.exported(session)["tracks"]]
        self._labels: dict[int, Counter[str]] = defaultdict(Counter)
        for label, track in films.scorer().match(tracks, films.labels(film))[0]:
            self._labels[track["id"]][label] += 1

    def who(self, tracks: Iterable[Track]) -> str | None:
        labels = sum((self._labels[track.id] for track in tracks), Counter())
        return max(labels, key=labels.__getitem__, default=None)


Asker = Callable[[Session, Oracle], Iterator[Effort]]
"""Makes one answer at a time, and gives what it took."""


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


def closest_pair_first(session: Session, oracle: Oracle) -> Iterator[Effort]:
    """The usual way, with the same cues and regrouping after each answer, and spared the pairs that share a frame."""
    tracks = list(session.cast.tracks.values())
    cues = Cues(Evidence(session.project, session.cast, tracks))
    skipped = set()
    while True:
        cast = session.cast
        groups = [person.tracks for person in cast.people] + [(track,) for track in cast.extras]
        places = {track.id: place for place, group in enumerate(groups) for track in group}
        labels = np.array([places[track.id] for track in tracks])
        cues.learn_from(labels)
        ones, others = np.triu_indices(len(cast.people), 1)
        order = np.argsort(-cues.odds(labels).between(ones, others), kind="stable")
        for one, other in ((cast.people[ones[pair]], cast.people[others[pair]]) for pair in order):
            ids = frozenset((one.id, other.id))
            if ids not in cast.verdicts.apart | skipped and not shared_frame(one.tracks, other.tracks):
                break
        else:
            return
        first, second = oracle.who(one.tracks), oracle.who(other.tracks)
        if first is None and second is None:
            skipped.add(ids)
        elif first == second:
            session.edit.merge([one.id, other.id])
        else:
            session.edit.keep_apart(one.id, other.id)
        session.regroup()
        yield Effort(1, 1, 1)


def steps(session: Session, film: str, asker: Asker) -> Iterator[tuple[Effort, dict[str, float]]]:
    """The effort so far and the scores, before the first answer and after each."""
    spent = Effort()
    yield spent, films.score(session, film)
    for effort in islice(asker(session, Oracle(session, film)), MOST_ANSWERS):
        spent = Effort(*map(sum, zip(spent, effort, strict=True)))
        yield spent, films.score(session, film)


def to_target(session: Session, film: str, asker: Asker, target: float) -> str:
    for spent, scores in steps(session, film, asker):
        if scores["f"] >= target:
            return f"{spent.answers} ({spent.keys}, {spent.looks})"
    return f"never: {scores['f']:.3f} after {spent.answers}"


def to_little_left(session: Session, film: str) -> tuple[str, str]:
    """The scores at the start, and when the queue says that little is left."""
    said = []
    for spent, scores in steps(session, film, the_queue):
        said.append(f"{scores['f']:.3f}, {scores['found']:.3f}" + (f" after {spent.answers}" if spent.answers else ""))
        if session.review.queue().is_little_left:
            break
    return said[0], said[-1]


def table(models: str, method: str) -> None:
    target, answers = TARGETS[models]
    print(f"\nModels: {models}, method: {method}. Answers (keys, candidates) to f {target}; the aim is {answers}.")
    print("| film | f, found at the start | the queue | closest pair first | f, found when little is left |")
    for film in films.FILMS:
        with grouped(film, models, method) as session:
            start, end = to_little_left(session, film)
        efforts = []
        for asker in (the_queue, closest_pair_first):
            with grouped(film, models, method) as session:
                efforts.append(to_target(session, film, asker, target))
        print("|", " | ".join([film, start, *efforts, end]), "|", flush=True)


@contextmanager
def grouped(film: str, models: str, method: str) -> Iterator[Session]:
    with films.scanned(film, models) as session:
        session.choose_method(method)
        session.regroup()
        yield session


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
    arguments = parser.parse_args()
    if arguments.speed:
        speed()
        return
    for models in TARGETS:
        table(models, arguments.method)


if __name__ == "__main__":
    main()
