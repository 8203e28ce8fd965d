"""The shared still images, as 81 x 81 crops."""

import csv
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.films import SHARED
from castviewer.methods.aidm import CROP_SIZE, DeformationPrior, fit_prior

STILLS = SHARED / "stills"

# LFW is centred and scaled by its detector, so one window suits every photograph.
_LFW_CENTRE, _LFW_HALF_SIDE = 124.5, 80
_MIDDLE = (CROP_SIZE - 1) / 2


def lfw_crop(photo: np.ndarray, warp: np.ndarray | None = None) -> np.ndarray:
    """The face in a photograph. A warp is applied to the whole photograph, so no edge comes into view."""
    to_unit = np.array([[1 / _MIDDLE, 0, -1], [0, 1 / _MIDDLE, -1], [0, 0, 1]])
    to_photo = np.array([[_LFW_HALF_SIDE, 0, _LFW_CENTRE], [0, _LFW_HALF_SIDE, _LFW_CENTRE]])
    matrix = to_photo @ (to_unit if warp is None else warp @ to_unit)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(photo, matrix, (CROP_SIZE, CROP_SIZE), flags=flags, borderMode=cv2.BORDER_REPLICATE)


@cache
def lfw_photos() -> tuple[np.ndarray, np.ndarray]:
    """800 grey photographs and their people."""
    paths = sorted((STILLS / "lfw").glob("*/*.jpg"))
    if not paths:
        raise SystemExit(f"This part needs the still images in {STILLS}.")
    photos = np.array([cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths])
    return photos, np.unique([path.parent.name for path in paths], return_inverse=True)[1]


def lfw() -> tuple[np.ndarray, np.ndarray]:
    photos, people = lfw_photos()
    return np.array([lfw_crop(photo) for photo in photos]), people


def orl() -> tuple[np.ndarray, np.ndarray]:
    with np.load(STILLS / "orl_112x92.npz") as data:
        crops = [cv2.resize(image, (CROP_SIZE, CROP_SIZE), interpolation=cv2.INTER_AREA) for image in data["images"]]
        return np.array(crops), data["labels"]


def lfw_landmarks() -> tuple[list[Path], np.ndarray]:
    """300 photographs, and the eyes and mouth (300, 3, 2) that Sun, Wang and Tang (2013) labelled, in pixels."""
    with (STILLS / "lfw_landmarks" / "landmarks.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    names = ("left_eye", "right_eye", "left_mouth", "right_mouth")
    marks = np.array([[[row[f"{name}_{axis}"] for axis in "xy"] for name in names] for row in rows], float)
    points = np.stack([marks[:, 0], marks[:, 1], marks[:, 2:].mean(axis=1)], axis=1)
    return [STILLS / "lfw_landmarks" / row["file"] for row in rows], points


def lfw_prior() -> DeformationPrior:
    return fit_prior(((lfw_landmarks()[1] - _LFW_CENTRE) / _LFW_HALF_SIDE + 1) * _MIDDLE)
