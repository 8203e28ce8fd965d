"""Affine invariant clustering and cast listing (Fitzgibbon and Zisserman, 2002). See docs/aidm.md."""

from castviewer.methods.aidm.alignment import METHODS
from castviewer.methods.aidm.cast import SET_ASIDE, CastList, list_cast
from castviewer.methods.aidm.deformation import GENERIC_PRIOR, DeformationPrior, Problem, check_landmarks, fit_prior
from castviewer.methods.aidm.distances import MAX_MATRIX_FACES, Explanation, FaceDistances, Settings, Terms
from castviewer.methods.aidm.preprocessing import CROP_MARGIN, CROP_SIZE, preprocess
from castviewer.methods.aidm.sightings import Sightings
from castviewer.methods.aidm.warps import PARAMETER_NAMES, warp_image

__all__ = [
    "CROP_MARGIN",
    "CROP_SIZE",
    "GENERIC_PRIOR",
    "MAX_MATRIX_FACES",
    "METHODS",
    "PARAMETER_NAMES",
    "SET_ASIDE",
    "CastList",
    "DeformationPrior",
    "Explanation",
    "FaceDistances",
    "Problem",
    "Settings",
    "Sightings",
    "Terms",
    "check_landmarks",
    "fit_prior",
    "list_cast",
    "preprocess",
    "warp_image",
]
