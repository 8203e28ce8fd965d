"""How fast the search for shots answers on ten hours of made-up film with subtitles: python -m benchmarks.search"""

import argparse
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import pysubs2

from benchmarks.synthetic import SHOT_SECONDS, make_project
from castviewer.api import Query, Session

ROUNDS = 9
PEOPLE = 300
_CUE_MILLISECONDS = 2500
_WORDS = ["I", "told", "you", "we", "should", "never", "have", "come", "here", "Où", "est", "le", "café", "listen!"]
QUERIES = {
    "every shot": Query(),
    "one lead": Query(people=[1]),
    "two people, not a third": Query(people=[1, 2], without=[3]),
    "a size": Query(size="close"),
    "a common word": Query(says="cafe"),
    "a person and a phrase": Query(people=[1], says="never have"),
}


def write_subtitles(path: Path, seconds: float) -> None:
    chance, file = Random(0), pysubs2.SSAFile()
    for start in range(0, round(1000 * seconds), _CUE_MILLISECONDS):
        file.append(pysubs2.SSAEvent(start, start + _CUE_MILLISECONDS - 200, " ".join(chance.choices(_WORDS, k=8))))
    file.save(str(path))


def timed(session: Session, query: Query) -> tuple[float, float, int]:
    """Milliseconds by the clock and of CPU, and the shots found."""
    starts = perf_counter(), process_time()
    found = len(session.shots.find(query))
    return 1000 * (perf_counter() - starts[0]), 1000 * (process_time() - starts[1]), found


def measure(session: Session) -> dict[str, list[tuple[float, float, int]]]:
    times = {"the first, which reads the subtitles": [timed(session, Query())]}
    times |= {name: [timed(session, query) for _ in range(ROUNDS)] for name, query in QUERIES.items()}
    after_edits = times["one lead, just after an edit"] = []
    for track in session.cast.person(2).tracks[:ROUNDS]:
        session.edit.set_aside([track.id])
        session.cast  # noqa: B018 (the edit pays for the new cast)
        after_edits.append(timed(session, QUERIES["one lead"]))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=float, default=10.0)
    seconds = parser.parse_args().hours * 3600
    with TemporaryDirectory() as folder:
        project = make_project(Path(folder) / "Long.cast", tracks=2 * round(seconds / SHOT_SECONDS), people=PEOPLE)
        write_subtitles(project.with_suffix(".srt"), seconds)
        with Session(project) as session:
            print("| Search | Shots | Median ms | Median CPU ms |\n| --- | --- | --- | --- |")
            for name, rows in measure(session).items():
                clock, cpu, found = zip(*rows, strict=True)
                print(f"| {name} | {found[0]:,} | {median(clock):.0f} | {median(cpu):.0f} |")


if __name__ == "__main__":
    main()
