"""What is not a face, but may hide one or be taken for one."""

from string import ascii_letters, digits

import cv2
import numpy as np
from numpy.typing import ArrayLike

from training.chance import Chance
from training.figures import moved, turn, turned
from training.surfaces import Sheet, grid, mix, sheet, step

_ALONG, _AROUND = grid(np.linspace(-1, 1, 12), np.linspace(-np.pi, np.pi, 10))


def hand(skin: np.ndarray, now: Chance, place: tuple[float, float, float] = (0, 0, 0)) -> list[Sheet]:
    sleeve = now.colour() if now.happens(0.6) else skin
    parts = [_limb(skin, (0, -9, 0), 10, 4.2, 0, 0, 0.4), _limb(sleeve, (0, -33, 0), 26, 3.5, 0, 0)]
    curl, spread = now.between(0, 1.2), now.between(0, 0.2)
    for finger in (-1.5, -0.5, 0.5, 1.5):
        start = np.float32([2 * finger, -0.5, 0])
        for joint in (1, 2):
            bend = joint * now.about(curl, 0.2)
            parts.append(_limb(skin, start, 5, 1, bend, -spread * finger))
            start = start + turn(0, bend, -spread * finger) @ np.float32([0, 4.2, 0])
    parts.append(_limb(skin, (3, -6, 0), 8, 1.2, curl / 2, -now.between(0.3, 1)))
    rotation = turn(now.between(-np.pi, np.pi), now.about(0, 0.4), now.about(0, 0.7))
    return [moved(turned(part, rotation), place) for part in parts]


def ornament(skin: np.ndarray, now: Chance) -> list[Sheet]:
    """A lumpy, patterned thing that may be as symmetrical as a face: a vase, a lamp or a heap of cloth."""
    along, around = grid(np.linspace(-1, 1, 60), np.linspace(-np.pi, np.pi, 80))
    shape, mirrored = (60, 80), now.happens(0.5)

    def noise() -> np.ndarray:
        return now.noise(shape, int(now.between(2, 22)), int(now.between(2, 36)), mirrored)

    radius = now.between(5, 15) * (1.001 - along**2) ** now.between(0.05, 0.6) * np.exp(0.25 * now.noise(shape, 5, 1))
    radius += now.between(0, 0.8) * noise()
    colour = (skin if now.happens(0.3) else now.colour()) * np.exp(0.15 * noise())[..., None]
    for _ in range(int(now.between(0, 4))):
        mix(colour, now.colour(), step(noise() - now.between(0.3, 1.5), now.between(0.05, 0.6)))
    y = now.between(7, 22) * along
    thing = sheet(radius * np.sin(around), y, radius * np.cos(around), colour, now.between(0, 2))
    return [turned(thing, turn(now.about(0, 0.3), now.about(0, 0.3), now.sometimes(0.4, -2, 2)))]


def trinket(skin: np.ndarray, now: Chance) -> list[Sheet]:
    """A plate, a socket or a label: a flat thing with marks or letters on it, and perhaps a frame."""
    colour = np.full((64, 64, 3), skin if now.happens(0.4) else now.colour(), np.float32)
    for _ in range(int(now.between(2, 14))):
        ink, (x, y) = (now.colour() * now.between(0.1, 1)).tolist(), now.random.integers(6, 58, 2).tolist()
        if now.happens(0.25):
            word = "".join(now.pick(ascii_letters + digits) for _ in range(3))
            marks = cv2.putText(np.zeros((64, 64), np.uint8), word, (x - 16, y), 0, now.between(0.3, 1.4), 255, 2)
            colour[marks > 127] = ink
        else:
            place, size = (32, 32) if now.happens(0.25) else (x, y), np.exp(now.random.uniform(1, 3.8, 2)).tolist()
            cv2.ellipse(colour, (place, size, now.sometimes(0.5, 0, 180)), ink, now.pick((-1, -1, 1, 2)))
    if now.happens(0.5):
        colour[:, 32:] = colour[:, 31::-1]
    y, x = grid(np.linspace(1, -1, 64), np.linspace(-1, 1, 64))
    power = now.pick((2, 2, 4, 20))
    within = 1 - (x**power + y**power) ** (1 / power)
    mix(colour, now.colour(), step(now.sometimes(0.6, 0.05, 0.3) - within, 0.02))
    z = now.between(0, 8) * np.maximum(within, 0) ** 0.5 + now.between(0, 0.5) * now.noise(within.shape, 14, 14)
    thing = sheet(x * now.between(6, 14), y * now.between(8, 15), z, colour, now.between(0, 2), within)
    return [turned(thing, turn(now.about(0, 0.4), now.about(0, 0.2), now.about(0, 0.2)))]


def _limb(
    colour: np.ndarray, start: ArrayLike, length: float, radius: float, bend: float, lean: float, flatness: float = 1
) -> Sheet:
    girth = radius * (1 - _ALONG**6) ** 0.5
    limb = sheet(girth * np.sin(_AROUND), (_ALONG + 1) * length / 2, flatness * girth * np.cos(_AROUND), colour, 0.3)
    return moved(turned(limb, turn(0, bend, lean)), start)
