"""Stored faces made fit to look at, and the one that shows a person best. Nothing is measured on these."""

from heapq import nlargest

import cv2
import numpy as np

from castviewer.common.boxes import Box
from castviewer.faces import crops
from castviewer.project.project import Project
from castviewer.project.records import Face, Person, Track
from castviewer.project.tracks import read_crop, read_descriptions

_BRIGHT = 200  # what the highlights are raised to, of 255
_MOST_GAIN = 3.5  # more shows only noise
_LEAST_SHARE = 0.3  # of the crop's side
_TRACKS_TRIED = 24
_CLOSE = 0.3  # of the picture's height; smaller faces are softer, once a film is compressed
_NOSE_DROP = 0.55  # where a level head has the tip of its nose, from the eyes (0) to the mouth (1)


def portrait(project: Project, person: Person) -> np.ndarray | None:
    """The face that the user chose, or else a clear one that is well lit and faces the camera."""
    if person.has_chosen_portrait:
        return face_picture(project, person.portrait.id)
    cast = project.cast

    def clearness(track: Track, face: Face) -> float:
        sureness = 0.05 + cast.confidence(track.id) ** 2  # a fine picture of somebody else is the worst
        return face.quality * sureness * min(face.box.h / _CLOSE, 1) ** 0.5

    tracks = nlargest(_TRACKS_TRIED, person.tracks, key=lambda track: clearness(track, track.best_face))
    each = _TRACKS_TRIED // len(tracks)
    tried = {
        face: clearness(track, face) for track in tracks for face in nlargest(each, track.faces, lambda f: f.quality)
    }
    landmarks = read_descriptions(project.database, "landmarks", (face.id for face in tried))

    def merit(face: Face) -> float:
        lighting = _lighting(crops.decode(read_crop(project.database, face.id)))
        return tried[face] * lighting * (_frontal(landmarks[face.id]) if face.id in landmarks else 0.5)

    return face_picture(project, max(tried, key=merit).id)


def face_picture(project: Project, face: int) -> np.ndarray | None:
    """As BGR, or None if a new scan has replaced it."""
    rows = project.database.rows(
        "SELECT jpeg, x, y, w, h, 1.0 * width / height FROM crops JOIN faces ON faces.id = face"
        " JOIN tracks ON tracks.id = track JOIN films ON films.id = film WHERE face = ?",
        [face],
    )
    for jpeg, *box, aspect in rows:
        return _brightened(_inside_picture(crops.decode(jpeg), crops.region(Box(*box), aspect)))
    return None


def _lighting(crop: np.ndarray) -> float:
    """More for a bright face with neither side in shadow. Skin tone scales all of a person's faces alike."""
    grey = crops.grey(crop, 16, margin=0.6)
    darker, lighter = sorted((grey[:, :8].mean(), grey[:, 8:].mean()))
    burnt_out = (grey > 245).mean()
    return float((darker**2 / max(lighter, 1)) ** 0.5 * (1 - burnt_out))


def _frontal(landmarks: np.ndarray) -> float:
    """1 if the head is upright and its nose lies where it does from straight ahead, and less as it turns."""
    left, right, nose, *corners = landmarks.reshape(5, 2) @ (1, 1j)
    eyes, mouth = (left + right) / 2, sum(corners) / 2
    if eyes == mouth:
        return 0.0
    offset = abs((nose - eyes) / (mouth - eyes) - _NOSE_DROP)
    return float(np.exp(-((offset / 0.35) ** 2) - (np.angle(right - left) / 0.6) ** 2))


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
