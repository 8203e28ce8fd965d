"""An ELAN annotation file with a tier for each person."""

import os
from datetime import UTC, datetime
from pathlib import Path, PurePath

from pympi import Elan

from castviewer.export.media import Media
from castviewer.export.selection import Selection, kind
from castviewer.export.text import plain

# The types that ELAN knows by name. The computer's own table may call a .ts file a translation.
_TYPES = {".mp4": "video/mp4", ".mov": "video/quicktime", ".mpg": "video/mpeg", ".mpeg": "video/mpeg"}


def render(selection: Selection, film: Media) -> bytes:
    document = Elan.Eaf(author="castviewer")
    document.adocument["DATE"] = datetime.now(UTC).isoformat(timespec="seconds")  # pympi garbles half-hour zones
    document.header["TIME_UNITS"] = "milliseconds"
    document.remove_tier("default")
    document.remove_linguistic_type("default-lt")
    path = film.path.absolute()
    relative = _relative_url(path, selection.folder or path.parent)
    document.add_linked_file(media_url(path), relative, _TYPES.get(path.suffix.lower(), "video/*"))
    delay = selection.layout(film).delay
    for member, spans in selection.lanes_in(film):
        tier = selection.labels[member.id]
        document.add_linguistic_type(kind(member))
        document.add_tier(tier, kind(member), part=plain(member.name), ann="castviewer")
        for span in spans:
            first, last = (round((time + delay) * 1000) for time in span)
            if first < last:
                document.add_annotation(tier, first, last, plain(member.name))
    # ELAN numbers the annotations that its user adds on from this one.
    document.properties = [("lastUsedAnnotationId", document.maxaid)]
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + Elan.to_string(document).encode()


def media_url(path: PurePath) -> str:
    """ELAN takes what follows "file:" for a path, and decodes nothing. Two slashes lead to a Windows share."""
    text = plain(path.as_posix())
    return f"file:{text}" if text.startswith("//") else f"file:///{text.lstrip('/')}"


def _relative_url(path: Path, folder: Path) -> str | None:
    """By which ELAN finds the film once both have moved."""
    try:
        relative = plain(Path(os.path.relpath(path, folder)).as_posix())
    except ValueError:  # on another Windows drive
        return None
    return relative if relative.startswith("../") else f"./{relative}"
