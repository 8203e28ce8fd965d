"""The cast as JSON. docs/exports.md describes the keys."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from castviewer.export.figures.tables import AUDIT_COLUMNS, Figures
from castviewer.export.provenance import provenance
from castviewer.export.selection import Selection, kind
from castviewer.export.timecode import Clock
from castviewer.project.fields import field_values
from castviewer.project.records import Film, Person, Span, Track
from castviewer.project.scenes import Scenes

_PART_IDS = 10**13  # above every track's id, and still exact in JavaScript


def render(selection: Selection) -> bytes:
    object_tracks = [track for thing in selection.objects for track in thing.tracks]
    figures = Figures(selection)
    document = {
        "castviewer": provenance(selection),
        "duration": round(selection.duration, 3),
        "extras_time": round(selection.extras_time, 3),
        "films": (_film(selection, film) for film in selection.films.values()),
        "people": (_member(selection, person) | _audit(figures, person) for person in selection.people),
        "tracks": _tracks(selection, selection.face_tracks),
        "objects": (_member(selection, thing) for thing in selection.objects),
        "object_tracks": _tracks(selection, object_tracks),
        "groups": {field: Figures(selection, field).groups.rows for field in field_values(selection.cast)},
    }
    entries = ", ".join(f'"{key}": {_dumps(value)}' for key, value in document.items())
    return f"{{{entries}}}\n".encode()


def _dumps(value: object) -> str:
    """A list goes item by item: one long `json.dumps` would hold the GIL, and with it the window."""
    return f"[{', '.join(map(json.dumps, value))}]" if isinstance(value, Iterator) else json.dumps(value)


def _film(selection: Selection, film: Film) -> dict[str, Any]:
    return {
        "id": film.id,
        "path": str(film.path),
        "width": film.width,
        "height": film.height,
        "duration": film.duration,
        "rate": str(film.clip.rate),
        "start_timecode": Clock.of(film.clip).timecode(0),
        "fingerprint": film.fingerprint,
        "detector": film.detector,
        "embedder": film.embedder,
        "complete": film.is_scanned and not film.unreadable,
        "scanned": film.scanned,
        "unreadable": film.unreadable,
        "left_out": selection.left_out(film.id),
        "cuts": [round(cut, 4) for cut in film.cuts],
        "scenes": [
            [round(time, 4) for time in span] for span in Scenes(selection.project).spans(film.id, selection.cast)
        ],
    }


def _member(selection: Selection, member: Person) -> dict[str, Any]:
    return {
        "id": member.id,
        "name": member.name,
        "is_named": member.is_named,
        "role": member.role,
        "notes": member.notes,
        "fields": member.fields,
        "screen_time": round(member.screen_time, 3),
        "shot_time": round(member.shot_time, 3),
        "confirmed_share": round(selection.confirmed_share([member]), 4),
        "appearances": [
            {"film": film, "start": round(start, 4), "end": round(end, 4)}
            for film, spans in selection.appearances[member.id].items()
            for start, end in spans
        ],
    }


def _audit(figures: Figures, person: Person) -> dict[str, Any]:
    return dict(zip(AUDIT_COLUMNS, figures.audited([person], person.screen_time), strict=True))


def _tracks(selection: Selection, tracks: Iterable[Track]) -> Iterator[dict[str, Any]]:
    """A range left out trims a track, or parts it."""
    cast = selection.cast
    for track in tracks:
        member = cast.person_of(track.id)
        for part, span in enumerate(selection.counted(track.film, (track.start, track.end))):
            yield {
                "id": track.id + part * _PART_IDS,
                "film": track.film,
                kind(member) if member else "person": member.id if member else None,
                "start": round(span[0], 4),
                "end": round(span[1], 4),
                "confidence": round(cast.confidence(track.id), 3),
                "confirmed": cast.is_confirmed(track.id),
                "boxes": _boxes(track, span).round(4).tolist(),
            }


def _boxes(track: Track, span: Span) -> np.ndarray:
    if span == (track.start, track.end):
        return track.boxes
    times = np.unique(np.clip(track.boxes[:, 0], *span))
    return np.array([(time, *track.box_at(time)) for time in times])
