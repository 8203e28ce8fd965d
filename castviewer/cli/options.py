"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ProjectFile = Annotated[Path, typer.Argument(metavar="PROJECT", help="A project file.")]
Models = Annotated[
    str | None,
    typer.Option(
        metavar="DIR|none|default",
        help="A folder of face models, 'none' for the built-in ones, or 'default' to download them once.",
    ),
]
