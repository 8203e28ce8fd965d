"""A person's hair, which falls a little differently each time."""

import numpy as np

from training.chance import Chance
from training.face import Face
from training.skull import Skull
from training.surfaces import Sheet, bump, curve, grid, sheet, step

_Y, _ANGLE = grid(
    np.concatenate([np.linspace(-22, -5, 12), np.linspace(-4, 9, 26), 11.4 - 2 * np.linspace(1, 0, 8) ** 2]),
    np.linspace(-np.pi, np.pi, 110),
)
_AROUND = (0, 0.35, 0.7, 0.95, 1.2, 1.38, 1.5, 1.85, 2.2, np.pi)


class Hair:
    def __init__(self, who: Chance, face: Face, skull: Skull) -> None:
        self._colour, self._skin, self._skull = face.hair, face.skin, skull
        self._length = who.sometimes(0.08 if face.is_male else 0.8, 3, 22)
        self._volume = who.between(0.2, 2) + who.sometimes(0.5 if self._length else 0.15, 0.3, 1.8)
        self._line, self._temples = who.about(7, 0.7), who.about(0.9 * face.is_male - 0.7, 0.6)
        self._balding = who.sometimes(0.6 * face.age * face.is_male, 0.5, 6)
        self._fringe = who.sometimes(0.2 if face.is_male else 0.45, 1, 5)
        self._parting, self._sweep = who.about(0, 0.35), who.between(0.2, 0.9)
        self._sideburns, self._framing = who.about(-1.2, 1), who.between(0.9, 1.35)
        self._curl = who.between(0, 1) ** 2
        self._shaven = who.sometimes(0.15 * face.is_male * (not self._length), 0.1, 0.9)

    def at(self, now: Chance) -> list[Sheet]:
        length = self._length * now.about(1, 0.12) * now.happens(0.8)  # or tied back
        shape, around = (_Y.size, _ANGLE.size), np.abs(_ANGLE)
        top = self._line + self._balding + now.about(0, 0.25)
        heights = (top, top + 0.4 * self._temples, top + self._temples - 0.4, 4, 2, self._sideburns, 1.5, 1, -5, -7)
        line = curve(around, _AROUND, heights)
        swept = 1 - bump(_ANGLE - self._parting - now.about(0, 0.12), self._sweep) * (self._sweep < 0.7)
        line -= self._fringe * now.between(0.4, 1.2) * swept * bump(around, 1)
        if length:
            line += (-length - line) * step(around - self._framing - now.about(0, 0.08), 0.1)
        strands = now.noise(shape, 4 + int(22 * self._curl), 75 - int(35 * self._curl))
        locks = 0.6 * strands + now.noise(shape, 7, 30)
        beyond = _Y - line + now.between(0.05, 0.35) * locks * (1 + 0.35 * self._fringe)

        x, z = self._skull.section(np.maximum(_Y, 0.5 if length else -7), _ANGLE)
        volume = self._volume * now.about(1, 0.17) * (0.1 if self._shaven else 1)
        volume *= (1 + 0.22 * now.noise(shape, 6, 12)) * (1 if length else curve(_Y, (-4, 6), (0.25, 1)))
        rise = (0.22 + volume * np.clip(beyond / 2 + 0.25, 0, 1) + 0.09 * volume * locks) / 8.5
        colour = self._colour * now.about(1, 0.12)
        colour = colour * np.exp(now.between(0.05, 0.35) * strands + 0.25 * now.noise(shape, 5, 16))[..., None]
        colour += (self._skin - colour) * np.maximum(self._shaven, 0.45 * bump(beyond, 0.5))[..., None]
        gloss = now.between(0, 0.4) * (1 + 0.5 * strands)
        y = _Y + np.maximum(_Y, 0) * rise * 0.8
        points, paint = sheet(x * (1 + rise), y, z * (1 + 0.8 * rise), colour, gloss, beyond)
        hair = Sheet(self._skull.personal(points), paint)
        return [hair, _knot(now, colour)] if self._length and not length else [hair]


def _knot(now: Chance, colour: np.ndarray) -> Sheet:
    """A bun or a ponytail."""
    along, around = grid(np.linspace(-1, 1, 12), np.linspace(-np.pi, np.pi, 20))
    radius = now.between(2.5, 5) * np.sqrt(1.001 - along**2) * (1 + 0.1 * now.noise((12, 20), 5, 9))
    height, drop = now.between(0, 10), now.sometimes(0.5, 0, 7)
    y = height - drop + (4 + drop) * along
    return sheet(radius * np.sin(around), y, radius * np.cos(around) - 12 + 0.3 * height, colour[-12:, :20])
