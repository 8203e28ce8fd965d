"""The command that erases for good."""

import sys
from typing import Annotated

import typer

from castviewer.api import Session
from castviewer.cli.terminal import ProjectFile
from castviewer.errors import CastviewerError

app = typer.Typer()


@app.command()
def erase(
    project: ProjectFile,
    person: Annotated[int | None, typer.Option(metavar="ID", help="The person or object to erase.")] = None,
    film: Annotated[int | None, typer.Option(metavar="ID", help="The film to erase. Its file is not touched.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a person or a film from a project, with crops, descriptors, caches and history. There is no undo."""
    if (person is None) == (film is None):
        raise CastviewerError("Give either --person or --film.")
    with Session(project) as session:
        if person is not None:
            _confirm(name := session.cast.person(person).name, yes)
            session.erase.person(person)
        elif film is not None:
            _confirm(name := session.cast.film(film).path.name, yes)
            session.erase.film(film)
    print(f"Erased {name}.")


def _confirm(name: str, yes: bool) -> None:
    if not yes and not sys.stdin.isatty():
        raise CastviewerError(f"Erasing {name} cannot be undone: add --yes to go ahead.")
    if not yes:
        typer.confirm(f"Erase {name} from the project? This cannot be undone.", abort=True)
