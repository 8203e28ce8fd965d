"""Covariance profiles (Anoop, Mitra, Bonde, Bhattacharyya and Ramakrishnan, 2012). See docs/cp.md."""

from castviewer.methods.cp.features import (
    CROP_SCALE,
    REGIONS,
    STILLS,
    TRACKS,
    Descriptor,
    Recipe,
    gabor_features,
    map_covariances,
    region_covariances,
)
from castviewer.methods.cp.profiles import covariance_profile, diagonality, family_distance, family_score
from castviewer.methods.cp.recognition import GeodesicRecogniser, ProfileRecogniser, Recogniser, SparseRecogniser
from castviewer.methods.cp.tracks import (
    METHODS,
    Explanation,
    describe_maps,
    describe_track,
    explain_pair,
    track_distances,
)
