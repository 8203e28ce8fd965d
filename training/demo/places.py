"""The demo's sets: two drawn rooms, and three of scikit-image's photographs.

The rocket (SpaceX) and the stars (NASA) are in the public domain, and the coffee (Rachel Michetti) is under CC0.
"""

from functools import cache

import cv2
import numpy as np
from skimage import data

SIZE = 1440, 810
MOONLIGHT = np.float32([0.9, 0.72, 0.62])


@cache
def place(name: str) -> np.ndarray:
    """As BGR."""
    match name:
        case "control":
            return _control_room()
        case "canteen":
            return _canteen()
        case "coffee":
            return _photograph(data.coffee(), SIZE)
        case "stars":
            return _photograph(data.hubble_deep_field(), SIZE)
        case "night":
            return (place("pad") * MOONLIGHT * 0.7).astype(np.uint8)
        case "field":
            return _field()
    return _photograph(data.rocket(), SIZE)


def _photograph(rgb: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    height = min(rgb.shape[1] * size[1] // size[0], len(rgb))
    top = (len(rgb) - height) // 2
    return cv2.resize(cv2.cvtColor(rgb[top : top + height], cv2.COLOR_RGB2BGR), size, interpolation=cv2.INTER_CUBIC)


def _wash(*colours: tuple[int, int, int]) -> np.ndarray:
    """These colours, from top to bottom."""
    return cv2.resize(np.uint8(colours)[:, None], SIZE, interpolation=cv2.INTER_LINEAR)


def _control_room() -> np.ndarray:
    room, chance = _wash((70, 48, 30), (112, 84, 52), (66, 50, 38)), np.random.default_rng(0)
    stars = data.hubble_deep_field()
    for left, shown in ((60, stars), (520, data.rocket()), (980, stars[::-1])):
        cv2.rectangle(room, (left - 10, 90), (left + 410, 360), (34, 26, 22), -1)
        room[100:350, left : left + 400] = _photograph(shown, (400, 250))
    cv2.rectangle(room, (0, 520), SIZE, (52, 42, 36), -1)
    for x in range(30, SIZE[0], 46):
        for y in (560, 600, 640):
            lamp = ((90, 220, 120), (70, 170, 250), (240, 200, 110), (70, 60, 54))[min(chance.integers(7), 3)]
            cv2.rectangle(room, (x, y), (x + 20, y + 10), lamp, -1)
    return room


def _canteen() -> np.ndarray:
    room, view = _wash((150, 190, 216), (168, 208, 232), (130, 170, 200)), _field()
    for left in (90, 560, 1030):
        room[110:470, left : left + 320] = view[250:610, left : left + 320]
        for x in (left, left + 160):
            cv2.rectangle(room, (x, 110), (x + 160, 470), (236, 244, 248), 12)
    cv2.rectangle(room, (0, 570), SIZE, (62, 96, 140), -1)
    for x in range(0, SIZE[0], 90):
        cv2.line(room, (x, 570), (x, SIZE[1]), (48, 76, 116), 5)
    return room


def _field() -> np.ndarray:
    field, x = _wash((226, 170, 110), (240, 210, 170), (206, 226, 246), (206, 226, 246)), np.arange(SIZE[0])
    rows = np.arange(SIZE[1])[:, None]
    for top, wavelength, green in ((470, 210, (160, 164, 128)), (550, 330, (96, 150, 104)), (660, 470, (62, 126, 80))):
        field[rows > top + 36 * np.sin(x / wavelength + top)] = green
    return field
