"""python -m benchmarks.speed [inputs] [scan] [codecs] [cores] [long] [window] [features]

Run it on a quiet machine with a display, or under xvfb-run. `inputs` only encodes the films.
"""

import sys

from benchmarks.speed import features, inputs, long_film, scans, window

PARTS = {
    "inputs": inputs.make_all,
    "scan": scans.beside_peers,
    "codecs": scans.codecs,
    "cores": scans.cores,
    "long": long_film.measure,
    "window": window.measure,
    "features": features.measure,
}

for name in sys.argv[1:] or PARTS:
    print(f"\n## {name}", flush=True)
    PARTS[name]()
