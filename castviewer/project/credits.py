"""A cast list as people paste it from a web page or save it from a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from castviewer.common.tables import DELIMITERS, Table, find_table, read_text, split_rows
from castviewer.errors import CastviewerError

MAX_CHARACTERS = 500_000
KEY = "cast list"  # under which a project remembers it
COLUMN_KINDS = ("name", "first name", "surname", "role", "field", "unused")

_PARTS = ("first name", "surname")
_LONGEST_LINE = 2000
_MOST_COLUMNS = 100
_TITLE_LINES = 2  # over a lone heading; further down, it heads only a part of the list
_DOTS = r"\s*(?:\.{3,}|(?:\. ){2,}\.|…+)\s*"
_WORDED = (_DOTS, r"\s+as\s+", r"\s+[-–—]\s+|—", r":\s+")  # between an actor and a role, surest first
_BULLET = re.compile(r"^(?:[-*•·–]\s+|•|(?:\d+[.)]|#\d+)\s+)")
_NOT_ROLE = re.compile(r"^as\s+|\s*\b\d+ episodes?\b.*$|\s*\((?:uncredited|voice|as [^)]*)\)")
_SUFFIX = re.compile(r", ?(?=(?:Jr|Sr)\b)")
_ACTOR = r"(?:voice )?(?:actors?|actress(?:es)?|performers?|players?|artiste?s?|talent|cast(?: members?)?)"
_HEADINGS = {
    "actor": rf"{_ACTOR}(?: (?:or |and )?{_ACTOR})?(?: names?)?|name of {_ACTOR}|(?:play|portray|voic)ed by|real name",
    "name": r"(?:full )?names?|person",
    "first name": rf"(?:{_ACTOR} )?(?:(?:first|given|middle|fore) ?names?|first)",
    "surname": rf"(?:{_ACTOR} )?(?:(?:last|family|sur) ?names?|last)",
    "role": r"(?:roles?|characters?|part)(?: (?:roles?|characters?))?(?: names?)?",
    "unused": r"|no|nr|num|number|id|cast (?:no|id|number)",
}
_SECTION = re.compile(r"(?:(?:main|full|guest|supporting|series) )?cast(?: list| \(.*)?:?|rest of cast.*|sep=.|```.*")
_COMMENT = re.compile(rf"#+(?: (?!\d)|[^\d{DELIMITERS}]*$)")
_TOTAL = re.compile(r"(?:grand )?totals?:?", re.IGNORECASE)


class Credit(NamedTuple):
    name: str
    role: str
    fields: tuple[tuple[str, str], ...] = ()  # each with its value

    @classmethod
    def stored(cls, name: str, role: str, fields: Iterable[Iterable[str]] = ()) -> "Credit":
        """From the lists that JSON gives back."""
        return cls(name, role, tuple((field, value) for field, value in fields))


class CastList:
    """One person a line: a name alone, "Name ... Role", "Name as Role", "Name - Role", or a table's row.

    headings  as written, or such as "Column 2"
    rows      a cell for each heading
    columns   what each is taken for, one of `COLUMN_KINDS`
    """

    def __init__(self, text: str) -> None:
        try:
            written, rows = _table(_lines(text))
            width = max(map(len, [written, *rows]))
            if width > _MOST_COLUMNS:
                raise CastviewerError(f"a list is limited to {_MOST_COLUMNS} columns")
        except CastviewerError as error:
            raise CastviewerError(f"That cast list cannot be used: {error}.") from error
        written, *rows = ([*cells, *[""] * (width - len(cells))] for cells in (written, *rows))
        kept = [at for at in range(width) if written[at] or any(row[at] for row in rows)]
        self.headings = [written[at] or f"Column {number}" for number, at in enumerate(kept, 1)]
        self.rows = [[row[at] for at in kept] for row in rows]
        if any(written):
            self.columns = _by_headings([written[at] for at in kept])
        else:
            self.columns = ["name", "role", *["unused"] * width][: len(kept)]

    def credits(self, columns: Sequence[str] | None = None) -> list[Credit]:
        """`columns` corrects what each is taken for. Somebody with a role and no name is called by the role."""
        if columns is None:
            columns = self.columns
            self._require_names()
        if len(columns) != len(self.headings) or not set(columns) <= set(COLUMN_KINDS):
            raise CastviewerError(f"Give each of the {len(self.headings)} columns one of: {', '.join(COLUMN_KINDS)}.")
        if self.rows and set(columns) <= {"field", "unused"}:
            raise CastviewerError("A cast list needs a column of names or of roles.")
        credits = (self._credit(row, columns) for row in self.rows)
        return list(dict.fromkeys(credit for credit in credits if _is_name(credit.name)))

    def _credit(self, row: list[str], columns: Sequence[str]) -> Credit:
        cells = [" ".join(cell.split()) for cell in row]

        def joined(*kinds: str) -> str:
            return " ".join(cell for kind in kinds for cell, its in zip(cells, columns, strict=True) if its == kind)

        role = _BULLET.sub("", _NOT_ROLE.sub("", joined("role"))).strip()
        name = _BULLET.sub("", joined("name")).strip()
        # A name of several words may hold its parts already.
        first, last = ("" if " " in name and joined(kind) in name else joined(kind) for kind in _PARTS)
        fields = ((field, cells[at]) for at, field in enumerate(self.headings) if columns[at] == "field" and cells[at])
        return Credit(" ".join(f"{first} {name} {last}".split()) or role, role, tuple(fields))

    def _require_names(self) -> None:
        """Roles may stand for names, but not beside a column that looks as if it holds them."""
        if not {"name", *_PARTS}.isdisjoint(self.columns):
            return
        for at, heading in enumerate(self.headings):
            full_names = {row[at] for row in self.rows if " " in row[at] and row[at].istitle()}
            if self.columns[at] != "role" and 2 * len(full_names) > len(self.rows):
                raise CastviewerError(
                    f"That cast list has a column of roles, but none headed Actor or Name: say what {heading} holds."
                )


def read_list(path: Path) -> str:
    """The text of a file, for `parse_credits`."""
    try:
        return read_text(path, 4 * MAX_CHARACTERS)
    except CastviewerError as error:
        raise CastviewerError(f"{path.name} cannot be read: {error}.") from error


def credits_text(credits: Sequence[Credit]) -> str:
    """As `parse_credits` reads it back."""
    headings = list(dict.fromkeys(field for credit in credits for field, _ in credit.fields))
    if not headings:
        return "".join(f"{name} ... {role}\n" if role else f"{name}\n" for name, role, _ in credits)
    rows = ([name, role, *map(dict(fields).get, headings)] for name, role, fields in credits)
    csv.writer(text := StringIO(), delimiter="\t", lineterminator="\n").writerows([["Actor", "Role", *headings], *rows])
    return text.getvalue()


def parse_credits(text: str, columns: Sequence[str] | None = None) -> list[Credit]:
    return CastList(text).credits(columns)


def _is_name(text: str) -> bool:
    return _has_words(text) and not (_TOTAL.fullmatch(text) or _is_heading(text))


def _kind(heading: str) -> str:
    """A key of `_HEADINGS`, or "field"."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"\((?:e?s|ess)\)|['’]s\b", "", heading.casefold())))
    return next((kind for kind, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), "field")


def _is_heading(text: str) -> bool:
    return _kind(text) not in ("field", "unused")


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
    kept = (line for line in lines if line.strip() and not _is_aside(line))
    return [f"{line}\n" for line in _rejoined(kept)]


def _is_aside(line: str) -> bool:
    """A section's title, or a comment. But "#" also heads a column of numbers."""
    if _COMMENT.match(line):
        return not any(map(_is_heading, re.split(f"[{DELIMITERS}]", line)[1:]))
    return bool(_SECTION.fullmatch(line.strip(",;\t").casefold()))


def _rejoined(lines: Iterable[str]) -> list[str]:
    """A copied web page may have the dots, or the role, on a line of their own."""
    whole: list[str] = []
    for line in lines:
        if whole and (re.match(rf"{_DOTS}|as\s", line) or whole[-1].rstrip().endswith(("...", "…"))):
            whole[-1] += f" {line}"
        else:
            whole.append(line)
    return whole


def _table(lines: list[str]) -> tuple[list[str], list[list[str]]]:
    """The headings as written, if there are any, and the rows."""
    table = find_table("".join(lines), lambda headings: any(map(_is_heading, headings)))
    if not (table and _is_headed(table, lines)):
        return [], _without_headings(lines)
    [header] = split_rows([lines[table.header.line - 1]], table.delimiter)
    return [" ".join(cell.strip("*:").split()) for cell in header.cells], [row.cells for row in table.rows]


def _is_headed(table: Table, lines: list[str]) -> bool:
    """Somebody may play "Actor", and a lone "Actors" may stand over a list of any shape."""
    line, cells = table.header
    if len(cells) == 1:
        has_roles = any(_worded(each)[1] for each in lines) or all(row[1] for row in _without_headings(lines[line:]))
        return line <= _TITLE_LINES + 1 and not has_roles
    is_under_entries = any(
        sum(map(_has_words, row.cells)) > 1 for row in split_rows(lines[: line - 1], table.delimiter)
    )
    return sum(map(_is_heading, cells)) > 1 or not (is_under_entries or _worded(lines[line - 1])[1])


def _by_headings(headings: list[str]) -> list[str]:
    kinds = [_kind(heading) for heading in headings]
    if "actor" in kinds:  # beside "Actor", a name is the character's
        kinds = [("unused" if "role" in kinds else "role") if kind == "name" else kind for kind in kinds]
    elif "first name" in kinds and "surname" not in kinds:
        kinds = ["surname" if kind == "name" else kind for kind in kinds]
    for kind in ("actor", "name", "role"):  # a second one, such as a voice actor, is a field
        for at in [at for at, heading in enumerate(headings) if kinds[at] == _kind(heading) == kind][1:]:
            kinds[at] = "field"
    return ["name" if kind == "actor" else kind for kind in kinds]


def _without_headings(lines: list[str]) -> list[list[str]]:
    """A list is a table if more of its lines have one delimiter than have any wording."""
    worded = sum(any(re.search(pattern, line) for pattern in _WORDED) for line in lines)
    counts = {each: sum(each in _SUFFIX.sub("", line).strip() for line in lines) for each in DELIMITERS}
    delimiter = max(counts, key=lambda each: counts[each])
    if counts[delimiter] > worded:
        return [_name_and_role(row.cells) for row in split_rows(lines, delimiter)]
    return [_worded(line) for line in lines]


def _worded(line: str) -> list[str]:
    line = _BULLET.sub("", line.strip())
    parts = next((parts for pattern in _WORDED if len(parts := re.split(pattern, line, maxsplit=1)) > 1), [line])
    return _name_and_role("\t".join(parts).split("\t"))


def _name_and_role(cells: list[str]) -> list[str]:
    """And any further cells. Row numbers and dots are passed over, and so is a name that a caption repeats."""
    words = [cell.strip() for cell in cells if _has_words(cell)]
    if len(words) > 1 and re.match(r"(?:Jr|Sr)\b\.?$", words[1]):
        words[:2] = [", ".join(words[:2])]
    words = words[1:] if len(words) > 2 and words[0] == words[1] else words
    return words + [""] * (2 - len(words))
