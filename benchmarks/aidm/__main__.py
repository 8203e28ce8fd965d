"""`python -m benchmarks.aidm [part ...]`: all parts by default. Plots go to build/aidm/."""

import argparse

from benchmarks.aidm import casts, films, shapes, speed, warps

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

parser = argparse.ArgumentParser(prog="python -m benchmarks.aidm", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(PARTS))
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"no part is called {', '.join(unknown)}; choose from {', '.join(PARTS)}")
for part in chosen:
    PARTS[part]()
