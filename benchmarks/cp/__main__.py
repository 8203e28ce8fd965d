"""Covariance profiles: the paper's tables and plots, and speed. Plots go to build/cp/."""

from benchmarks.cp import clustering, recognition, scale, speed, tracking
from benchmarks.parts import run_parts

PARTS = {
    "films": clustering.labelled_films,
    "objects": clustering.objects,
    "recognition": recognition.table,
    "training": recognition.training_size,
    "tracking": tracking.main,
    "same-object": clustering.same_object,
    "speed": speed.main,
    "scale": scale.main,
}

run_parts(PARTS, __doc__)
