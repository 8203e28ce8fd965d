"""Following whatever is in a box from one picture to the next, by its look alone."""

import cv2

from castviewer.boxes import Box
from castviewer.faces.view import View

_PATCH = 24
_REACH = 14  # patch pixels to each side
_LEAST_MATCH = 0.6


def follow_look(before: View, box: Box, after: View) -> Box | None:
    """Where the box's content is in the next picture, if it can still be recognised."""
    patch = before.grey(box, _PATCH, _PATCH)
    reach = _REACH / _PATCH
    side = _PATCH + 2 * _REACH
    window = after.grey(box.part(Box(-reach, -reach, 1 + 2 * reach, 1 + 2 * reach)), side, side)
    _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(window, patch, cv2.TM_CCOEFF_NORMED))
    return box.part(Box((x - _REACH) / _PATCH, (y - _REACH) / _PATCH, 1, 1)) if match >= _LEAST_MATCH else None
