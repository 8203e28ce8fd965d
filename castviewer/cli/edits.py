"""The commands that correct a cast."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castviewer.cli.options import ProjectFile
from castviewer.cli.terminal import watched_job
from castviewer.errors import CastviewerError

if TYPE_CHECKING:
    from castviewer.api import Session

app = typer.Typer()


@contextmanager
def _editing(project: Path) -> Iterator[Session]:
    from castviewer.api import Session

    with Session(project) as session:
        yield session


@app.command()
def rename(project: ProjectFile, person: Annotated[int, typer.Argument(metavar="ID")], name: str) -> None:
    """Name a person. An empty name takes it off."""
    with _editing(project) as session:
        session.edit.rename(person, name)
        print(f"{person} is {session.cast.person(person).name}.")


@app.command()
def merge(
    project: ProjectFile,
    people: Annotated[list[int], typer.Argument(metavar="ID ID...")],
    force: Annotated[bool, typer.Option("--force", help="Also if they share a frame, as in a mirror.")] = False,
) -> None:
    """Make several people one. The first with a name keeps their id."""
    from castviewer.project.edit_checks import SharedFrameError

    with _editing(project) as session:
        try:
            kept = session.cast.person(session.edit.merge(people, force))
        except SharedFrameError as error:
            raise CastviewerError(f"{error} If they are one person even so, add --force.") from error
        print(f"Merged into {kept.name} (id {kept.id}).")


@app.command()
def regroup(project: ProjectFile) -> None:
    """Accept all that grouping would now do differently, as one edit. Your own decisions stay."""
    with _editing(project) as session, watched_job() as job:
        change = session.proposals.accept_all(job)
    print(change.summary)


@app.command()
def undo(project: ProjectFile) -> None:
    """Take back the last edit, wherever it was made."""
    with _editing(project) as session:
        title = session.edit.undo()
        if title is None:
            raise CastviewerError("There is nothing to undo.")
        print(f"Undone: {title}")


@app.command()
def redo(project: ProjectFile) -> None:
    """Make the last undone edit again."""
    with _editing(project) as session:
        title = session.edit.redo()
        if title is None:
            raise CastviewerError("There is nothing to redo.")
        print(f"Redone: {title}")
