"""Tables to the terminal, plots to build/aidm/."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from matplotlib.figure import Figure
from rich import box, print
from rich.table import Table

from benchmarks.films import BUILD

PLOTS = BUILD / "aidm"


def table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    result = Table(*columns, title=title, box=box.MARKDOWN)
    for row in rows:
        result.add_row(*(f"{cell:.3g}" if isinstance(cell, float | np.floating) else str(cell) for cell in row))
    print(result)


@contextmanager
def panels(name: str, columns: int, rows: int = 1) -> Iterator[np.ndarray]:
    """The axes of a figure that is saved on leaving."""
    figure = Figure((3.4 * columns, 3.2 * rows), layout="constrained")
    yield figure.subplots(rows, columns)
    PLOTS.mkdir(parents=True, exist_ok=True)
    figure.savefig(PLOTS / f"{name}.png")
