"""How much each cue counts. `python -m benchmarks.fitting` finds the weights from labelled films.

Each of the four small models is a logistic regression: its weighted cues add up to log odds.
"""

import json
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from castviewer.common.folders import resource

FILE = "grouping.json"

Model = Mapping[str, float]
"""By cue, its weight."""


class Weights(NamedTuple):
    scene: Model  # two tracks near in time are one person, without a look at their faces
    merge: Model  # two groups are one person
    place: Model  # a single track belongs in a group
    listing: Model  # a group shows somebody that a viewer could place


@cache
def fitted(is_built_in: bool) -> Weights:
    """One set serves every downloaded embedder, as no cue is in an embedder's own units."""
    return Weights(**json.loads(resource(FILE).read_text(encoding="utf-8"))[kind(is_built_in)])


def kind(is_built_in: bool) -> str:
    return "built-in" if is_built_in else "downloaded"


def log_odds(model: Model, cues: Mapping[str, np.ndarray]) -> np.ndarray:
    return np.sum([weight * cues[name] for name, weight in model.items()], axis=0)
