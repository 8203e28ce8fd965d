"""Reading a table as people paste it, or save it from a spreadsheet.

An error here is a clause, for the caller to put after the name of what was read.
"""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from io import StringIO
from math import isfinite
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import charset_normalizer

from castviewer.errors import CastviewerError

DELIMITERS = "\t;|,"  # surest first

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # offered more, the library takes short French for Czech
_HEADER_LINES = 20  # a title may stand above the header
_RULE = re.compile(r"[\s:-]*|```.*")  # an empty row, or Markdown's line or fence
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_TRUTHS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class Record(NamedTuple):
    """A row of a table, or an object in a JSON list."""

    place: str  # such as "line 3"
    cells: Mapping[str, object]
    has_decimal_commas: bool = False

    def text(self, name: str) -> str:
        value = self.cells.get(name)
        return "" if value is None else str(value).strip()

    def number(self, name: str) -> float:
        text = normalize("NFKC", self.text(name)).replace("−", "-")
        if _MAYBE_THOUSANDS.fullmatch(text) and not self.has_decimal_commas:
            raise self.fault(name, "a number with a decimal point and no separator of thousands")
        try:
            number = float(text.replace(",", "."))
        except ValueError as error:
            raise self.fault(name, "a number") from error
        if not isfinite(number):
            raise self.fault(name, "a finite number")
        return number

    def truth(self, name: str) -> bool:
        text = re.sub(r"[.,]0+$", "", self.text(name).casefold())
        if text not in _TRUTHS:
            raise self.fault(name, "1 or 0")
        return _TRUTHS[text]

    def fault(self, name: str, wanted: str) -> CastviewerError:
        return CastviewerError(f"{self.place}: {name} must be {wanted}, not {self.text(name)[:40]!r}")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table(NamedTuple):
    header: Row  # in lower case, with "_" between words
    rows: list[Row]
    delimiter: str


def read_text(path: Path, max_bytes: int) -> str:
    try:
        if not path.is_file():
            raise CastviewerError("there is no such file")
        if path.stat().st_size > max_bytes:
            raise CastviewerError(f"it is larger than {max_bytes // 10**6} MB")
        text = charset_normalizer.from_path(path, cp_isolation=_ENCODINGS, threshold=1.0).best()
    except OSError as error:
        raise CastviewerError(error.strerror) from error
    if text is None:
        raise CastviewerError("it is not UTF-8, UTF-16 or Windows-1252 text, so save it again as UTF-8")
    return StringIO(str(text), newline=None).read()


def read_records(text: str, key: str, columns: Sequence[str]) -> list[Record] | None:
    """The rows under the header that has the column `key`; None if there is no such header."""
    table = find_table(text, lambda headings: key in headings)
    if table is None:
        return None
    line, headings = table.header
    for name in columns:
        if headings.count(name) != 1:
            raise CastviewerError(f"line {line} must name the column {name} once")
    records = []
    for line, cells in table.rows:
        if any(cells[len(headings) :]):
            raise CastviewerError(f"line {line} has more cells than the header")
        records.append(Record(f"line {line}", dict(zip(headings, cells, strict=False)), table.delimiter == ";"))
    return records


def find_table(text: str, is_header: Callable[[list[str]], bool]) -> Table | None:
    """From the first line whose headings pass. What is above is a title, and the header may come again below."""
    lines = StringIO(text, newline="").readlines()
    for start, line in enumerate(lines[:_HEADER_LINES]):
        delimiter = max(DELIMITERS, key=line.count)
        for _, cells in split_rows([line], delimiter):
            if is_header(headings := [re.sub(r"[\s-]+", "_", cell.casefold()) for cell in cells]):
                rows = [row for row in split_rows(lines[start + 1 :], delimiter, start + 2) if row.cells != cells]
                return Table(Row(start + 1, headings), rows, delimiter)
    return None


def split_rows(lines: Sequence[str], delimiter: str, first_line: int = 1) -> Iterator[Row]:
    """Those that hold something. The lines keep their ends, as a quoted cell may run over several."""
    reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), first_line
    try:
        for cells in reader:
            if not _RULE.fullmatch("".join(cells)):
                yield Row(line, [cell.replace("\ufeff", "").strip() for cell in cells])
            line = first_line + reader.line_num
    except csv.Error as error:
        raise CastviewerError(f"line {line} has a cell that does not end") from error
