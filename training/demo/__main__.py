"""Films the script."""

from collections.abc import Iterator
from pathlib import Path

import av
import cv2
import numpy as np
import pysubs2

from castviewer.common.folders import resource
from training.demo.actors import posed
from training.demo.places import MOONLIGHT, SIZE, place
from training.demo.script import SHOTS, Shot

WIDTH, HEIGHT, RATE = 960, 540, 24
_SAMPLE_RATE = 24_000
_EYE_LINE = 0.42  # from the top, as a share of the picture
_FINE = 1.25  # actors are drawn this much larger than they show, which smooths their edges
_SYLLABLES = (0.0, 0.5, 0.2, 0.5, 0.0, 0.2, 0.5, 0.2)  # how far the mouth opens
_SEMITONES = (0, 4, 7, 9, 7, 4)


def write_film(path: Path) -> None:
    with av.open(path, "w") as container:
        picture = container.add_stream("libx264", RATE, {"preset": "medium", "crf": "28", "g": "96"})
        picture.width, picture.height = WIDTH, HEIGHT
        sound = container.add_stream("aac", _SAMPLE_RATE, layout="mono", bit_rate=16_000)
        for take, shot in enumerate(SHOTS):
            for pixels in _frames(shot, take):
                container.mux(picture.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
            container.mux(sound.encode(_chime(take, shot.seconds)))
        container.mux(picture.encode())
        container.mux(sound.encode())


def write_subtitles(path: Path) -> None:
    subtitles, start = pysubs2.SSAFile(), 0
    for shot in SHOTS:
        end = start + round(1000 * shot.seconds)
        if shot.line:
            subtitles.append(pysubs2.SSAEvent(start + 200, end - 200, shot.line))
        start = end
    subtitles.save(str(path))


def _frames(shot: Shot, take: int) -> Iterator[np.ndarray]:
    backdrop = cv2.GaussianBlur(place(shot.place), (0, 0), 0.5 + 18 * shot.face_height)
    way = -1 if shot.is_reversed else 1
    for frame in range(round(shot.seconds * RATE)):
        time = frame / RATE
        zoom = WIDTH / SIZE[0] * (1.08 + 2 * shot.face_height + 0.015 * time * (not shot.roles))
        spare = zoom * np.array(SIZE) - (WIDTH, HEIGHT)
        corner = spare * (0.5 + way * shot.face_height, 0.5)
        pixels = cv2.warpAffine(backdrop, np.column_stack([zoom * np.eye(2), -corner]), (WIDTH, HEIGHT))
        for position in range(len(shot.roles)):
            _add_actor(pixels, shot, take, position, time)
        yield pixels


def _add_actor(pixels: np.ndarray, shot: Shot, take: int, position: int, time: float) -> None:
    """They face the middle of the picture, turn a little towards the camera, and sway."""
    count, height = len(shot.roles), shot.face_height * HEIGHT
    across = 0.42 if count == 1 else 0.5 + 0.9 * ((position + 0.5) / count - 0.5)
    across = 1 - across if shot.is_reversed else across
    turning = round(4 * np.clip((time - 0.8 - 0.3 * position) / 0.35, 0, 1)) / 4
    yaw = np.sign(0.5 - across) * (0.34 - 0.2 * turning)
    is_speaking = position == 0 and 0.2 < time < shot.seconds - 0.4
    gape = _SYLLABLES[int(9 * time) % len(_SYLLABLES)] if is_speaking else 0.0
    side = round(2.1 * (1 - _EYE_LINE) * HEIGHT * _FINE)
    figure = posed(shot.roles[position], take, yaw, gape, side, side / (height * _FINE))
    sway = np.sin(1.3 * time + take + 2 * position)
    placing = cv2.getRotationMatrix2D((side / 2, side / 2), 1.2 * sway, 1 / _FINE)
    placing[:, 2] += np.array([across * WIDTH - 0.04 * height * sway, _EYE_LINE * HEIGHT]) - side / 2
    placed = cv2.warpAffine(figure, placing, (WIDTH, HEIGHT))
    colours = cv2.transform(placed, np.eye(3, 4) * (MOONLIGHT[:, None] if shot.place == "night" else 1))
    behind = cv2.multiply(pixels, cv2.merge([~placed[..., 3]] * 3), scale=1 / 255)
    cv2.add(colours, behind, pixels)


def _chime(take: int, seconds: float) -> av.AudioFrame:
    """A soft note at each cut."""
    time = np.arange(round(seconds * _SAMPLE_RATE)) / _SAMPLE_RATE
    pitch = 262 * 2 ** (_SEMITONES[take % len(_SEMITONES)] / 12)
    samples = 0.15 * np.sin(2 * np.pi * pitch * time) * np.exp(-3 * time) * np.minimum(time * 100, 1)
    frame = av.AudioFrame.from_ndarray(samples.astype(np.float32)[None], "fltp", "mono")
    frame.sample_rate = _SAMPLE_RATE
    return frame


if __name__ == "__main__":
    write_film(resource("demo.mp4"))
    write_subtitles(resource("demo.srt"))
