"""What the commands share: the project argument, progress, and the table of a cast."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich import box, progress
from rich.console import Console
from rich.table import Column, Table

from castviewer.api import Cast, Job, Progress
from castviewer.common.wording import duration_text

ProjectFile = Annotated[Path, typer.Argument(metavar="PROJECT", help="A project file.")]


@contextmanager
def watched_job() -> Iterator[Job]:
    """A job whose progress and notices go to standard error."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = ("{task.description}", progress.BarColumn(), progress.TaskProgressColumn(), "{task.fields[left]}")
    with progress.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Opening", total=1, left="")

        def show(now: Progress) -> None:
            left = "" if now.seconds_left is None else f"{duration_text(now.seconds_left)} left"
            bar.update(task, description=now.stage, completed=now.share, left=left)

        yield Job(show, console.print)


def print_cast(cast: Cast) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not cast.people:
        console.print("No faces clear enough to list were found." if cast.extras else "No faces were found.")
        return
    figures = (Column(title, justify="right") for title in ("Face visible", "Share", "In shot", "Tracks"))
    table = Table(Column("Id", justify="right"), "Name", *figures, box=box.SIMPLE_HEAD, show_edge=False)
    for person in cast.people:
        table.add_row(
            str(person.id),
            person.name,
            duration_text(person.screen_time),
            f"{person.screen_time / cast.duration:.1%}",
            duration_text(person.shot_time),
            str(len(person.tracks)),
        )
    console.print(table)
    console.print(f"\nLength {duration_text(cast.duration)}; faces set aside {duration_text(cast.extras_time)}.")
