"""One step's pictures for each network, and how wrong it is about them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from training.chance import Chance
from training.portraits import portrait
from training.scenes import Props, scene
from training.stock import Family

_SCENES = 32
_FALSE_ALARM_WEIGHT = 3
_SHAPE_WEIGHTS = torch.tensor([0.5, 0.5, 1, 1, *[1.2] * 10, 0.5])
_FAMILIES = 40
_SHARPNESS = 18


def detection_loss(network: nn.Module, props: Props, now: Chance) -> torch.Tensor:
    pictures, wanted = map(np.array, zip(*(scene(props, now) for _ in range(_SCENES)), strict=True))
    got, wanted = _run(network, pictures), torch.from_numpy(wanted)
    faces, nothing = wanted[..., 0] > 0, wanted[..., 0] == 0
    misses, false_alarms = functional.softplus(-got[..., 0][faces]), functional.softplus(got[..., 0][nothing])
    misshapen = (got[faces] - wanted[faces])[:, 1:].abs() * _SHAPE_WEIGHTS
    return (misses.sum() + _FALSE_ALARM_WEIGHT * false_alarms.sum() + misshapen.sum()) / len(misses)


def identity_loss(
    network: nn.Module, families: Sequence[Family], backdrops: Sequence[np.ndarray], now: Chance
) -> torch.Tensor:
    """Each view must find its person's other view among those of their siblings and of strangers."""
    people = [views for row in now.random.choice(len(families), _FAMILIES, replace=False) for views in families[row]]
    pairs = [views[row] for views in people for row in now.random.choice(len(views), 2, replace=False)]
    vectors = functional.normalize(_run(network, np.array([portrait(view, backdrops, now) for view in pairs])))
    likeness = (_SHARPNESS * vectors @ vectors.T).fill_diagonal_(-torch.inf)
    return functional.cross_entropy(likeness, torch.arange(len(pairs)) ^ 1)


def _run(network: nn.Module, pictures: np.ndarray) -> torch.Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        return network(torch.from_numpy(pictures)).float()
