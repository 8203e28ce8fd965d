"""Places without people: heaps of shapes, and scikit-image's freely usable pictures of things."""

from functools import cache

import cv2
import numpy as np
from skimage import data

from training.chance import Chance
from training.figures import shown

SIDE = 256
_PICTURES = ("brick", "clock", "coffee", "coins", "grass", "gravel", "hubble_deep_field", "rocket", "text")


def backdrop(now: Chance) -> np.ndarray:
    picture, warmth = _patch(now), now.sometimes(0.5, 0, 0.8) * np.float32([-1, -0.2, 0.5])
    for _ in range(int(now.between(1, 11) ** 2)):
        mask = np.zeros((SIDE, SIDE), np.uint8)
        place, size = now.random.uniform(0, SIDE, 2), np.exp(now.random.uniform(0.5, 5.2, 2))
        angle, is_round = now.sometimes(0.5, 0, 180), now.happens(0.35)
        repeats, stride = 1 + int(now.sometimes(0.25, 1, 8)), np.roll([now.between(5, 30), 0], now.happens(0.5))
        for repeat in range(repeats):
            box = (place + repeat * stride).tolist(), (size / repeats).tolist(), angle
            if is_round:
                cv2.ellipse(mask, box, 255, -1 if now.happens(0.8) else 2)
            else:
                cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), 255)
        plain = cv2.add(picture * 0, (*shown(now.colour() * np.exp(warmth) * 1.5).tolist(), 0))
        cv2.copyTo(_patch(now) if now.happens(0.15) else plain, mask, picture)
    sway = np.dstack([now.noise(picture.shape, *[int(now.between(3, 20))] * 2) for _ in range(2)])
    places = np.indices((SIDE, SIDE), np.float32).T + sway * now.sometimes(0.5, 0, 7)
    picture = cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    shade = sum(now.between(0, 0.25) * now.noise(picture.shape, knots, knots) for knots in (4, 14))
    picture = np.minimum(picture * np.exp(shade)[..., None], 255).astype(np.uint8)
    return cv2.GaussianBlur(picture, (0, 0), 0.5 + now.sometimes(0.6, 0, 2.5))


def _patch(now: Chance) -> np.ndarray:
    picture = _picture(now.random.choice(_PICTURES))
    middle = now.between(0, picture.shape[1]), now.between(0, picture.shape[0])
    placing = cv2.getRotationMatrix2D(middle, now.between(0, 360), np.exp(now.between(-1, 1.5)))
    placing[:, 2] += SIDE / 2 - np.array(middle)
    patch = cv2.warpAffine(picture, placing, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT)
    return cv2.multiply(patch, (*(now.tint(0.15) * now.between(0.4, 1.1)).tolist(), 0))


@cache
def _picture(name: str) -> np.ndarray:
    pixels = getattr(data, name)()
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR if pixels.ndim == 2 else cv2.COLOR_RGB2BGR)
