"""Which parts of affine invariant clustering a project uses."""

from typing import NamedTuple

from castviewer.methods.aidm.neighbours import EXEMPLARS
from castviewer.project.project import Project

SETTING = "aidm"


class Switches(NamedTuple):
    deformation: bool = True
    speed: bool = True
    shot: bool = False
    robust: bool = True
    exemplars: int = EXEMPLARS  # the faces that pruning keeps


def switches_of(project: Project) -> Switches:
    return Switches(**project.setting(SETTING, {}))
