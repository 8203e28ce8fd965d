"""The labelled films' casts under each distance and each prior, through the engine, scored by the shared tool."""

import json
import runpy
from io import BytesIO

import numpy as np

from benchmarks.aidm.report import PLOTS, table
from benchmarks.aidm.stills import STILLS
from castviewer import api
from castviewer.methods.aidm import MAX_MATRIX_FACES
from castviewer.people.aidm.switches import Switches

_SHARED = STILLS.parent
_FILMS = ("drama", "sitcom-a", "sitcom-b", "steel")
_NO_PRIORS = Switches(deformation=False, speed=False)
_FEW_EXEMPLARS = 100  # the films are short: this prunes them more as 600 prunes a feature film
_VARIANTS = {
    "euclidean": ("euclidean", Switches()),
    "tangent": ("tangent", Switches()),
    "aidm, no priors": ("aidm", _NO_PRIORS),
    "deformation prior": ("aidm", Switches(speed=False)),
    "speed prior": ("aidm", Switches(deformation=False)),
    "both (the default)": ("aidm", Switches()),
    "both and the shot prior": ("aidm", Switches(shot=True)),
    "both, not robust": ("aidm", Switches(robust=False)),
    "unpruned, deformation": ("aidm", Switches(speed=False, exemplars=MAX_MATRIX_FACES)),
    "unpruned, both": ("aidm", Switches(exemplars=MAX_MATRIX_FACES)),
    f"{_FEW_EXEMPLARS} exemplars, deformation": ("aidm", Switches(speed=False, exemplars=_FEW_EXEMPLARS)),
    f"{_FEW_EXEMPLARS} exemplars, both": ("aidm", Switches(exemplars=_FEW_EXEMPLARS)),
}


def run() -> None:
    scorer = runpy.run_path(str(_SHARED / "tools" / "score.py"))
    PLOTS.mkdir(parents=True, exist_ok=True)
    scores = np.empty((len(_VARIANTS), len(_FILMS), 2, 2))  # K chosen or given; f and precision
    titles = []
    for column, film in enumerate(_FILMS):
        truth = scorer["read_truth"](_SHARED / "films" / f"{film}.csv")
        people = len({person for faces in truth.values() for _, person in faces} - {"?", "-"})
        project = PLOTS / f"{film}.cast"
        project.unlink(missing_ok=True)
        with api.open_films([_SHARED / "films" / f"{film}.mp4"], project) as session:
            tracks = session.analyze(_SHARED / "models").tracks.values()
            titles.append(f"{film} ({sum(len(track.faces) for track in tracks)} faces)")
            for row, (method, switches) in enumerate(_VARIANTS.values()):
                session.priors.switch(**switches._asdict())
                for given, wanted in enumerate((None, people)):
                    session.choose_method(method, wanted)
                    session.export("json", exported := BytesIO())
                    score = scorer["score"](json.loads(exported.getvalue()), truth)
                    scores[row, column, given] = score["f"], score["precision"]
    rows = [
        (name, *(f"{f:.2f}" for f in films[:, 0, 0]), *(f"{mean:.2f}" for mean in films.mean(axis=0).ravel()[:3]))
        for name, films in zip(_VARIANTS, scores, strict=True)
    ]
    table("B-cubed f, K chosen", ["distance", *titles, "mean", "mean precision", "mean f, K given"], rows)
