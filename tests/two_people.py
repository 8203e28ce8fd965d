"""The tests' film: twenty seconds with cuts and two moving people, made from portraits that libraries ship.

The portraits are in the public domain: Eileen Collins (NASA, in scikit-image) and Grace Hopper
(US Navy, in matplotlib).
"""

from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

WIDTH, HEIGHT, RATE = 960, 540, 24
_SAMPLE_RATE = 48_000


class _Portrait(NamedTuple):
    package: str
    file: str
    face: tuple[int, int]  # its centre in the file, in pixels
    face_height: int


class _Move(NamedTuple):
    """Where a face goes during a shot: (x, y, height) in fractions of the picture, at the start and the end."""

    portrait: _Portrait
    start: tuple[float, float, float]
    end: tuple[float, float, float]


class _Shot(NamedTuple):
    seconds: int
    colour: tuple[int, int, int]  # BGR
    moves: tuple[_Move, ...]


_COLLINS = _Portrait("skimage", "data/astronaut.png", (224, 118), 112)
_HOPPER = _Portrait("matplotlib", "mpl-data/sample_data/grace_hopper.jpg", (265, 222), 230)
PORTRAITS = (_COLLINS, _HOPPER)
SHOTS = (
    _Shot(3, (120, 78, 40), (_Move(_COLLINS, (0.32, 0.4, 0.27), (0.5, 0.38, 0.33)),)),
    _Shot(3, (52, 84, 140), (_Move(_HOPPER, (0.68, 0.42, 0.34), (0.55, 0.42, 0.3)),)),
    _Shot(
        4,
        (92, 110, 56),
        (_Move(_COLLINS, (0.2, 0.4, 0.2), (0.3, 0.42, 0.22)), _Move(_HOPPER, (0.8, 0.44, 0.23), (0.7, 0.42, 0.23))),
    ),
    _Shot(2, (70, 130, 200), ()),
    _Shot(3, (110, 60, 90), (_Move(_COLLINS, (0.66, 0.42, 0.34), (0.42, 0.42, 0.3)),)),
    _Shot(
        3,
        (130, 104, 62),
        (_Move(_HOPPER, (0.26, 0.42, 0.26), (0.3, 0.42, 0.28)), _Move(_COLLINS, (0.76, 0.4, 0.24), (0.72, 0.4, 0.24))),
    ),
    _Shot(2, (60, 60, 120), (_Move(_COLLINS, (0.3, 0.44, 0.3), (0.36, 0.42, 0.38)),)),
)


def write_demo(path: Path) -> Path:
    with av.open(path, "w") as container:
        picture = container.add_stream("libx264", RATE, {"preset": "superfast", "crf": "20", "g": "48"})
        picture.width, picture.height = WIDTH, HEIGHT
        sound = container.add_stream("aac", _SAMPLE_RATE, layout="mono")
        cutouts = {portrait: cutout(portrait) for portrait in PORTRAITS}
        for number, shot in enumerate(SHOTS):
            backdrop = _backdrop(shot.colour, number)
            for share in np.linspace(0, 1, shot.seconds * RATE):
                pixels = backdrop.copy()
                for move in shot.moves:
                    _paste(pixels, cutouts[move.portrait], move, share)
                container.mux(picture.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
            container.mux(sound.encode(_chime(number, shot.seconds)))
        container.mux(picture.encode())
        container.mux(sound.encode())
    return path


def cutout(portrait: _Portrait) -> np.ndarray:
    """Head and shoulders as BGRA, in an oval with a soft edge."""
    package = find_spec(portrait.package)  # found, not imported: both are slow to load
    assert package and package.origin
    pixels = cv2.imdecode(np.fromfile(Path(package.origin).parent / portrait.file, np.uint8), cv2.IMREAD_COLOR)
    assert pixels is not None
    (x, y), size = portrait.face, portrait.face_height
    mask = np.zeros(pixels.shape[:2], np.uint8)
    cv2.ellipse(mask, (x, y + round(0.32 * size)), (round(0.95 * size), round(1.22 * size)), 0, 0, 360, (255,), -1)
    return np.dstack([pixels, cv2.GaussianBlur(mask, (0, 0), size / 40)])


def _backdrop(colour: tuple[int, int, int], seed: int) -> np.ndarray:
    """Soft pools of light, unlike in every shot."""
    light = np.random.default_rng(seed).uniform(0.45, 1.35, (3, 5, 1)) * colour
    return np.clip(cv2.resize(light, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC), 0, 255).astype(np.uint8)


def _paste(pixels: np.ndarray, figure: np.ndarray, move: _Move, share: float) -> None:
    eased = share * share * (3 - 2 * share)
    x, y, height = np.add(move.start, eased * np.subtract(move.end, move.start))
    face = move.portrait.face
    placing = cv2.getRotationMatrix2D(face, 4 * np.sin(6 * share + x), height * HEIGHT / move.portrait.face_height)
    reach = round(1.1 * height * HEIGHT)
    left, right = max(round(x * WIDTH) - reach, 0), min(round(x * WIDTH) + reach, WIDTH)
    placing[:, 2] += (x * WIDTH - left - face[0], y * HEIGHT - face[1])
    placed = cv2.warpAffine(figure, placing, (right - left, HEIGHT))
    alpha = placed[..., 3].astype(np.float32) / 255
    pixels[:, left:right] = cv2.blendLinear(placed[..., :3], pixels[:, left:right], alpha, 1 - alpha)


def _chime(shot: int, seconds: int) -> av.AudioFrame:
    """A soft note at each cut."""
    time = np.arange(seconds * _SAMPLE_RATE) / _SAMPLE_RATE
    pitch = 262 * 2 ** ((0, 4, 7, 9, 7, 4, 12)[shot] / 12)
    samples = 0.15 * np.sin(2 * np.pi * pitch * time) * np.exp(-3 * time) * np.minimum(time * 100, 1)
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "fltp", "mono")
    frame.sample_rate = _SAMPLE_RATE
    return frame
