"""The labelled films' casts under each distance and each prior, through the engine, scored by the shared tool."""

import numpy as np

from benchmarks.aidm.report import table
from benchmarks.films import FILMS, labels, scanned, score
from castviewer.methods.aidm import MAX_MATRIX_FACES
from castviewer.people.aidm.priors import Switches

_NO_PRIORS = Switches(deformation=False, speed=False)
_FEW_EXEMPLARS = 100  # the films are short: this prunes them more as 600 prunes a feature film
_VARIANTS = {
    "euclidean": ("euclidean", Switches()),
    "tangent": ("tangent", Switches()),
    "aidm, no priors": ("aidm-paper", _NO_PRIORS),
    "deformation prior": ("aidm-paper", Switches(speed=False)),
    "speed prior": ("aidm-paper", Switches(deformation=False)),
    "both (the default)": ("aidm-paper", Switches()),
    "both and the shot prior": ("aidm-paper", Switches(shot=True)),
    "both, not robust": ("aidm-paper", Switches(robust=False)),
    "unpruned, deformation": ("aidm-paper", Switches(speed=False, exemplars=MAX_MATRIX_FACES)),
    "unpruned, both": ("aidm-paper", Switches(exemplars=MAX_MATRIX_FACES)),
    f"{_FEW_EXEMPLARS} exemplars, deformation": ("aidm-paper", Switches(speed=False, exemplars=_FEW_EXEMPLARS)),
    f"{_FEW_EXEMPLARS} exemplars, both": ("aidm-paper", Switches(exemplars=_FEW_EXEMPLARS)),
}


def run() -> None:
    scores = np.empty((len(_VARIANTS), len(FILMS), 2, 2))  # K chosen or given; f and precision
    titles = []
    for column, film in enumerate(FILMS):
        people = len({person for faces in labels(film).values() for _, person in faces} - {"?", "-"})
        with scanned(film) as session:
            tracks = session.cast.tracks.values()
            titles.append(f"{film} ({sum(len(track.faces) for track in tracks)} faces)")
            for row, (method, switches) in enumerate(_VARIANTS.values()):
                session.priors.switch(**switches._asdict())
                for given, wanted in enumerate((None, people)):
                    session.choose_method(method, wanted)
                    session.regroup()
                    figures = score(session, film)
                    scores[row, column, given] = figures["f"], figures["precision"]
    rows = [
        (name, *(f"{f:.2f}" for f in films[:, 0, 0]), *(f"{mean:.2f}" for mean in films.mean(axis=0).ravel()[:3]))
        for name, films in zip(_VARIANTS, scores, strict=True)
    ]
    table("B-cubed f, K chosen", ["distance", *titles, "mean", "mean precision", "mean f, K given"], rows)
