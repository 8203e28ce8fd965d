"""A role in one pose, cut out. Unlike the heads that the networks learn from, it looks the same from frame to frame."""

from functools import cache, lru_cache

import cv2
import numpy as np

from training.chance import Chance
from training.demo.script import Role
from training.figures import FACE_MIDDLE, drawn, moved, turn, turned
from training.person import Person
from training.surfaces import Sheet, bump, curve, grid, mix, sheet, step

_CALM = 0.3  # of the usual spread of expressions and lamps


class _Steady(Chance):
    """Takes the likelier side of each choice, and stays near the middle of each range."""

    def about(self, mean: float, spread: float) -> float:
        return super().about(mean, _CALM * spread)

    def between(self, low: float, high: float) -> float:
        return (low + high) / 2

    def happens(self, share: float) -> bool:
        return share > 0.5

    def tint(self, spread: float) -> np.ndarray:
        return super().tint(_CALM * spread)

    def noise(self, shape: tuple[int, ...], rows: int, columns: int, mirrored: bool = False) -> np.ndarray:
        return 0.6 * super().noise(shape, rows, columns, mirrored)


@lru_cache(maxsize=64)
def posed(role: Role, take: int, yaw: float, gape: float, side: int, margin: float) -> np.ndarray:
    """As BGRA, with the face in the middle. `side` pixels hold `margin` times its height. The `take` sets the light."""
    person, head = _person(role.seed), turn(yaw, 0.03, 0)
    worn = [*person.head(_Steady(role.seed), (0.2, gape)), *(_disguise() if role.is_disguised else [])]
    sheets = [*(turned(each, head) for each in worn), turned(_body(role, person.skin), turn(0.4 * yaw, 0, 0))]
    pixels, _ = drawn([moved(each, -FACE_MIDDLE) for each in sheets], _Steady(take), side, margin)
    return cv2.GaussianBlur(pixels, (0, 0), 0.7)


@cache
def _person(seed: int) -> Person:
    return Person(Chance(7, seed), Chance(8, seed))


def _body(role: Role, skin: np.ndarray) -> Sheet:
    """Down to the waist, in a jacket that is open over a shirt."""
    y, angle = grid(np.append(np.linspace(-75, -31, 24), np.linspace(-30, -4, 70)), np.linspace(-2, 2, 130))
    half_width = curve(y, (-75, -36, -26, -21, -18, -15.5, -13), (22, 22.5, 21, 18, 12.5, 6.5, 5.1))
    x = half_width * np.sin(angle)
    z = curve(y, (-40, -26, -17, -13), (12, 11, 7, 5.1)) * np.cos(angle) - 1.5
    armpit = bump(np.abs(x) - 15.5, 0.8) * step(-33 - y, 3)
    lapel = np.abs(x) - curve(y, (-42, -15), (-0.5, 6.5))
    colour = np.float32(role.clothes) * (1 - 0.55 * armpit - 0.4 * bump(lapel - 2.6, 0.35))[..., None]
    mix(colour, np.float32([0.3, 0.3, 0.3]), step(-lapel, 0.15))
    mix(colour, skin * 0.85, step(y + 14.5 + 3 * bump(x, 4), 0.15))
    return sheet(x, y, z - 1.5 * armpit, colour, 0.05)


def _disguise() -> list[Sheet]:
    """A knitted cap, dark glasses and a false beard."""
    up, around = grid(np.linspace(0, np.pi / 2, 24), np.linspace(-np.pi, np.pi, 120))
    girth = np.abs(np.cos(up)) ** 0.7
    wool = np.float32([0.03, 0.03, 0.3]) * (1 + 0.25 * np.sin(30 * around) - 0.5 * bump(up - 0.3, 0.05))[..., None]
    cap = sheet(9.6 * girth * np.sin(around), 3 + 11.5 * np.sin(up), 11.6 * girth * np.cos(around) - 0.4, wool)
    y, x = grid(np.linspace(-2.8, 1.8, 40), np.linspace(-7.6, 7.6, 110))
    lenses = 1 - np.abs((np.abs(x) - 3.6) / 3.1) ** 3 - np.abs((y + 0.4) / 2.1) ** 3
    frame = 0.3 - np.abs(y - 0.8)
    glasses = sheet(x, y, 11 - 0.04 * x**2, np.float32([0.012, 0.01, 0.01]), 0.6, np.maximum(lenses, frame))
    return [cap, glasses, _false_beard()]


def _false_beard() -> Sheet:
    y, angle = grid(np.linspace(-17, -2, 90), np.linspace(-1.7, 1.7, 130))
    curls = Chance(0).noise((y.size, angle.size), 14, 44)
    girth = np.sqrt(1.02 - (np.minimum(y + 8, 0) / 9) ** 2) * (1 + 0.015 * curls)
    x = 8 * girth * np.sin(angle)
    under_cheeks = curve(np.abs(x), (0, 2.5, 5, 8), (-4.9, -5, -4.2, -2)) - y + 0.15 * curls
    around_mouth = (x / 2.1) ** 2 + ((y + 7.2) / 0.75) ** 2 - 1
    colour = np.float32([0.42, 0.46, 0.5]) * (1 + 0.14 * curls)[..., None]
    return sheet(
        x, y, 6 * (1 - girth) + 10.8 * girth * np.cos(angle), colour, 0, np.minimum(under_cheeks, around_mouth)
    )
