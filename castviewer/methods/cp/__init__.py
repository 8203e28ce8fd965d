"""Covariance profiles (Anoop, Mitra, Bonde, Bhattacharyya and Ramakrishnan, 2012) and their baselines."""

from castviewer.methods.cp.compare import METHODS, describe_track, track_distances
from castviewer.methods.cp.distances import diagonality, family_distance, family_score
from castviewer.methods.cp.features import (
    CROP_SCALE,
    REGIONS,
    STILLS,
    TRACKS,
    Recipe,
    gabor_features,
    region_covariances,
)
from castviewer.methods.cp.pham import covariance_profile
from castviewer.methods.cp.pruning import Descriptor
from castviewer.methods.cp.recognition import GeodesicRecogniser, ProfileRecogniser, Recogniser, SparseRecogniser
from castviewer.methods.cp.tracks import Explanation, explain_pair

__all__ = [
    "CROP_SCALE",
    "METHODS",
    "REGIONS",
    "STILLS",
    "TRACKS",
    "Descriptor",
    "Explanation",
    "GeodesicRecogniser",
    "ProfileRecogniser",
    "Recipe",
    "Recogniser",
    "SparseRecogniser",
    "covariance_profile",
    "describe_track",
    "diagonality",
    "explain_pair",
    "family_distance",
    "family_score",
    "gabor_features",
    "region_covariances",
    "track_distances",
]
