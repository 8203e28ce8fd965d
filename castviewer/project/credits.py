"""A cast list as people paste it from a web page or save it from a spreadsheet."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from castviewer.common.tables import DELIMITERS, Table, find_table, read_text, split_rows
from castviewer.errors import CastviewerError

MAX_CHARACTERS = 500_000
KEY = "cast list"  # under which a project remembers it

_LONGEST_LINE = 2000
_TITLE_LINES = 2  # over a lone heading; further down, it heads only a part of the list
_DOTS = r"\s*(?:\.{3,}|(?:\. ){2,}\.|…+)\s*"
_WORDED = (_DOTS, r"\s+as\s+", r"\s+[-–—]\s+|—", r":\s+")  # between an actor and a role, surest first
_BULLET = re.compile(r"^(?:[-*•·–]\s+|•|\d+[.)]\s+)")
_NOT_ROLE = re.compile(r"^as\s+|\s*\b\d+ episodes?\b.*$|\s*\((?:uncredited|voice|as [^)]*)\)")
_SUFFIX = re.compile(r", ?(?=(?:Jr|Sr)\b)")
_NAME_HEADING = re.compile(r"(?:(?:actor|cast|full)_)?(?:names?|actors?|actress|performers?)|cast_member|played_by")
_ROLE_HEADING = re.compile(r"(?:roles?|characters?|part)(?:_names?)?")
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
        return read_text(path, 4 * MAX_CHARACTERS)
    except CastviewerError as error:
        raise CastviewerError(f"{path.name} cannot be read: {error}.") from error


def credits_text(credits: Iterable[Credit]) -> str:
    """As `parse_credits` reads it back."""
    return "".join(f"{name} ... {role}\n" if role else f"{name}\n" for name, role in credits)


def parse_credits(text: str) -> list[Credit]:
    """One person a line: a name alone, "Name ... Role", "Name as Role", "Name - Role", or a table's row."""
    try:
        rows = _rows(_lines(text))
    except CastviewerError as error:
        raise CastviewerError(f"That cast list cannot be used: {error}.") from error
    credits = (
        Credit(" ".join(_BULLET.sub("", name.strip()).split()), " ".join(_NOT_ROLE.sub("", role.strip()).split()))
        for name, role in rows
    )
    return list(dict.fromkeys(credit for credit in credits if _is_name(credit.name)))


def _is_name(text: str) -> bool:
    return _has_words(text) and not (_TOTAL.fullmatch(text) or _is_heading(text.casefold().replace(" ", "_")))


def _is_heading(text: str) -> bool:
    return bool(_NAME_HEADING.fullmatch(text) or _ROLE_HEADING.fullmatch(text))


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _lines(text: str) -> list[str]:
    if len(text) > MAX_CHARACTERS:
        raise CastviewerError(f"a list is limited to {MAX_CHARACTERS:,} characters")
    if "\0" in text:
        raise CastviewerError("it is not UTF-8 text, so save it again as UTF-8")
    if any(len(line) > _LONGEST_LINE for line in text.splitlines()):
        raise CastviewerError(f"it has a line of over {_LONGEST_LINE:,} characters")
    lines = [re.sub(r"[^\S\t]+", " ", line).strip(" \ufeff") for line in normalize("NFC", text).splitlines()]
    kept = (line for line in lines if line.strip() and not _SECTION.fullmatch(line.strip(",;\t").casefold()))
    return [f"{line}\n" for line in _rejoined(kept)]


def _rejoined(lines: Iterable[str]) -> list[str]:
    """A copied web page may have the dots, or the role, on a line of their own."""
    whole: list[str] = []
    for line in lines:
        if whole and (re.match(rf"{_DOTS}|as\s", line) or whole[-1].rstrip().endswith(("...", "…"))):
            whole[-1] += f" {line}"
        else:
            whole.append(line)
    return whole


def _rows(lines: list[str]) -> list[tuple[str, str]]:
    table = find_table("".join(lines), lambda headings: any(map(_is_heading, headings)))
    return _by_headings(table) if table and _is_headed(table, lines) else _without_headings(lines)


def _is_headed(table: Table, lines: list[str]) -> bool:
    """Somebody may play "Actor", and a lone "Actors" may stand over a list of any shape."""
    line, cells = table.header
    if len(cells) == 1:
        has_roles = any(_worded(each)[1] for each in lines) or all(role for _, role in _without_headings(lines[line:]))
        return line <= _TITLE_LINES + 1 and not has_roles
    is_under_entries = any(
        sum(map(_has_words, row.cells)) > 1 for row in split_rows(lines[: line - 1], table.delimiter)
    )
    return sum(map(_is_heading, cells)) > 1 or not (is_under_entries or _worded(lines[line - 1])[1])


def _by_headings(table: Table) -> list[tuple[str, str]]:
    """Somebody with a role and no name is called by the role."""
    name, role = (
        next((column for column, heading in enumerate(table.header.cells) if kind.fullmatch(heading)), -1)
        for kind in (_NAME_HEADING, _ROLE_HEADING)
    )
    rows = [dict(enumerate(row.cells)) for row in table.rows]
    if name < 0 and any(_has_words(cell) for row in rows for column, cell in row.items() if column != role):
        raise CastviewerError("it has a column of roles, but none headed Actor or Name")
    roles = [_BULLET.sub("", _NOT_ROLE.sub("", row.get(role, ""))) for row in rows]
    return [(row.get(name) or played, played) for row, played in zip(rows, roles, strict=True)]


def _without_headings(lines: list[str]) -> list[tuple[str, str]]:
    """A list is a table if more of its lines have one delimiter than have any wording."""
    worded = sum(any(re.search(pattern, line) for pattern in _WORDED) for line in lines)
    counts = {each: sum(each in _SUFFIX.sub("", line).strip() for line in lines) for each in DELIMITERS}
    delimiter = max(counts, key=lambda each: counts[each])
    if counts[delimiter] > worded:
        return [_name_and_role(row.cells) for row in split_rows(lines, delimiter)]
    return [_worded(line) for line in lines]


def _worded(line: str) -> tuple[str, str]:
    line = _BULLET.sub("", line.strip())
    parts = next((parts for pattern in _WORDED if len(parts := re.split(pattern, line, maxsplit=1)) > 1), [line])
    return _name_and_role("\t".join(parts).split("\t"))


def _name_and_role(cells: list[str]) -> tuple[str, str]:
    """Row numbers and dots are passed over, and so is a name that a photo's caption repeats."""
    words = [cell.strip() for cell in cells if _has_words(cell)]
    if len(words) > 1 and re.match(r"(?:Jr|Sr)\b\.?$", words[1]):
        words[:2] = [", ".join(words[:2])]
    name, role, *_ = *(words[1:] if len(words) > 2 and words[0] == words[1] else words), "", ""
    return name, role
