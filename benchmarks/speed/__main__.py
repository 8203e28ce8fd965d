"""Run it on a quiet machine with a display, or under xvfb-run. `inputs` only encodes the films."""

from benchmarks.parts import run_parts
from benchmarks.speed import cores, features, inputs, long_film, window

PARTS = {
    "inputs": inputs.make_all,
    "cores": cores.measure,
    "long": long_film.measure,
    "window": window.measure,
    "features": features.measure,
}

if __name__ == "__main__":
    run_parts(PARTS, __doc__)
