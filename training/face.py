"""The skin of a head: what stays the same, and the eyes, brows and mouth, which move."""

import numpy as np

from training.chance import Chance
from training.features import Brows, Eyes, Mouth
from training.skull import Skull
from training.surfaces import Sheet, bump, curve, grid, mix, sheet, step

_ROWS = np.concatenate([np.linspace(-11.9, -9.4, 10), np.linspace(-9.2, 3.6, 72), np.linspace(3.9, 11.4, 20)])
_HALF = np.concatenate([np.linspace(0.0135, 0.85, 32), np.linspace(0.9, 1.7, 9), np.linspace(1.95, np.pi, 4)])
_Y, _ANGLE = grid(_ROWS, np.append(-_HALF[::-1], _HALF))
_MOUTH, _EYES, _BROWS = (
    np.s_[slice(*np.searchsorted(_ROWS, span)), 8:-8] for span in ((-9.8, -2.4), (-1.9, 1.7), (0.4, 4.4))
)
FRONT = np.s_[: np.searchsorted(_ROWS, 6.4), 9:-9]
"""The part of a face's sheet that detectors box."""
_PALE, _DARK = np.array([0.36, 0.45, 0.66], np.float32), np.array([0.035, 0.055, 0.11], np.float32)


class Face:
    def __init__(self, who: Chance, kin: Chance, skull: Skull, flatness: float) -> None:
        self._skull, self._flatness = skull, flatness
        darkness = kin.between(0, 1) ** 1.7 * (1 - 0.55 * flatness)
        self.skin = _PALE ** (1 - darkness) * _DARK**darkness * kin.tint(0.04) * who.tint(0.025) * who.about(1, 0.08)
        self.is_male, self.age = kin.happens(0.55), who.between(0, 1) ** 1.3
        self.hair = _hair_colour(kin, darkness + 3 * flatness, self.age) * np.float32(np.exp(who.about(0, 0.3)))
        self._x, z = skull.section(_Y, _ANGLE)
        self._front = step(z - 2.5, 1.2)
        self._y = np.broadcast_to(_Y, z.shape)
        self._z = z + self._relief(who) * self._front
        self._colour = self._complexion(who)
        self._eyes = Eyes(who, darkness, self.is_male, flatness)
        self._mouth = Mouth(who, self.skin, self.is_male, self.age)
        self._brows = Brows(who, self.hair, self.is_male)

    def at(self, now: Chance, mouth: tuple[float, float] | None = None) -> Sheet:
        """`mouth` is how much it smiles and gapes, from 0 to 1. Without it, chance decides."""
        x, y, z, colour = self._x, self._y.copy(), self._z.copy(), self._colour.copy()
        smile, gape = mouth or (now.sometimes(0.4, 0.1, 1), now.sometimes(0.5, 0, 1) ** 2)
        self._mouth.draw(now, x[_MOUTH], y[_MOUTH], z[_MOUTH], colour[_MOUTH], smile, gape)
        self._eyes.draw(now, x[_EYES], y[_EYES], z[_EYES], colour[_EYES], smile)
        self._brows.draw(now, x[_BROWS], y[_BROWS], colour[_BROWS])
        y -= 1.1 * gape * step(-7.2 - y, 0.8) * self._front
        blotches = 0.045 * now.noise(z.shape, 9, 8) + now.between(0, 0.06) * now.noise(z.shape, 30, 30)
        colour *= np.exp(blotches)[..., None]
        # No two looks of a real face agree exactly, so the network must not count on that.
        z += now.between(0, 0.05) * now.noise(z.shape, 16, 14) + now.between(0, 0.025) * now.noise(z.shape, 40, 30)
        y += 0.06 * now.noise(z.shape, 8, 6)
        points, paint = sheet(x, y, z, colour, now.between(0.1, 1))
        return Sheet(self._skull.personal(points), paint)

    def landmarks(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows and columns of the eyes, the nose's tip and the mouth's corners in a face's sheet."""
        x, y = np.array([(-3.15, 0), (3.15, 0), (0, -3.7), (-2.5, -6.9), (2.5, -6.9)]).T
        rows = np.abs(_Y - y).argmin(axis=0)
        return rows, (np.abs(self._x[rows] - x[:, None]) + 9 * (np.abs(_ANGLE) > 1.5)).argmin(axis=1)

    def _relief(self, who: Chance) -> np.ndarray:
        x, y = np.abs(self._x), _Y
        relief = who.about(0.15 + 0.2 * self.is_male, 0.15) * bump(y - 1.9, 1) * bump(x - 2.4, 2.8)
        relief -= who.about(0.95, 0.28) * (1 - 0.55 * self._flatness) * bump(x - 2.7, 1.7) * bump(y - 0.1, 1.3)
        relief += who.about(0.5, 0.12) * bump(x - 3.2, 1.2) * bump(y, 0.8)
        relief += who.about(0.5, 0.22) * bump(x - who.about(4.4, 0.4), 1.8) * bump(y - who.about(-2.7, 0.45), 1.6)
        relief += who.about(0, 0.25) * bump(x - 4.6, 1.5) * bump(y + 6, 1.8)
        relief += who.about(0.55, 0.25) * bump(x, 2.4) * bump(y + 6.7, 1.7)
        relief += who.about(0.4, 0.2) * bump(x, who.about(1.8, 0.35)) * bump(y + 10.3, 1.1)
        relief -= who.about(0.28, 0.12) * bump(x, 1.9) * bump(y + 8.8, 0.55)
        relief -= who.sometimes(0.15, 0.05, 0.25) * bump(x, 0.35) * bump(y + 10.5, 0.7)
        relief -= who.between(0, 0.12) * bump(x, 0.35) * bump(y + 5.6, 0.6)
        bags = bump(y + who.about(1.55, 0.2) - 0.17 * (x - 3.2) ** 2, 0.3) * bump(x - 2.9, 1.4)
        relief -= (who.between(0, 0.08) + 0.17 * self.age) * bags
        relief += self.age * 0.03 * np.sin(y * who.between(5, 8) + 0.08 * x**2) * bump(y - 4.6, 1.5) * bump(x, 4.5)
        relief += (0.012 + 0.025 * self.age) * who.noise(x.shape, 24, 22, mirrored=True)
        return relief + self._nose(who)

    def _nose(self, who: Chance) -> np.ndarray:
        x, y = np.abs(self._x), _Y
        tip, length, bridge = who.about(-3.65, 0.22), who.about(2.0, 0.28), who.about(0.35, 0.22)
        length, bridge = length - 0.35 * self._flatness, bridge * (1 - 0.7 * self._flatness)
        heights = (0, 0.62 * length, length, 0.93 * length, who.about(0.58, 0.07) * length + 0.2, bridge, 0)
        profile = curve(y, (-4.95, tip / 2 - 2.55, tip - 0.15, tip + 0.4, -1.6, 0.3, 2), heights)
        self._wings = who.about(1.3, 0.17)
        width = curve(y, (-4.5, -3.3, -1.2, 1), (self._wings * 0.85, who.about(1.2, 0.15), who.about(0.95, 0.13), 0.9))
        wings = np.exp(-np.minimum((((x - self._wings + 0.15) / 0.65) ** 2 + ((y + 4) / 0.7) ** 2) ** 2, 30))
        return (np.maximum(profile * bump(x, width), 0) ** 3 + (who.about(0.8, 0.12) * wings) ** 3) ** (1 / 3)

    def _complexion(self, who: Chance) -> np.ndarray:
        x, y, front = np.abs(self._x), _Y, self._front
        shape = x.shape
        mottle = 0.05 * who.noise(shape, 9, 8, True) + 0.035 * who.noise(shape, 22, 20, True)
        mottle += who.between(0.01, 0.05) * who.noise(shape, 50, 45)
        colour = self.skin * np.exp(mottle)[..., None]
        flush = bump(x - 4.2, 1.8) * bump(y + 3.2, 1.7) + 0.7 * bump(x, 1.4) * bump(y + 3.3, 1.4)
        mix(colour, self.skin * np.float32([0.72, 0.68, 0.95]), who.between(0, 0.9) * flush * front)
        shadow = who.between(0.25, 1) * (1 - 0.6 * self._flatness)
        mix(colour, self.skin * 0.38, shadow * bump(x - 2.7, 1.7) * bump(y + who.about(0, 0.3), 1.2))
        nostrils = bump(x - 0.62 * self._wings, who.about(0.42, 0.06)) * bump(y + 4.55, who.about(0.24, 0.04))
        mix(colour, self.skin * 0.1, 1.2 * nostrils * front)
        for _ in range(int(who.sometimes(0.3, 1, 4))):
            mole = bump(self._x - who.between(-6, 6), 0.2) * bump(y - who.between(-9, 5), 0.2)
            mix(colour, self.skin * 0.35, mole)
        if self.is_male:
            self._beard(who, colour)
        return colour

    def _beard(self, who: Chance, colour: np.ndarray) -> None:
        x, y = np.abs(self._x), _Y
        edge = curve(x, (0, 2.5, 4.5, 6.3, 7.3), (-8.3, -7.3, who.about(-5.8, 0.7), -3.8, -0.5))
        beard = step(edge - y, 0.6) * step(1.65 - np.abs(_ANGLE), 0.1)
        moustache = step(0.6 - np.abs(y + 5.75 + 0.1 * x**2), 0.2) * step(who.about(2.8, 0.3) - x, 0.3) * self._front
        stubble = who.between(0, 0.45) ** 1.5
        on_lip = who.sometimes(0.27, 0.5, 1)
        on_jaw = on_lip * who.happens(0.7) * (step(3 - x, 0.4) if who.happens(0.35) else 1)
        cover = np.maximum(beard * np.maximum(stubble, on_jaw), moustache * max(stubble, on_lip))
        mix(colour, self.hair * 0.8, cover * (1 + 0.17 * who.noise(x.shape, 45, 70)))


def _hair_colour(who: Chance, darkness: float, age: float) -> np.ndarray:
    fairness = who.between(0, 1) ** (1.8 + 9 * darkness)
    colour = 0.007 * 40**fairness * np.float32([1 - 0.6 * fairness**0.4, 1, 1 + who.between(0.3, 1) * fairness**0.3])
    grey = who.sometimes(age, 0, 1) ** 2.5
    return (colour + (0.45 - colour) * grey).astype(np.float32)
