"""Each kind of thing that the user can decide, and its stored form."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from castviewer.project.records import Mark, Placement, Placements

Marks = tuple[Mark, ...]


@dataclass(frozen=True)
class Assign:
    """The user has looked at these faces: they are this person's, or with None are set aside."""

    marks: Marks
    person: int | None


@dataclass(frozen=True)
class Anchor:
    """The faces that stood for a person when the user decided something about them.

    It moves no track. Grouping keeps these faces together, and so knows who the decision is about.
    """

    marks: Marks
    person: int


@dataclass(frozen=True)
class Place:
    """Rows of track, person and confidence that an edit stored, such as an accepted proposal's.

    It is no evidence, and it ends with these tracks when a new scan replaces them.
    """

    rows: Sequence[tuple[int, int | None, float]]

    @classmethod
    def of(cls, placements: Placements) -> "Place":
        return cls([(track, *placement) for track, placement in placements.items()])

    @cached_property
    def placements(self) -> Placements:
        return {track: Placement(person, confidence) for track, person, confidence in self.rows}


@dataclass(frozen=True)
class Regroup:
    """From this edit on, the cast is by this method and number of people."""

    method: str
    people: int | None


@dataclass(frozen=True)
class Lock:
    """No grouping moves this film's faces, and no scan replaces them; or they are free again."""

    film: int
    locked: bool


@dataclass(frozen=True)
class Reject:
    """These faces are not this person's."""

    marks: Marks
    person: int


@dataclass(frozen=True)
class NotFace:
    marks: Marks


@dataclass(frozen=True)
class Merge:
    person: int
    into: int


@dataclass(frozen=True)
class Apart:
    """These are two people."""

    person: int
    other: int


@dataclass(frozen=True)
class Describe:
    person: int
    field: str  # name, role, notes, or one of the user's own
    text: str


@dataclass(frozen=True)
class Recognised:
    """The person's present name came from another project, by their face."""

    person: int


@dataclass(frozen=True)
class Portrait:
    marks: Marks
    person: int


@dataclass(frozen=True)
class Cut:
    """The track through this mark becomes two, the second starting at the mark."""

    marks: Marks


@dataclass(frozen=True)
class Adjust:
    """The track through this mark has this box at that moment."""

    marks: Marks
    box: tuple[float, float, float, float]


@dataclass(frozen=True)
class Draw:
    """A track that the user started. Scans never replace it, so its id is as lasting as a mark."""

    track: int


@dataclass(frozen=True)
class LeaveOut:
    """Leave this range out of every count, or count it again."""

    film: int
    start: float
    end: float
    left_out: bool


@dataclass(frozen=True)
class Landmarks:
    """Eye, eye and mouth of the face at this mark, in fractions of the picture, and which the user moved."""

    marks: Marks
    points: tuple[tuple[float, float], ...]
    moved: tuple[bool, ...]


@dataclass(frozen=True)
class Seen:
    """In the audit, the user saw these people's faces in this frame, and no other listed person's."""

    film: int
    time: float
    people: tuple[int, ...]


@dataclass(frozen=True)
class Bin:
    """A named list of stretches of film, in the user's order. None removes it."""

    name: str
    excerpts: Sequence[tuple[int, float, float]] | None  # film, start, end


@dataclass(frozen=True)
class Scenes:
    """When each of the film's scenes but the first starts, in place of those that were found."""

    film: int
    starts: Sequence[float]


@dataclass(frozen=True)
class Remember:
    """Any other undoable value that JSON can hold, such as a pasted cast list. None forgets it."""

    key: str
    value: Any


Decision = (
    Assign | Reject | NotFace | Merge | Apart | Describe | Portrait | Cut | Adjust | Draw | LeaveOut | Landmarks | Seen
) | (Anchor | Recognised | Place | Regroup | Lock | Bin | Scenes | Remember)

# These names are the file format.
_KINDS: dict[str, type[Decision]] = {
    "assign": Assign,
    "anchor": Anchor,
    "place": Place,
    "regroup": Regroup,
    "lock": Lock,
    "reject": Reject,
    "not_face": NotFace,
    "merge": Merge,
    "apart": Apart,
    "describe": Describe,
    "recognised": Recognised,
    "portrait": Portrait,
    "cut": Cut,
    "adjust": Adjust,
    "draw": Draw,
    "leave_out": LeaveOut,
    "landmarks": Landmarks,
    "seen": Seen,
    "bin": Bin,
    "scenes": Scenes,
    "remember": Remember,
}
_NAMES = {kind: name for name, kind in _KINDS.items()}


def to_json(decisions: Iterable[Decision]) -> str:
    rows = [
        {"kind": _NAMES[type(decision)], **{field.name: getattr(decision, field.name) for field in fields(decision)}}
        for decision in decisions
    ]
    return json.dumps(rows, separators=(",", ":"), allow_nan=False)


def from_json(text: str) -> tuple[Decision, ...]:
    rows = json.loads(text)
    for row in rows:
        if "marks" in row:
            row["marks"] = tuple(Mark(*mark) for mark in row["marks"])
    return tuple(_KINDS[row.pop("kind")](**row) for row in rows)
