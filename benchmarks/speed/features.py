"""Each feature through Python, the command line and the window, on a one-minute project and on larger ones.

python -m benchmarks.speed.features PROJECT...
"""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.editing import wait
from benchmarks.films import SHARED, scanned
from benchmarks.speed import inputs
from benchmarks.speed.timing import SETTINGS, command, seconds
from castviewer import api
from castviewer.gui.app import make_window
from castviewer.gui.page import WORKSPACES

_PHOTO = SHARED / "stills" / "lfw" / "s01" / "01.jpg"
_BOX = (0.1, 0.6, 0.15, 0.25)


class Feature(NamedTuple):
    call: Callable[[api.Session, Path], object]  # given a scratch folder
    arguments: Callable[[Path, Path], list[str | Path]] | None = None  # given the project, and the same


def _export(format: str, **choices: str) -> Feature:
    options = [word for name, value in choices.items() for word in (f"--{name}", value)]
    return Feature(
        lambda session, folder: session.export(format, folder / f"out.{format}", **choices),
        lambda project, folder: ["export", project, "--format", format, "--output", folder / f"out.{format}", *options],
    )


def _take_in(session: api.Session, folder: Path) -> None:
    with api.Session(folder / "other.cast", create=True) as other:
        other.films.add([session.path])


def _lead(session: api.Session) -> int:
    return session.cast.people[0].id


def _lead_in(project: Path) -> str:
    with api.Session(project) as session:
        return str(_lead(session))


FEATURES = {
    "rename": Feature(
        lambda session, _: session.edit.rename(_lead(session), "Lead"),
        lambda project, _: ["rename", project, _lead_in(project), "Lead"],
    ),
    "regroup": Feature(lambda session, _: session.regroup(), lambda project, _: ["regroup", project]),
    "find a person's shots": Feature(lambda session, _: session.shots.find(api.Query(people=(_lead(session),)))),
    "review queue": Feature(lambda session, _: session.review.queue()),
    "propose a split": Feature(lambda session, _: session.inspect.propose_split(_lead(session))),
    "find a person": Feature(
        lambda session, _: session.find.person([_PHOTO]), lambda project, _: ["find", project, _PHOTO]
    ),
    "follow an object": Feature(
        lambda session, _: session.draw.object(1, 10.0, _BOX),
        lambda project, _: ["draw", project, "--time", "10", "--box", *map(str, _BOX), "--object"],
    ),
    **{f"export {format}": _export(format) for format in ("json", "csv", "xml", "fcpxml", "shots", "html")},
    **{f"chart {chart}": _export("svg", chart=chart) for chart in ("presence", "network")},
    "take into another project": Feature(
        _take_in, lambda project, folder: ["analyze", project, "--project", folder / "other.cast"]
    ),
}


@contextmanager
def _copy_of(project: Path) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        yield Path(shutil.copy(project, folder))


def _in_window(start: Callable[[Callable[[object], None]], object]) -> str:
    """How long until `start` calls back, and the longest that the event loop was held meanwhile."""
    ticks, ended = [perf_counter()], []
    timer = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(perf_counter()))
    timer.start()
    start(lambda _: ended.append(perf_counter()))
    wait(lambda: ended)
    timer.stop()
    return f"{ended[0] - ticks[0]:.2f} ({max(b - a for a, b in pairwise([*ticks, perf_counter()])):.2f})"


def _outside_window(project: Path) -> Iterator[tuple[str, str]]:
    """Through Python and the command line."""
    with _copy_of(project) as for_python, _copy_of(project) as for_command, api.Session(for_python) as session:
        for call, arguments in FEATURES.values():
            python = seconds(partial(call, session, for_python.parent))
            line = f"{command(*arguments(for_command, for_command.parent)).seconds:.2f}" if arguments else ""
            yield f"{python:.2f}", line


def _measure(project: Path) -> Iterator[tuple[str, ...]]:
    outside = list(_outside_window(project))  # first, as a window takes over collecting garbage
    with _copy_of(project) as for_window:
        window = make_window(SETTINGS["sface"])
        window.show()
        window.open(for_window)
        wait(lambda: window.page and window.page.workspace("Cast").player.playback.frame)
        document = window.page.document
        for (title, (call, _)), cells in zip(FEATURES.items(), outside, strict=True):
            wait(lambda: not document.jobs.running)
            job = lambda _, call=call: call(document.session, for_window.parent)  # noqa: E731
            yield title, *cells, _in_window(partial(document.jobs.start, "", job))
        for workspace in list(WORKSPACES)[1:]:

            def visit(done: Callable[[object], None], title: str = workspace) -> None:
                window.page.show_workspace(title)
                wait(lambda: not document.jobs.running)
                document.sync(lambda: done(None))

            yield f"show {workspace}", "", "", _in_window(visit)
        window.close()
        window.wait_until_closed(60)


def measure(projects: Sequence[Path] = (inputs.LONG_PROJECT,)) -> None:
    application = QApplication([])
    print("| seconds | Python | command line | window (event loop held) |")
    with scanned("sitcom-b", "sface") as short:
        for title, project in (("one minute", short.path), *((each.stem, each) for each in projects if each.exists())):
            for feature, *cells in _measure(project):
                print(f"| {feature}, {title} | {' | '.join(cells)} |", flush=True)
    application.quit()


if __name__ == "__main__":
    measure([Path(argument) for argument in sys.argv[1:]])
