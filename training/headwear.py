"""Caps, hats, headbands and scarves."""

import numpy as np

from training.chance import Chance
from training.skull import Skull
from training.surfaces import Sheet, bump, curve, grid, sheet, step

_AROUND = np.linspace(-np.pi, np.pi, 48)
_BLACK, _WHITE = np.float32([0.006, 0.006, 0.007]), np.float32([0.7, 0.72, 0.75])


def headwear(skull: Skull, style: Chance, now: Chance) -> Sheet:
    """One `style` gives the same piece each time, worn a little differently."""
    colour = style.pick((_BLACK, _BLACK, _WHITE, style.colour(), style.colour()))
    x, y, z, there = style.pick((_hat, _hat, _hat, _hat, _band, _scarf))(skull, style, now)
    pattern = np.exp(style.sometimes(0.4, 0, 0.6) * style.noise(x.shape, 8, 24))
    return sheet(x, y, z, colour * pattern[..., None], style.between(0, 0.4), there)


def _hat(skull: Skull, style: Chance, now: Chance) -> tuple[np.ndarray, ...]:
    rim = style.between(2.6, 5.5) + now.about(0, 0.3)
    y, angle = grid(np.append(rim, np.linspace(rim + 0.1, 11.4, 12)), _AROUND)
    x, z = skull.section(y + (rim - y) * style.between(0, 0.9) * (y < 11), angle)  # from a dome to a drum
    brim = style.sometimes(0.45, 0.1, 1.3) * (bump(angle, 0.9) if style.happens(0.4) else 1)
    size = style.between(1.12, 1.27) + brim * (y < rim + 0.05)
    height = y + (y - rim) * style.between(0.2, 1.2) + style.about(0.5, 0.8) * (np.cos(angle) - 1)
    return x * size, height, z * size, np.ones_like(x)


def _band(skull: Skull, style: Chance, now: Chance) -> tuple[np.ndarray, ...]:
    rim = style.between(2.8, 5) + now.about(0, 0.3)
    y, angle = grid(np.linspace(rim, rim + style.between(1.5, 4.5), 6), _AROUND)
    x, z = skull.section(y, angle)
    return 1.22 * x, y + now.about(0, 0.4) * np.sin(angle), 1.16 * z, np.ones_like(x)


def _scarf(skull: Skull, style: Chance, now: Chance) -> tuple[np.ndarray, ...]:
    y, angle = grid(np.linspace(-20, 11.4, 40), _AROUND)
    x, z = skull.section(np.maximum(y, -2), angle)
    size = style.between(1.18, 1.4) + 0.04 * now.noise(x.shape, 5, 16)
    top, chin = style.between(4, 8), style.pick((-12.5, -25))
    opening = curve(y, (chin - 1, chin + 5, top - 4, top), (-0.1, 1, 1, -0.1)) * style.between(0.85, 1.3)
    return x * size, y + 2.5 * step(y - 8, 3), z * (size - 0.2), np.abs(angle) - opening
