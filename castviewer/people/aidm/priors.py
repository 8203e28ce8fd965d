"""A project's settings for the method `aidm`: which priors are on, and which deformation prior it uses."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from castviewer.common.boxes import Box
from castviewer.common.folders import resource
from castviewer.methods.aidm import CROP_MARGIN, CROP_SIZE, EXEMPLARS, GENERIC_PRIOR, DeformationPrior
from castviewer.project.cast import Cast
from castviewer.project.project import Project

SETTING = "aidm"


class Switches(NamedTuple):
    deformation: bool = True
    speed: bool = True
    shot: bool = False
    robust: bool = True
    exemplars: int = EXEMPLARS  # how many faces pruning keeps


def switches_of(project: Project) -> Switches:
    return Switches(**project.setting(SETTING, {}))


def detector_family(cast: Cast) -> str:
    """The scan's detector without its version, such as "yunet"; empty before any scan."""
    return next((film.detector.partition("-")[0] for film in cast.films.values() if film.detector), "")


@cache
def default_prior(family: str) -> DeformationPrior:
    fitted = json.loads(resource("priors.json").read_bytes())["detectors"]
    return DeformationPrior.from_dict(fitted[family]) if family in fitted else GENERIC_PRIOR


def memory_key(cast: Cast) -> str:
    """Where the applied prior is stored. A prior describes one detector's crops, so each detector has its own."""
    return f"deformation prior/{detector_family(cast)}"


def applied_prior(cast: Cast) -> DeformationPrior | None:
    values = cast.verdicts.remembered.get(memory_key(cast))
    return DeformationPrior.from_dict(values) if values else None


def prior_in_use(cast: Cast) -> DeformationPrior:
    return applied_prior(cast) or default_prior(detector_family(cast))


def crop_pixels(points: np.ndarray, box: Box, aspect: float) -> np.ndarray:
    """Convert points (..., 2) from fractions of the picture to pixels of the method's crop around `box`."""
    region = box.square(aspect, CROP_MARGIN)
    return (points - region[:2]) / region[2:] * CROP_SIZE - 0.5
