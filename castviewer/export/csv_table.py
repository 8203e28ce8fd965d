"""Rows as a CSV file in which text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence

from castviewer.export.text import plain

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def table(header: Sequence[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8-sig") -> bytes:
    """Without the byte order mark, Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(text).writerow(header)
    writer.writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode(encoding)


def _as_text(cell: str) -> str:
    text = "\n".join(map(plain, cell.splitlines())).strip()
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
