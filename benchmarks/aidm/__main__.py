"""Affine invariant clustering: the paper's tables and plots, and speed. Plots go to build/aidm/."""

from benchmarks.aidm import casts, films, shapes, speed, warps
from benchmarks.parts import run_parts

PARTS = {
    "shapes": shapes.run,
    "warps": warps.growing,
    "divergence": warps.divergence,
    "occlusion": warps.occlusion,
    "stills": casts.run,
    "films": films.run,
    "speed": speed.run,
    "growth": speed.growth,
}

run_parts(PARTS, __doc__)
