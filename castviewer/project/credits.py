"""A cast list as people paste it from a web page or save it from a spreadsheet."""

import csv
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from castviewer.errors import CastviewerError

MAX_CHARACTERS = 500_000
KEY = "cast list"  # under which a project remembers it

_LONGEST_LINE = 2000
_DOTS = r"\s*(?:\.{3,}|(?:\. ){2,}\.|…+)\s*"
_WORDED = (_DOTS, r"\s+as\s+", r"\s+[-–—]\s+|—", r":\s+")  # between an actor and a role, surest first
_DELIMITERS = "\t;|,"
_BULLET = re.compile(r"^(?:[-*•·–]\s+|•|\d+[.)]\s+)")
_NOT_ROLE = re.compile(r"^as\s+|\s*\b\d+ episodes?\b.*$|\s*\((?:uncredited|voice|as [^)]*)\)")
_SUFFIX = re.compile(r", ?(?=(?:Jr|Sr)\b)")
_NAME_HEADING = re.compile(r"(?:(?:actor|cast|full)[ _])?(?:name|actors?|actress|performer|cast member)|played by")
_ROLE_HEADING = re.compile(r"(?:roles?|characters?|part)(?:[ _]name)?")
_SECTION = re.compile(
    r"(?:(?:main|full|guest|supporting|series) )?cast(?: list| \(.*)?:?|rest of cast.*|sep=.|(?:#|```).*"
)
_TOTAL = re.compile(r"(?:grand )?totals?:?", re.IGNORECASE)


class Credit(NamedTuple):
    name: str
    role: str


def read_list(path: Path) -> str:
    """The text of a file, for `parse_credits`."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError as error:
        raise CastviewerError(f"{path.name} is not UTF-8 text: save it as that, or paste the list.") from error
    except OSError as error:
        raise CastviewerError(f"{path.name} cannot be read: {error.strerror}.") from error


def credits_text(credits: Iterable[Credit]) -> str:
    """As `parse_credits` reads it back."""
    return "".join(f"{name} ... {role}\n" if role else f"{name}\n" for name, role in credits)


def parse_credits(text: str) -> list[Credit]:
    """One person a line: a name alone, "Name ... Role", "Name as Role", "Name - Role", or a table's row."""
    if len(text) > MAX_CHARACTERS:
        raise CastviewerError(f"A cast list is limited to {MAX_CHARACTERS:,} characters.")
    if "\0" in text:
        raise CastviewerError("That cast list is not UTF-8 text: save it as that, or paste the list.")
    if any(len(line) > _LONGEST_LINE for line in text.splitlines()):
        raise CastviewerError(f"That is not a cast list: it has a line of over {_LONGEST_LINE:,} characters.")
    lines = [re.sub(r"[^\S\t]+", " ", line).strip(" \ufeff") for line in text.splitlines()]
    lines = _rejoined(line for line in lines if line.strip() and not _SECTION.fullmatch(line.strip(",;\t").casefold()))
    try:
        rows = _headed_table(lines) or _rows(lines)
    except csv.Error as error:
        raise CastviewerError("That cast list has a quotation mark that is never closed.") from error
    credits = (
        Credit(" ".join(_BULLET.sub("", name.strip()).split()), " ".join(_NOT_ROLE.sub("", role.strip()).split()))
        for name, role in rows
    )
    return list(dict.fromkeys(credit for credit in credits if _is_name(credit.name)))


def _is_name(text: str) -> bool:
    return any(map(str.isalpha, text)) and not (_TOTAL.fullmatch(text) or _NAME_HEADING.fullmatch(text.casefold()))


def _rejoined(lines: Iterable[str]) -> list[str]:
    """A copied web page may have the dots, or the role, on a line of their own."""
    whole: list[str] = []
    for line in lines:
        if whole and (re.match(rf"{_DOTS}|as\s", line) or whole[-1].rstrip().endswith(("...", "…"))):
            whole[-1] += f" {line}"
        else:
            whole.append(line)
    return whole


def _cells(lines: list[str], delimiter: str) -> list[list[str]]:
    rows = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    return [[cell.strip() for cell in row] for row in rows]


def _headed_table(lines: list[str]) -> list[tuple[str, str]]:
    """The rows under headings such as Actor and Role, in any order. What is above them is a title."""
    for delimiter in _DELIMITERS:
        rows = _cells(lines, delimiter) if any(delimiter in line for line in lines) else []
        for place, headings in enumerate(rows):
            names, roles = (
                [column for column, heading in enumerate(headings) if pattern.fullmatch(heading.casefold())]
                for pattern in (_NAME_HEADING, _ROLE_HEADING)
            )
            if names and len(headings) > 1:
                body = [dict(enumerate(row)) for row in rows[place + 1 :] if row != headings]
                return [(row.get(names[0], ""), row.get(roles[0], "") if roles else "") for row in body]
            if roles and len(headings) > 1 and not place:
                raise CastviewerError("That table has a column of roles, but none headed Actor or Name.")
    return []


def _rows(lines: list[str]) -> list[tuple[str, str]]:
    """A list is a table if more of its lines have one delimiter than have any wording."""
    worded = sum(any(re.search(pattern, line) for pattern in _WORDED) for line in lines)
    counts = {each: sum(each in _SUFFIX.sub("", line).strip() for line in lines) for each in _DELIMITERS}
    delimiter = max(counts, key=lambda each: counts[each])
    if counts[delimiter] > worded:
        return [_name_and_role(row) for row in _cells(lines, delimiter)]
    return [_worded(line) for line in lines]


def _worded(line: str) -> tuple[str, str]:
    line = _BULLET.sub("", line.strip())
    parts = next((parts for pattern in _WORDED if len(parts := re.split(pattern, line, maxsplit=1)) > 1), [line])
    return _name_and_role("\t".join(parts).split("\t"))


def _name_and_role(cells: list[str]) -> tuple[str, str]:
    """Row numbers and dots are passed over, and so is a name that a photo's caption repeats."""
    words = [cell.strip() for cell in cells if any(map(str.isalpha, cell))]
    if len(words) > 1 and re.match(r"(?:Jr|Sr)\b\.?$", words[1]):
        words[:2] = [", ".join(words[:2])]
    name, role, *_ = *(words[1:] if len(words) > 2 and words[0] == words[1] else words), "", ""
    return name, role
