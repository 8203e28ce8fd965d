"""People's colours, in the window, in the report and on the cast sheet."""

from colorsys import hls_to_rgb

_NOBODY = "#9a9aa6"
_GOLDEN_ANGLE = 137.508


def colour(person: int) -> str:
    """By id, so that it outlasts edits; legible on white and on near black. Extras, with id 0, are grey."""
    if not person:
        return _NOBODY
    hue = (person * _GOLDEN_ANGLE + 255) % 360
    glare = 45 < hue < 195  # yellow to cyan look paler, and would fade on white
    parts = hls_to_rgb(hue / 360, (0.66, 0.6, 0.7)[person % 3] - 0.13 * glare, 0.72 - 0.2 * glare)
    return "#" + bytes(round(255 * part) for part in parts).hex()
