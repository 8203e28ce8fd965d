"""What framing, grading and compression do to a picture. Each use of a figure gets its own."""

from collections.abc import Sequence

import cv2
import numpy as np

from training.chance import Chance

_LEVELS = np.linspace(0, 1, 256, dtype=np.float32)[:, None, None]
_MOONLIGHT = np.float32([0.95, 0.75, 0.35])


def somewhere(backdrops: Sequence[np.ndarray], now: Chance, side: int) -> np.ndarray:
    backdrop = now.pick(backdrops)
    span = int(now.between(0.7 * side, min(2 * side, len(backdrop))))
    top, left = now.random.integers(len(backdrop) - span + 1, size=2)
    picture = cv2.resize(backdrop[top : top + span, left : left + span], (side, side))
    light = now.between(0.6, 1.3) + now.sometimes(0.15, 0, 2)
    return cv2.convertScaleAbs(picture, alpha=now.between(0, 0.3) if now.happens(0.12) else light)


def paste(picture: np.ndarray, figure: np.ndarray, placing: np.ndarray, now: Chance) -> np.ndarray:
    """Paints a cut-out figure into the picture through an affine map. Gives its opacity there."""
    if (scale := np.linalg.norm(placing[1, :2])) < 0.8:
        figure = cv2.GaussianBlur(figure, (5, 5), 0.38 / scale)
    placed = cv2.warpAffine(figure, placing, picture.shape[1::-1])
    cover = cv2.extractChannel(placed, 3)
    exposure = now.about(0.95, 0.1) - now.sometimes(0.15, 0, 0.35)
    colours = cv2.convertScaleAbs(cv2.cvtColor(placed, cv2.COLOR_BGRA2BGR), alpha=exposure)
    cv2.add(colours, cv2.multiply(picture, cv2.merge([~cover] * 3), scale=1 / 255), picture)
    return cover


def graded(picture: np.ndarray, now: Chance, least_detail: float) -> np.ndarray:
    side = len(picture)
    if now.happens(0.08):
        streak = np.ones(np.roll([1, int(now.between(1, 3)) * 2 + 1], now.happens(0.3)), np.float32)
        picture = cv2.filter2D(picture, -1, streak / streak.size)
    if now.happens(0.45):
        small = int(side * now.between(least_detail, 0.95))
        picture = cv2.resize(picture, (small, small), interpolation=cv2.INTER_AREA)
    saturation = 0 if now.happens(0.15) else now.about(1.1, 0.3)
    picture = cv2.transform(picture, saturation * np.eye(3) + (1 - saturation) * np.array([0.11, 0.59, 0.3]))
    cast = now.tint(0.06) * np.exp(now.about(0.04, 0.1) * np.float32([-1, 0, 1])) if saturation else np.ones(3)
    cast = cast * _MOONLIGHT ** (now.sometimes(0.1, 0.2, 1) * bool(saturation))
    gain = np.exp(now.about(0, 0.15) - now.sometimes(0.3, 0, 1))
    grade = _LEVELS ** now.about(1.22, 0.27) * cast * gain + now.about(0, 0.025) + now.sometimes(0.08, 0, 0.25)
    picture = cv2.LUT(picture, np.clip(255 * grade, 0, 255).astype(np.uint8))
    if now.happens(0.6):
        grain = now.noise(picture.shape, *picture.shape[:2]) * now.between(0, 4)
        picture = cv2.add(picture, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
    if now.happens(0.35):
        _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(now.between(45, 95))])
        picture = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    picture = cv2.resize(picture, (side, side))
    if now.happens(0.2):  # an old print, whose grain was smoothed away with the finer features
        picture = cv2.GaussianBlur(cv2.medianBlur(picture, 3), (0, 0), now.between(0.3, 1.1))
    return picture


def behind_bars(picture: np.ndarray, now: Chance) -> None:
    """Paints a railing, or the edge of a door, over the picture."""
    width, lean, colour = int(now.between(2, 7)), now.about(0, 8), (255 * now.colour() ** 0.45).tolist()
    for x in np.arange(now.between(0, 40), len(picture), width * now.between(5, 14)):
        cv2.line(picture, (int(x), 0), (int(x + lean), len(picture)), colour, width, cv2.LINE_AA)
