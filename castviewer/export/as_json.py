"""The whole cast as JSON. docs/formats.md describes it."""

import json

from castviewer.project.cast import Cast


def render(cast: Cast) -> bytes:
    document = {
        "films": [
            {
                "id": film.id,
                "path": str(film.path),
                "width": film.width,
                "height": film.height,
                "duration": film.duration,
            }
            for film in cast.films.values()
        ],
        "people": [{"id": p.id, "name": p.name, "screen_time": round(p.screen_time, 3)} for p in cast.people],
        "tracks": [
            {
                "id": track.id,
                "film": track.film,
                "person": person.id if (person := cast.person_of(track.id)) else None,
                "start": round(track.start, 4),
                "end": round(track.end, 4),
                "confidence": round(cast.confidence(track.id), 3),
                "boxes": track.boxes.round(4).tolist(),
            }
            for track in cast.tracks.values()
            if track.origin != "object"
        ],
    }
    return json.dumps(document).encode() + b"\n"
