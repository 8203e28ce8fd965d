"""Reading back a table that may have been through a spreadsheet."""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from io import StringIO
from math import isfinite
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from castviewer.errors import CastviewerError

_DELIMITERS = ",;\t"
_HEADER_LINES = 20  # a title may stand above the header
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


def read_text(path: Path, max_bytes: int) -> str:
    """As everywhere in this module, an error is a clause for the caller to put after the file's name."""
    try:
        if not path.is_file():
            raise CastviewerError("there is no such file")
        if path.stat().st_size > max_bytes:
            raise CastviewerError(f"it is larger than {max_bytes // 10**6} MB")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CastviewerError(error.strerror) from error
    except UnicodeDecodeError as error:
        raise CastviewerError("it is not UTF-8 text, so save it again as UTF-8") from error


def read_table(text: str, key: str, columns: Sequence[str]) -> list[Record] | None:
    """The rows under the header that has the column `key`; None if there is no such header."""
    lines = StringIO(text, newline="").readlines()
    for start, line in enumerate(lines[:_HEADER_LINES]):
        delimiter = max(_DELIMITERS, key=line.count)
        header = [re.sub(r"[\s-]+", "_", cell.strip().casefold()) for cell in next(_rows([line], delimiter))]
        if key not in header:
            continue
        for name in columns:
            if header.count(name) != 1:
                raise CastviewerError(f"line {start + 1} must name the column {name} once")
        records = []
        for number, cells in enumerate(_rows(lines[start + 1 :], delimiter), start + 2):
            if "".join(cells[len(header) :]).strip():
                raise CastviewerError(f"line {number} has more cells than the header")
            if "".join(cells).strip():
                records.append(Record(f"line {number}", dict(zip(header, cells, strict=False)), delimiter == ";"))
        return records
    return None


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[list[str]]:
    try:
        yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    except csv.Error as error:
        raise CastviewerError(f"it is not a table ({error})") from error
