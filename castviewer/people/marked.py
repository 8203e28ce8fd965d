"""The faces whose eyes and mouth the user has corrected. They are aligned by those points and embedded again."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from castviewer.faces import crops
from castviewer.faces.embedder import five_points
from castviewer.project.cast import Cast
from castviewer.project.records import Face, Track

_MIN_AREA = 1e-3  # of a crop, between eyes and mouth: points that span less lie in one line


class MarkedFace(NamedTuple):
    track: Track
    face: Face
    landmarks: np.ndarray  # (5, 2) in fractions of the crop, as a detector gives them


def marked_faces(cast: Cast) -> Iterator[MarkedFace]:
    """Those that the current scan has stored. Points that were all accepted unmoved are the detector's own."""
    for mark, placed in cast.verdicts.landmarks.items():
        track = cast.footage.find(mark) if len(placed.points) == 3 and any(placed.moved) else None
        face = track and next((face for face in track.faces if face.time == mark.time), None)
        if track and face:
            film = cast.films[track.film]
            region = crops.region(face.box, film.width / film.height)
            points = (np.array(placed.points) - region[:2]) / region[2:]
            area = np.linalg.det(points[1:] - points[0]) / 2  # negative if the eyes are swapped
            if abs(area) >= _MIN_AREA:
                yield MarkedFace(track, face, five_points(points if area > 0 else points[[1, 0, 2]]))
