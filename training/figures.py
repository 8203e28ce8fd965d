"""People and things in some pose and light, cut out from their backgrounds."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from training import raster
from training.chance import Chance
from training.face import FRONT
from training.lighting import lit
from training.person import Person
from training.surfaces import Sheet

FACE_HEIGHT = 17.3
FACE_MIDDLE = np.float32([0, -2.4, 6.5])


class Figure(NamedTuple):
    pixels: np.ndarray  # blue, green, red and opacity, as bytes
    points: np.ndarray  # (7, 2), in fractions of its side: two corners of the face's box, and five landmarks
    yaw: float


def figure(
    person: Person,
    now: Chance,
    yaw: float,
    side: int,
    margin: float,
    props: Sequence[Sheet] = (),
    hat: Chance | None = None,
) -> Figure:
    """The face is in the middle, and `side` pixels hold `margin` times its height."""
    pitch = now.about(0.03, 0.19) + now.sometimes(0.15, -0.35, 0.55)
    head = turn(yaw, pitch, now.about(0, 0.08))
    body = turn(yaw + now.about(-0.4 * np.sin(yaw), 0.3), 0.4 * pitch + now.about(0.08, 0.17), now.about(0, 0.13))
    sheets = [*(turned(each, head) for each in person.head(now, hat=hat)), turned(person.body(now), body)]
    pixels, placed = drawn([*(moved(each, -head @ FACE_MIDDLE) for each in sheets), *props], now, side, margin)
    front = placed[0][FRONT].reshape(-1, 2)
    return Figure(pixels, np.vstack([front.min(axis=0), front.max(axis=0), placed[0][person.landmarks]]) / side, yaw)


def drawn(sheets: list[Sheet], now: Chance, side: int, margin: float) -> tuple[np.ndarray, list[np.ndarray]]:
    """The pixels, and where in them each sheet's points are."""
    scale, distance = side / (margin * FACE_HEIGHT), now.between(70, 300)
    depth, painted = np.full((side, side), raster.FAR, np.float32), np.zeros((side, side, 4), np.float32)
    placed = []
    for points, paint in sheets:
        seen = points * np.float32([scale, -scale, scale])
        seen[..., :2] = seen[..., :2] / (1 - points[..., 2:] / distance) + side / 2
        raster.draw(seen, paint, depth, painted)
        placed.append(seen[..., :2])
    light = lit(depth, painted, now, scale)
    middle = slice(round(side / 2 - 4 * scale), round(side / 2 + 4 * scale))
    light *= now.between(0.6, 1.9) / (0.55 + 1.6 * light[middle, middle].mean())
    return np.dstack([shown(np.tanh(light)), np.uint8(255) * (depth > raster.FAR)]), placed


def shown(light: np.ndarray) -> np.ndarray:
    return (255 * np.clip(light, 0, 1) ** 0.4545).astype(np.uint8)


def turn(yaw: float, pitch: float, roll: float) -> np.ndarray:
    about_x, about_y, about_z = (cv2.Rodrigues(each)[0] for each in np.eye(3) * (pitch, yaw, roll))
    return (about_z @ about_y @ about_x).astype(np.float32)


def turned(sheet: Sheet, rotation: np.ndarray) -> Sheet:
    return Sheet((sheet.points.reshape(-1, 3) @ rotation.T).reshape(sheet.points.shape), sheet.paint)


def moved(sheet: Sheet, shift: ArrayLike) -> Sheet:
    return Sheet(sheet.points + np.float32(shift), sheet.paint)
