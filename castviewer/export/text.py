"""Users' text made safe for other programs: in file names and CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

from pathvalidate import sanitize_filename

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_REORDERING = re.compile(r"[\u202a-\u202e\u2066-\u2069]")
_FILE_NAME_BYTES = 120
FORMULA_STARTS = tuple("=+-@＝＋－＠")


class Verbatim(str):
    """A cell that a program must read back exactly."""


def plain(text: str) -> str:
    """One line, with nothing that XML forbids or that would reverse the text beside it."""
    return _UNPRINTABLE.sub(" ", _REORDERING.sub("", text)).strip()


def distinct(names: Mapping[int, str]) -> dict[int, str]:
    """By id. A name that is taken, even in another case or Unicode form, gains the id."""
    taken: set[str] = set()
    result = {}
    for id, name in names.items():
        while (key := unicodedata.normalize("NFC", name).casefold()) in taken:
            name = f"{name} ({id})"
        taken.add(key)
        result[id] = name
    return result


def file_names(names: Mapping[int, str]) -> dict[int, str]:
    """By id, distinct names that are visible and allowed on Linux, macOS and Windows."""

    def safe(name: str) -> str:
        short = plain(name).encode()[:_FILE_NAME_BYTES].decode(errors="ignore")
        return sanitize_filename(short.replace("/", "_").replace("\\", "_").strip(". "), "_", "universal") or "_"

    return distinct({id: safe(name) for id, name in names.items()})


def table(header: Sequence[str], rows: Iterable[Sequence[object]], encoding: str = "utf-8-sig") -> bytes:
    """Without the byte order mark, Excel garbles accents."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    csv.writer(text).writerow(map(_as_text, header))
    writer.writerows([_as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode(encoding)


def _as_text(cell: str) -> str:
    if isinstance(cell, Verbatim):
        return cell
    text = "\n".join(map(plain, cell.splitlines())).strip()
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
