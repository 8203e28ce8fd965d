"""Affine invariant clustering and cast listing (Fitzgibbon and Zisserman, 2002). See docs/aidm.md."""

from castviewer.methods.aidm._graph import SET_ASIDE, Neighbours
from castviewer.methods.aidm._preprocessing import CROP_MARGIN, CROP_SIZE, preprocess, pyramids
from castviewer.methods.aidm._warps import EXTREME_WARP, PARAMETER_NAMES, warp_image, warped_halfway
from castviewer.methods.aidm.alignment import METHODS
from castviewer.methods.aidm.cast import EXEMPLARS, CastList, cluster_faces, find_neighbours, list_cast, top_medoids
from castviewer.methods.aidm.deformation import GENERIC_PRIOR, DeformationPrior, Problem, check_landmarks, fit_prior
from castviewer.methods.aidm.distances import (
    MAX_MATRIX_FACES,
    SPEED_SHARE,
    Explanation,
    FaceDistances,
    Settings,
    Terms,
    explanation,
)
from castviewer.methods.aidm.maps import align_maps, map_distances
from castviewer.methods.aidm.sightings import Sightings
