"""python -m benchmarks.cp [PART]"""

import argparse

from benchmarks.cp import clustering, finding, recognition, scale, speed, tracking

PARTS = {
    "films": clustering.labelled_films,
    "objects": clustering.objects,
    "recognition": recognition.table,
    "training": recognition.training_size,
    "tracking": tracking.main,
    "same-object": clustering.same_object,
    "finding": finding.main,
    "speed": speed.main,
    "scale": scale.main,
}

parser = argparse.ArgumentParser(description="Covariance profiles: the paper's tables and plots, and speed.")
parser.add_argument("part", nargs="?", choices=PARTS, help="all of them by default")
chosen = parser.parse_args().part
for name in [chosen] if chosen else PARTS:
    PARTS[name]()
