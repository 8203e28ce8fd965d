"""Affine invariant clustering and cast listing (Fitzgibbon and Zisserman, 2002). See docs/aidm.md."""

from castviewer.methods.aidm.alignment import METHODS
from castviewer.methods.aidm.cast import SET_ASIDE, CastList, cluster_faces, list_cast
from castviewer.methods.aidm.deformation import GENERIC_PRIOR, DeformationPrior, Problem, check_landmarks, fit_prior
from castviewer.methods.aidm.distances import MAX_MATRIX_FACES, SPEED_SHARE, Explanation, FaceDistances, Settings, Terms
from castviewer.methods.aidm.neighbours import Neighbours, find_neighbours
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
    "SPEED_SHARE",
    "CastList",
    "DeformationPrior",
    "Explanation",
    "FaceDistances",
    "Neighbours",
    "Problem",
    "Settings",
    "Sightings",
    "Terms",
    "check_landmarks",
    "cluster_faces",
    "find_neighbours",
    "fit_prior",
    "list_cast",
    "preprocess",
    "warp_image",
]
