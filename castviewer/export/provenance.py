"""How a cast was made, so that a reader can cite it or make it again."""

from importlib.metadata import version
from typing import Any

from castviewer.export.selection import Selection
from castviewer.people.methods import method_of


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
            "method": method_of(selection.project),
            "people": selection.project.setting("people"),
            "gap": selection.choices.gap,
        },
        "is_grouped": selection.cast.is_grouped,
        "is_everyone": not selection.choices.people,
        "confirmed_share": round(selection.confirmed_share(selection.people), 4),
    }
