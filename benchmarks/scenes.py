"""Scene boundaries against model-labelled ones, beside fixed windows.

    python -m benchmarks.scenes ensemble.cast costume.cast old-print.cast

Each project is a scan of the long film that its file is named after.
"""

import json
import sys
from pathlib import Path

import numpy as np

import castviewer
from castviewer.project.scenes import scene_starts, shot_looks

LABELS = json.loads(Path(__file__).with_name("scene_labels.json").read_text())
TOLERANCE = 5.0  # seconds
PENALTIES = np.arange(8, 41) / 40
WINDOWS = range(20, 201, 5)


def boundary_f(found, labelled):
    """Each found boundary can match one label."""
    free, hits = list(found), 0
    for time in labelled:
        nearest = min(free, key=lambda each: abs(each - time), default=np.inf)
        if abs(nearest - time) <= TOLERANCE:
            free.remove(nearest)
            hits += 1
    return 2 * hits / (len(found) + len(labelled))


def overlap_f(found, labelled, duration):
    """The harmonic mean of purity and coverage: the time that each scene shares with its best match."""
    ours, theirs = (np.array([0, *starts, duration]) for starts in (found, labelled))
    shared = np.maximum(np.minimum(ours[1:, None], theirs[1:]) - np.maximum(ours[:-1, None], theirs[:-1]), 0)
    purity, coverage = shared.max(axis=1).sum(), shared.max(axis=0).sum()
    return 2 * purity * coverage / (purity + coverage) / duration


def windows(film, seconds):
    """Each boundary is moved to the nearest cut."""
    times = np.arange(seconds, film.duration, seconds)
    return sorted({min(film.cuts, key=lambda cut: abs(cut - time)) for time in times})


def scores(film, candidates):
    labelled = LABELS[film.path.stem]
    return np.array([(boundary_f(each, labelled), overlap_f(each, labelled, film.duration)) for each in candidates])


def held_out(by_film, name):
    """The film's scores with the setting that is best on the others."""
    return by_film[name][sum(each for other, each in by_film.items() if other != name).sum(axis=1).argmax()].round(2)


def main(paths):
    ours, fixed = {}, {}
    for path in paths:
        with castviewer.open(path) as session:
            [film] = session.cast.films.values()
            looks = shot_looks(session.project, session.cast, film)
        ours[film.path.stem] = scores(film, [scene_starts(film, looks, penalty) for penalty in PENALTIES])
        fixed[film.path.stem] = scores(film, [windows(film, seconds) for seconds in WINDOWS])
    print("Boundary F and overlap F: ours | fixed windows | the film's own best window for each score")
    for name in ours:
        print(f"{name}: {held_out(ours, name)} | {held_out(fixed, name)} | {fixed[name].max(axis=0).round(2)}")
    print("The penalty fitted on all:", PENALTIES[sum(ours.values()).sum(axis=1).argmax()])


if __name__ == "__main__":
    main(sys.argv[1:])
