"""The table that gives a researcher's images their true labels."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path, PureWindowsPath
from unicodedata import normalize

from castviewer.common.tables import read_records, read_text
from castviewer.errors import CastviewerError

MAX_BYTES = 10_000_000


def read_labels(path: Path, items: Collection[str]) -> dict[str, str]:
    """By item. A row names one with or without its folder and suffix; one with no label is not scored."""
    try:
        return _labels(read_text(path, MAX_BYTES), items)
    except CastviewerError as error:
        raise CastviewerError(f"The labels in {path.name} cannot be used: {error}.") from error


def _labels(text: str, items: Collection[str]) -> dict[str, str]:
    records = read_records(text, "item", ("item", "label"))
    if records is None:
        raise CastviewerError("it needs a header with the columns item and label")
    stems = Counter(Path(item).stem for item in items)
    known = {Path(item).stem: item for item in items if stems[Path(item).stem] == 1} | {item: item for item in items}
    labels: dict[str, str] = {}
    for record in records:
        name, label = normalize("NFC", record.text("item")), _label(record.text("label"))
        item = known.get(name) or known.get(PureWindowsPath(name).name)  # which knows both kinds of slash
        if item is None:
            raise record.fault("item", "an image or subfolder of the folder")
        if label and labels.setdefault(item, label) != label:
            raise CastviewerError(f"{record.place} gives {item} a second label")
    if not labels:
        raise CastviewerError("no row has a label")
    return labels


def _label(text: str) -> str:
    """A spreadsheet may write the label 1 as 1.0 in some rows."""
    return re.sub(r"^(\d+)[.,]0$", r"\1", " ".join(normalize("NFKC", text).split()))
