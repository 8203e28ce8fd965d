"""Eyes, brows and mouth. Each has a person's own form, and `draw`s a moment's into the arrays of a face."""

import numpy as np

from training.chance import Chance
from training.surfaces import bump, mix, step

_BLACK, _WHITE = np.float32([0.008, 0.008, 0.012]), np.float32([0.5, 0.53, 0.6])


class Eyes:
    def __init__(self, who: Chance, darkness: float, is_male: bool, fold: float) -> None:
        self._half_width, self._opening = who.about(1.38, 0.1), who.about(0.92 - 0.2 * fold, 0.14)
        self._slant, self._peak = who.about(0.05 + 0.08 * fold, 0.07), who.about(-0.1, 0.15)
        self._crease, self._crease_depth = who.between(0.15, 0.6 - 0.3 * fold), who.between(0, 0.6 - 0.3 * fold)
        self._lashes = who.between(0.1, 0.17) + (0 if is_male else who.between(0, 0.14))
        light = who.happens(0.5 * (1 - darkness) ** 2 * (not fold))
        self._iris = np.float32([0.14, 0.12, 0.09] if light else [0.012, 0.02, 0.04]) * who.between(0.5, 1.5)
        self._white = _WHITE * (1 - 0.55 * darkness) * who.between(0.6, 1.05)

    def draw(self, now: Chance, x: np.ndarray, y: np.ndarray, z: np.ndarray, colour: np.ndarray, smile: float) -> None:
        out = (np.abs(x) - 3.15) / self._half_width
        y = y - self._slant * out * self._half_width
        arch = (1 - out**2) * (1 + self._peak * np.clip(out, -1, 1))
        opening = self._opening * now.about(1, 0.13) * (1 - 0.25 * smile) * (1 - now.sometimes(0.17, 0.2, 1))
        lower = -0.38 * self._opening * (1 - 0.5 * smile) * arch
        upper = lower + opening * arch
        within = step(1.1 - np.abs(out), 0.12)
        crease = bump(y - 0.62 * self._opening * arch - self._crease, 0.15) * step(1.2 - np.abs(out), 0.25)
        colour *= (1 - self._crease_depth * crease)[..., None]
        z -= 0.12 * self._crease_depth * crease
        radius = np.hypot(x - 3.1 * np.sign(x) - now.about(0, 0.27), y - now.about(0.1, 0.1))
        ball = self._white * (1 - 0.5 * np.minimum(out**2, 1))[..., None]
        mix(ball, self._iris, step(0.6 - radius, 0.08))
        mix(ball, _BLACK, step(0.24 - radius, 0.08))
        mix(colour, ball, step(upper - y, 0.07) * step(y - lower, 0.07) * within)
        lashes = self._lashes * now.about(1, 0.12)
        mix(colour, _BLACK, (bump(y - upper - 0.03, lashes) + 2.2 * lashes * bump(y - lower + 0.05, 0.12)) * within)


class Brows:
    def __init__(self, who: Chance, hair: np.ndarray, is_male: bool) -> None:
        self._colour = np.minimum(hair, 0.2) * who.between(0.4, 1)
        self._height, self._arch = who.about(2.05 - 0.3 * is_male, 0.25), who.about(0.075 - 0.02 * is_male, 0.03)
        self._peak, self._slope = who.about(3.6, 0.35), who.about(0.03, 0.07)
        self._thickness, self._taper = who.about(0.3 + 0.12 * is_male, 0.08), who.between(0, 0.18)
        self._inner, self._outer = who.about(1.15, 0.3), who.about(5.4, 0.3)
        self._density = who.between(0.35, 1.15)

    def draw(self, now: Chance, x: np.ndarray, y: np.ndarray, colour: np.ndarray) -> None:
        x = np.abs(x)
        line = self._height + now.about(0.03, 0.15) - self._arch * (x - self._peak) ** 2
        line += self._slope * (x - 3) + now.about(0, 0.05) * (x - 5)
        thickness = self._thickness * np.clip(1 - self._taper * (x - 2.3), 0.3, 1.2)
        brow = step(thickness - np.abs(y - line), 0.17) * step(x - self._inner, 0.4) * step(self._outer - x, 0.45)
        mix(colour, self._colour, self._density * brow * (1 + 0.12 * now.noise(x.shape, 10, 40)))


class Mouth:
    def __init__(self, who: Chance, skin: np.ndarray, is_male: bool, age: float) -> None:
        self._half_width, self._corners = who.about(2.5, 0.22), who.about(-0.03, 0.12)
        fullness = who.about(1.08 - 0.1 * is_male - 0.25 * age, 0.2)
        self._upper, self._lower = fullness * who.about(0.66, 0.1), fullness * who.about(0.92, 0.1)
        self._bow = who.between(0, 0.3)
        redness = who.between(0.3, 1) + (0 if is_male else who.sometimes(0.6, 0, 1.3))
        self._colour = skin * np.float32([0.68, 0.54, 0.82]) ** redness
        self._fold, self._fold_out = who.between(0, 0.12) + 0.22 * age, who.about(0.75, 0.25)

    def draw(
        self, now: Chance, x: np.ndarray, y: np.ndarray, z: np.ndarray, colour: np.ndarray, smile: float, gape: float
    ) -> None:
        half_width = self._half_width * (now.about(1, 0.05) + 0.22 * smile - 0.1 * gape)
        out = np.abs(x) / half_width
        arch = np.maximum(1 - out**2, 0)
        line = -6.9 + (self._corners + 0.6 * smile + now.about(0, 0.07)) * np.minimum(out, 1.2) ** 2
        line += now.about(0, 0.02) * x
        gap = (0.9 * gape + smile * now.sometimes(0.7, 0.3, 0.9)) * arch**0.6
        top, bottom = line + 0.3 * gap, line - 0.7 * gap
        thinning = (1 - 0.3 * smile) * arch**0.7
        upper, lower = self._upper * thinning * (1 - self._bow * bump(x, 0.4)), self._lower * thinning
        within = step(1 - out, 0.06)
        lips = step(top + upper - y, 0.12) * step(y - bottom + lower, 0.15) * within
        mix(colour, self._colour * now.tint(0.06), lips)
        z += 0.38 * (upper * bump(y - top - 0.6 * upper, 0.45) + lower * bump(y - bottom + 0.5 * lower, 0.5))
        inside = step(top + 0.07 - y, 0.08) * step(y - bottom + 0.07, 0.08) * step(1.05 - out, 0.08)
        teeth = step(y - top + now.between(0.1, 0.5) + smile * 0.7, 0.08) * step(gap - 0.25, 0.08) * arch
        mix(colour, self._colour * 0.12 + teeth[..., None] * _WHITE * now.between(0.5, 1), inside)
        z -= 0.3 * inside * gap
        beyond = np.abs(x) - 1.8 - (half_width + self._fold_out - 1.8) * np.tanh((-3.4 - y) / 2.3)
        fold = (self._fold + 0.3 * smile) * bump(y + 5.6, 2) * step(-3.2 - y, 0.3) * step(y + 9, 0.3)
        z += fold * (step(beyond, 0.3) * bump(beyond, 2.2) * 1.3 - 0.4 * bump(beyond, 0.4))
        colour *= (1 - 0.6 * fold * bump(beyond, 0.3))[..., None]
