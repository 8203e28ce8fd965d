"""Small pictures with a few faces and much else in them, for the detector."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from castviewer.faces.built_in_detector import STRIDE, USUAL_HEIGHT
from training import camera
from training.chance import Chance
from training.figures import Figure

SIDE = 128
FIGURE_SIDE, FIGURE_MARGIN = 136, 2.9
_SMALLEST, _LARGEST = 14, 66  # pixels of a face's height
_CELLS = (np.indices((SIDE // STRIDE,) * 2, np.float32).T + 0.5) * STRIDE


class Props(NamedTuple):
    figures: Sequence[Figure]
    things: Sequence[np.ndarray]
    backdrops: Sequence[np.ndarray]


def scene(props: Props, now: Chance) -> tuple[np.ndarray, np.ndarray]:
    """The picture, and for each cell: 1 for a face, 0 for none or -1 for either, and then that face's shape.

    The shape is the way to its middle in cells, the logs of its width and height over the usual height, five landmarks
    from its middle in heights, and the cosine of its turn.
    """
    picture = camera.somewhere(props.backdrops, now, SIDE)
    if now.happens(0.3):  # ears, mouths and collars of faces that are too large for this scale
        _place(picture, now.pick(props.figures).pixels, now, now.between(130, 260), now.about(0, 20), spread=0.8)
    wanted = np.zeros((*_CELLS.shape[:2], 16), np.float32)
    for _ in range(int(now.between(1, 7))):
        _place(picture, now.pick(props.things), now, _height(now) * now.between(0.7, 1.5), now.about(0, 20))
    for height in sorted(_height(now) for _ in range(int(now.between(0.5, 5.5)))):
        pixels, points, yaw = now.pick(props.figures)
        placing, cover = _place(picture, pixels, now, height, now.about(0, 9) + now.sometimes(0.2, -45, 45))
        hidden = cv2.resize(cover, _CELLS.shape[:2], interpolation=cv2.INTER_AREA)
        wanted[(hidden > 100) & (wanted[..., 0] > 0), 0] = -1
        wanted[hidden > 250, 0] = 0
        _mark(wanted, points * FIGURE_SIDE @ placing[:, :2].T + placing[:, 2], placing, points, yaw)
    if now.happens(0.06):
        camera.behind_bars(picture, now)
    return camera.graded(picture, now, least_detail=0.5), wanted


def _height(now: Chance) -> float:
    return _SMALLEST * (_LARGEST / _SMALLEST) ** now.between(0, 1) ** 0.85


def _place(
    picture: np.ndarray, pixels: np.ndarray, now: Chance, height: float, degrees: float, spread: float = 0.5
) -> tuple[np.ndarray, np.ndarray]:
    """Pastes a figure anywhere. Gives the map from its pixels to the picture's, and what it covers."""
    scale = height * FIGURE_MARGIN / FIGURE_SIDE
    placing = cv2.getRotationMatrix2D((FIGURE_SIDE / 2,) * 2, degrees, scale)
    placing[0] *= now.about(1, 0.05)
    placing[:, 2] = SIDE * (0.5 + now.random.uniform(-spread, spread, 2)) - placing[:, :2] @ ((FIGURE_SIDE / 2,) * 2)
    return placing, camera.paste(picture, pixels, placing, now)


def _mark(wanted: np.ndarray, placed: np.ndarray, placing: np.ndarray, points: np.ndarray, yaw: float) -> None:
    middle = placed[:2].mean(axis=0) + 0.5
    size = (points[1] - points[0]) * FIGURE_SIDE * np.linalg.norm(placing[:, :2], axis=1)
    offsets = middle - _CELLS
    distance = np.hypot(offsets[..., 0], offsets[..., 1])
    wanted[(distance < max(0.4 * size[1], 10)) & (wanted[..., 0] == 0), 0] = -1
    near = distance < max(0.2 * size[1], 5.8)
    wanted[near, 0], wanted[near, 1:3], wanted[near, 3:5] = 1, offsets[near] / STRIDE, np.log(size / USUAL_HEIGHT)
    wanted[near, 5:15], wanted[near, 15] = ((placed[2:] + 0.5 - middle) / size[1]).ravel(), np.cos(yaw)
