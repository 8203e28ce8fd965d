"""The commands for a project of many films."""

from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Column, Table

from castviewer.api import Session, film_summaries
from castviewer.cli.terminal import ProjectFile, watched_job
from castviewer.common.wording import duration_text
from castviewer.errors import CastviewerError

Films = Annotated[list[int], typer.Argument(metavar="ID...", help="Films, as `castviewer films` numbers them.")]

app = typer.Typer()


@app.command()
def films(project: ProjectFile) -> None:
    """List a project's films, how far each has got, and who is in each for how long."""
    with Session(project) as session, watched_job() as job:
        session.films.notice_replaced(job)
        session.films.notice_new(job)
        missing = set(session.films.missing())
        summaries = film_summaries(session.cast, missing)
    columns = (Column("Id", justify="right"), Column("Film", overflow="fold"), Column("Length", justify="right"))
    table = Table(*columns, "State", "Faces visible", box=box.SIMPLE_HEAD, show_edge=False)
    for film, state, *_, people, _ in summaries:
        table.add_row(
            str(film.id),
            film.name,
            duration_text(film.duration),
            state,
            "\n".join(f"{duration_text(seconds):>7}  {person.name}" for person, seconds in people.items()),
        )
    Console(markup=False, highlight=False, emoji=False).print(table)


@app.command()
def lock(project: ProjectFile, films: Films) -> None:
    """Keep finished films out of every regrouping and new scan."""
    with Session(project) as session, watched_job() as job:
        session.films.lock(films, job)


@app.command()
def unlock(project: ProjectFile, films: Films) -> None:
    """Let films be regrouped and scanned again."""
    with Session(project) as session:
        session.films.unlock(films)


@app.command()
def relink(project: ProjectFile, folder: Annotated[Path, typer.Argument(help="Where the films are now.")]) -> None:
    """Find moved or renamed films under a folder, by their content. Nothing is scanned again."""
    with Session(project) as session, watched_job() as job:
        found, lost = session.films.relink(folder, job)
        stored = session.cast.films
    for film in found:
        print(f"Found {stored[film].path}")
    if lost:
        raise CastviewerError("\n".join(f"{stored[film].name} is not under {folder}." for film in lost))
    if not found:
        print("Every film is in its place.")
