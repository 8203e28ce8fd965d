"""Following whatever is in a box from one picture to the next, by its look alone."""

import cv2

from castviewer.boxes import Box
from castviewer.faces.view import View

_PATCH = 24
_REACH = 14  # patch pixels to each side
_LEAST_MATCH = 0.6
_STEADY_IOU = 0.45
_GLANCE = 16
_STEADY_RESEMBLANCE, _LEAPING_RESEMBLANCE = 0.25, 0.7


def follow_look(before: View, box: Box, after: View) -> Box | None:
    """Where the box's content is in the next picture, if it can still be recognised."""
    patch = before.grey(box, _PATCH, _PATCH)
    reach = _REACH / _PATCH
    side = _PATCH + 2 * _REACH
    window = after.grey(box.part(Box(-reach, -reach, 1 + 2 * reach, 1 + 2 * reach)), side, side)
    _, match, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(window, patch, cv2.TM_CCOEFF_NORMED))
    return box.part(Box((x - _REACH) / _PATCH, (y - _REACH) / _PATCH, 1, 1)) if match >= _LEAST_MATCH else None


def goes_on(before: View, box: Box, after: View, new_box: Box) -> bool:
    """Whether the second box surely holds the face of the first. In a whip pan, another may take its place."""
    overlap = box.iou(new_box)
    if overlap >= _STEADY_IOU:
        return True
    one, other = before.colour(box, _GLANCE, _GLANCE), after.colour(new_box, _GLANCE, _GLANCE)
    needed = _LEAPING_RESEMBLANCE + (_STEADY_RESEMBLANCE - _LEAPING_RESEMBLANCE) * overlap / _STEADY_IOU
    return bool(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0] >= needed)
