"""The stored picture of a face: a square around its box, unaligned, with a margin."""

import cv2
import numpy as np

from castviewer.common.boxes import WHOLE, Box
from castviewer.faces.view import Still, View

SIDE = 144
MARGIN = 1.7  # the crop's side over the box's longer side
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 82, cv2.IMWRITE_JPEG_OPTIMIZE, 1]


def region(box: Box, aspect: float) -> Box:
    """Where in the picture the crop of this box lies."""
    return box.square(aspect, MARGIN)


def cut(view: View, box: Box) -> np.ndarray:
    return view.colour(region(box, view.aspect), SIDE, SIDE)


def encode(crop: np.ndarray) -> bytes:
    return cv2.imencode(".jpg", crop, _JPEG)[1].tobytes()


def decode(jpeg: bytes | None) -> np.ndarray:
    """The crop as BGR; black if it is gone or unreadable."""
    crop = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) if jpeg else None
    return np.zeros((SIDE, SIDE, 3), np.uint8) if crop is None else crop


def centre(margin: float = 1.0) -> Box:
    """The middle of a crop, `margin` times the box's longer side, in fractions of the crop."""
    return WHOLE.square(1.0, margin / MARGIN)


def grey(crop: np.ndarray, side: int, margin: float = 1.0) -> np.ndarray:
    """The middle of a crop as a (side, side) grey image."""
    return Still(crop).grey(centre(margin), side, side)
