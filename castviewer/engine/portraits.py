"""A stored face, made fit to look at. Nothing is measured on these."""

import cv2
import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces import crops
from castviewer.project.project import Project

_BRIGHT = 200  # what the highlights are raised to, of 255
_MOST_GAIN = 3.5  # more shows only noise
_LEAST_SHARE = 0.3  # of the crop's side


def portrait(project: Project, face: int) -> np.ndarray | None:
    """As BGR, or None if a new scan has replaced it."""
    rows = project.database.rows(
        "SELECT jpeg, x, y, w, h, 1.0 * width / height FROM crops JOIN faces ON faces.id = face"
        " JOIN tracks ON tracks.id = track JOIN films ON films.id = film WHERE face = ?",
        [face],
    )
    for jpeg, *box, aspect in rows:
        return _brightened(_inside_picture(crops.decode(jpeg), crops.region(Box(*box), aspect)))
    return None


def _inside_picture(crop: np.ndarray, region: Box) -> np.ndarray:
    """Past the picture's edge a crop repeats that edge. This is the largest square without such streaks."""
    corner, size = np.array(region[:2]), np.array(region[2:])
    low, high = np.clip(-corner / size, 0, 1), np.clip((1 - corner) / size, 0, 1)
    side = max((high - low).min(), _LEAST_SHARE)
    start = np.clip(np.clip(0.5 - side / 2, low, high - side), 0, 1 - side)
    (left, top), (right, bottom) = np.ceil(start * len(crop)).astype(int), ((start + side) * len(crop)).astype(int)
    return cv2.resize(crop[top:bottom, left:right], crop.shape[:2], interpolation=cv2.INTER_CUBIC)


def _brightened(crop: np.ndarray) -> np.ndarray:
    """It goes by the highlights on the head, not by the skin, so a dark face in good light stays as it is."""
    margin = len(crop) // 5
    highlights = np.percentile(crop[margin:-margin, margin:-margin].max(axis=2), 98)
    gain = min(max(_BRIGHT / max(highlights, 1), 1), _MOST_GAIN)
    levels = np.linspace(0, 1, 256)
    return cv2.LUT(crop, np.rint(255 * gain * levels / (1 + (gain - 1) * levels)).astype(np.uint8))  # white stays white
