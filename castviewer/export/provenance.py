"""What an export says of itself: how its cast was made, and where that falls short."""

from importlib.metadata import version
from typing import Any

from castviewer.export.selection import Selection
from castviewer.export.text import plain
from castviewer.project.records import Film
from castviewer.project.spans import length


def shortcomings(film: Film) -> str:
    """Why the film's figures may be too low, or nothing."""
    causes = []
    if not film.is_scanned:
        causes.append(f"only {int(100 * film.scanned / film.duration)}% of it is scanned")
    if film.unreadable:
        causes.append(f"{length(film.unreadable):.1f} s of it could not be read")
    return f"{plain(film.name)} is incomplete: {' and '.join(causes)}." if causes else ""


def provenance(selection: Selection) -> dict[str, Any]:
    """How a cast was made, so that a reader can cite it or make it again. A model file's name ends in its SHA-256."""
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
