"""The deformation prior that holds for a cast: the one that the user applied, or its detector's default."""

import json
from functools import cache

import numpy as np

from castviewer.boxes import Box
from castviewer.methods.aidm import CROP_MARGIN, CROP_SIZE, GENERIC_PRIOR, DeformationPrior
from castviewer.project.cast import Cast
from castviewer.resources import resource


def detector_family(cast: Cast) -> str:
    """That of the detector which scanned the films; empty before any scan. A detector's name starts with it."""
    return next((film.detector.partition("-")[0] for film in cast.films.values() if film.detector), "")


@cache
def default_prior(family: str) -> DeformationPrior:
    fitted = json.loads(resource("priors.json").read_bytes())["detectors"]
    return DeformationPrior.from_dict(fitted[family]) if family in fitted else GENERIC_PRIOR


def memory_key(cast: Cast) -> str:
    """A prior describes one detector's crops, so each detector has its own."""
    return f"deformation prior/{detector_family(cast)}"


def applied_prior(cast: Cast) -> DeformationPrior | None:
    values = cast.verdicts.remembered.get(memory_key(cast))
    return DeformationPrior.from_dict(values) if values else None


def prior_in_use(cast: Cast) -> DeformationPrior:
    return applied_prior(cast) or default_prior(detector_family(cast))


def crop_pixels(points: np.ndarray, box: Box, aspect: float) -> np.ndarray:
    """Points (..., 2) in fractions of the picture, in the pixels of the crop that the method takes of `box`."""
    region = box.square(aspect, CROP_MARGIN)
    return (points - region[:2]) / region[2:] * CROP_SIZE - 0.5
