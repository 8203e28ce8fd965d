"""A drawn person: head, ears, neck and shoulders, and perhaps glasses or a hat."""

import numpy as np

from training.chance import Chance
from training.face import Face
from training.hair import Hair
from training.headwear import headwear
from training.skull import Skull
from training.surfaces import Sheet, bump, curve, grid, mix, sheet, step


class Person:
    def __init__(self, who: Chance, kin: Chance, flatness: float = 0, weight: float = 0) -> None:
        """People whose `kin` has one seed have the same sex and much the same colouring.

        From 0 to 1, `flatness` gives shallow eyes with a fold and a low bridge, and `weight` full cheeks and neck.
        """
        self._skull = Skull(who, weight)
        self._face = Face(who, kin, self._skull, flatness)
        self._hairs = [Hair(who, self._face, self._skull) for _ in range(2)]
        self.landmarks, self.skin = self._face.landmarks(), self._face.skin
        self._ears = self._made_ears(who)
        self._glasses = _glasses(who)
        self._wears_glasses = 0.85 if who.happens(0.13) else 0.015
        self._neck = who.about(4.9 + 0.7 * self._face.is_male + 2 * weight, 0.35)

    def head(self, now: Chance, mouth: tuple[float, float] | None = None, hat: Chance | None = None) -> list[Sheet]:
        """The face comes first. `hat` is the style of what they wear on their head."""
        worn = [*self._ears, *(self._glasses if now.happens(self._wears_glasses) else [])]
        if hat:
            worn.append(headwear(self._skull, hat, now))
        placed = [Sheet(self._skull.personal(points), paint) for points, paint in worn]
        return [self._face.at(now, mouth), *self._hairs[now.happens(0.15)].at(now), *placed]

    def body(self, now: Chance) -> Sheet:
        y, angle = grid(np.linspace(-27, -4, 36), np.linspace(-np.pi, np.pi, 48))
        raised = y - now.about(1, 1.8)
        x = curve(raised, (-26, -20, -17.5, -14.5, -12), (22, 19, 12, self._neck + 0.8, self._neck)) * np.sin(angle)
        z = curve(raised, (-26, -17, -13), (11, 7, self._neck)) * np.cos(angle) - 1.5
        neckline = now.between(-14, -8) - now.between(1, 9) * bump(x, now.between(2, 7)) * (z > 0)
        colour = now.colour() * np.exp(now.between(0, 0.5) * now.noise(x.shape, 12, 24))[..., None]
        mix(colour, now.colour(), now.happens(0.5) * step(y - neckline + now.between(1, 5), 0.2))
        mix(colour, self._face.skin * 0.85, step(y - neckline, 0.2))
        return sheet(x, y, z, colour, 0.1)

    def _made_ears(self, who: Chance) -> list[Sheet]:
        radius, angle = grid(np.linspace(0, 1, 7), np.linspace(-np.pi, np.pi, 16))
        size, out = who.about(1, 0.09), who.about(0.45, 0.17)
        y = who.about(-1.5, 0.35) + 3 * size * radius * np.sin(angle)
        back = 1.6 * size * (1 + radius * np.cos(angle) * (1 + 0.25 * np.sin(angle)))
        x = self._skull.section(y, np.full((1, 1), np.pi / 2))[0] + out * back + 0.35 * bump(radius - 0.85, 0.25)
        shade = 1 - 0.6 * bump(radius, 0.4) * step(2 - back, 0.5) - 0.25 * bump(radius - 0.66, 0.1)
        colour = self._face.skin * np.float32([0.85, 0.85, 1]) * shade[..., None]
        return [sheet(side * x, y, 0.4 - back, colour, 0.3) for side in (-1, 1)]


def _glasses(who: Chance) -> list[Sheet]:
    across, along = grid(np.array([-1, 1]), np.linspace(0, 1, 25))
    rim, width, height = who.between(0.04, 0.24), who.about(2.5, 0.15), who.about(1.6, 0.25)
    colour, squareness = who.colour() * 0.3, who.between(0.5, 1)
    cos, sin = (np.sign(each) * np.abs(each) ** squareness for each in (np.cos(along * 6.29), np.sin(along * 6.29)))
    x = 3.3 + (width + rim * across) * cos
    parts = [
        (x, -0.3 + (height + rim * across) * sin, 10.4 - 0.03 * x**2),
        (along * (3.4 - width), 0.4 + rim * across, 10.5),
        (3.3 + width + (4.4 - width) * along**0.3, 0.5 + rim * across, 9.4 - 10 * along),
    ]
    return [sheet(side * x, y, z, colour, 1) for x, y, z in parts for side in (-1, 1)]
