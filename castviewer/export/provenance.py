"""How a cast was made, so that a reader can cite it or make it again."""

from importlib.metadata import version
from typing import Any

from castviewer.export.selection import Selection


def provenance(selection: Selection) -> dict[str, Any]:
    """A model file's name ends in its SHA-256."""
    scanned = [film for film in selection.films.values() if film.detector]
    return {
        "version": version("castviewer"),
        "models": {
            "detectors": sorted({film.detector for film in scanned}),
            "embedders": sorted({film.embedder for film in scanned}),
        },
        "settings": {
            "method": selection.project.options.method,
            "people": selection.project.options.people,
            "gap": selection.choices.gap,
        },
        "is_grouped": not selection.cast.is_provisional,
        "is_everyone": not selection.choices.people,
        "confirmed_share": round(selection.confirmed_share(selection.people), 4),
    }
