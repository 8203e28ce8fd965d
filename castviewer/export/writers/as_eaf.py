"""An ELAN annotation file with a tier for each person."""

import mimetypes
from datetime import UTC, datetime

from pympi import Elan

from castviewer.export.selection import Selection, kind
from castviewer.export.text import plain
from castviewer.project.records import Film


def render(selection: Selection, film: Film) -> bytes:
    document = Elan.Eaf(author="castviewer")
    document.adocument["DATE"] = datetime.now(UTC).isoformat(timespec="seconds")  # pympi garbles half-hour zones
    document.header["TIME_UNITS"] = "milliseconds"
    document.remove_tier("default")
    document.remove_linguistic_type("default-lt")
    document.add_linked_file(film.path.absolute().as_uri(), mimetype=mimetypes.guess_type(film.path)[0] or "video/*")
    for member, spans in selection.lanes[film.id]:
        tier = selection.labels[member.id]
        document.add_linguistic_type(kind(member))
        document.add_tier(tier, kind(member), part=plain(member.name), ann="castviewer")
        for start, end in spans:
            first, last = round(start * 1000), round(end * 1000)
            if first < last:
                document.add_annotation(tier, first, last, plain(member.name))
    # ELAN numbers the annotations that its user adds on from this one.
    document.properties = [("lastUsedAnnotationId", document.maxaid)]
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + Elan.to_string(document).encode()
