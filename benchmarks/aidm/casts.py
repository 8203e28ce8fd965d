"""Cast lists of still images under each distance, with the matrices of figure 6 and the faces of figure 5."""

import numpy as np

from benchmarks.aidm.report import panels, table
from benchmarks.aidm.stills import lfw, lfw_prior, orl
from castviewer.methods.aidm import GENERIC_PRIOR, DeformationPrior, FaceDistances, Settings, list_cast, preprocess
from castviewer.methods.scores import b_cubed

_PEOPLE = 20


def variants(prior: DeformationPrior) -> dict[str, Settings]:
    return {
        "euclidean": Settings("euclidean"),
        "tangent": Settings("tangent"),
        "aidm, no prior": Settings(deformation=None, robust=False),
        "aidm, prior": Settings(deformation=prior, robust=False),
        "aidm, prior, robust": Settings(deformation=prior),
    }


def run() -> None:
    for name, (crops, people), prior in (("ORL", orl(), GENERIC_PRIOR), ("LFW", lfw(), lfw_prior())):
        crops, people = crops[people < _PEOPLE], people[people < _PEOPLE]
        rows = []
        with panels(f"matrices-{name.lower()}", len(variants(prior))) as axes:
            for axis, (variant, settings) in zip(axes, variants(prior).items(), strict=True):
                matrix = FaceDistances(crops, None, settings).matrix().total
                axis.imshow(matrix, cmap="gray")
                axis.set_title(variant)
                nearest = np.mean(people[matrix.argsort(axis=1)[:, 1]] == people)
                casts = [
                    list_cast(crops, None, settings, people=_PEOPLE, suppress_duplicates=False),
                    list_cast(crops, None, settings, people=_PEOPLE),
                    list_cast(crops, None, settings),
                ]
                rows.append((variant, nearest, *(b_cubed(people, c.labels).f for c in casts), len(casts[-1].medoids)))
        columns = ["distance", "nearest is right", "f: PAM", "f: joined", "f: K chosen", "K chosen"]
        table(f"{name}: {len(crops)} faces of {_PEOPLE} people", columns, rows)
    with panels("preprocessing", 5, 2) as axes:
        for axis, image in zip(axes.flat, [*crops[::80], *preprocess(crops[::80])], strict=True):
            axis.imshow(image, cmap="gray")
            axis.set_axis_off()
