"""Switching and teaching the priors of affine invariant clustering."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from castviewer.engine.research.figures import PriorEffect, prior_effect
from castviewer.engine.research.landmarks import POINTS, Point, in_crop, labelled_faces
from castviewer.errors import CastviewerError
from castviewer.methods.aidm import MAX_MATRIX_FACES, DeformationPrior, Problem, check_landmarks, fit_prior
from castviewer.people.aidm import priors
from castviewer.people.aidm.priors import SETTING, Switches, switches_of
from castviewer.people.evidence import Evidence
from castviewer.project.editor import Editor
from castviewer.project.project import Project
from castviewer.project.records import Mark

_MAX_COORDINATE = 10.0  # in picture widths or heights; a face may lie partly outside its picture


class PriorFit(NamedTuple):
    """A prior fitted to the landmarks placed so far."""

    prior: DeformationPrior  # the detector's default until two faces count
    labelled: int
    left_out: int  # of those: collinear points, outliers and heads that tilt far
    is_learnt: bool


class Priors:
    """The next `regroup` follows any change made here, if the method is `aidm` or `aidm-paper`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._edit = Editor(project)

    @property
    def switches(self) -> Switches:
        return switches_of(self._project)

    @property
    def detector(self) -> str:
        """The family of the project's detector. A deformation prior holds for one."""
        return priors.detector_family(self._project.cast)

    @property
    def default(self) -> DeformationPrior:
        return priors.default_prior(self.detector)

    @property
    def applied(self) -> DeformationPrior | None:
        return priors.applied_prior(self._project.cast)

    @property
    def in_use(self) -> DeformationPrior:
        return priors.prior_in_use(self._project.cast)

    def switch(self, **changes: bool | int) -> None:
        """Change fields of `Switches`. Like the method, they are settings, outside the undo history."""
        for name, value in changes.items():
            if name not in Switches._fields:
                raise CastviewerError(f"There is no switch called {name}: choose from {', '.join(Switches._fields)}.")
            if name == "exemplars" and not (type(value) is int and 1 <= value <= MAX_MATRIX_FACES):
                raise CastviewerError(f"The number of exemplars must be from 1 to {MAX_MATRIX_FACES:,}.")
            if name != "exemplars" and not isinstance(value, bool):
                raise CastviewerError(f"The switch {name} must be True or False.")
        with self._project.changing():
            self._project.change_setting(SETTING, self._project.setting(SETTING, {}) | changes)

    def place(self, mark: Mark, points: Sequence[Point], moved: Sequence[bool]) -> Problem | None:
        """Store up to three points of a face, in fractions of the picture. With all three, returns any problem."""
        if len(points) > len(POINTS) or len(moved) != len(points) or not are_near_picture(points):
            raise CastviewerError("Landmarks are up to three points in fractions of the picture, each moved or not.")
        self._edit.place_landmarks(mark, points, moved)
        cast = self._project.cast
        pixels = in_crop(cast, mark, points)
        if pixels is None:
            return None
        return check_landmarks([*(face.pixels for face in labelled_faces(cast)), pixels], self.default)[-1]

    def learn(self) -> PriorFit:
        """Fit a prior to the landmarks. Nothing changes until it is applied."""
        faces, default = labelled_faces(self._project.cast), self.default
        points = [face.pixels for face in faces]
        prior = fit_prior(points, np.logical_not([face.decision.moved for face in faces]), default)
        left_out = sum(problem not in (None, Problem.SWAPPED_EYES) for problem in check_landmarks(points, default))
        return PriorFit(prior, len(faces), left_out, prior is not default)

    def effect(self) -> PriorEffect:
        """Pairs of faces aligned with no prior, with the default and, if there is one, with the user's."""
        project, fit = self._project, self.learn()
        own = fit.prior if fit.is_learnt else self.applied
        return prior_effect(Evidence(project, project.cast, ()), [None, self.default, *filter(None, [own])])

    def apply(self, prior: DeformationPrior | None = None) -> None:
        """Use this prior, or else the one fitted to the landmarks. It can be undone."""
        if prior is None:
            fit = self.learn()
            if not fit.is_learnt:
                raise CastviewerError("A prior needs the eyes and mouth of at least two faces.")
            prior = fit.prior
        self._edit.remember("Apply a prior", priors.memory_key(self._project.cast), prior.to_dict())

    def reset(self) -> None:
        """Go back to the detector's default prior. The landmarks stay."""
        if self.applied:
            self._edit.remember("Use the default prior", priors.memory_key(self._project.cast), None)


def are_near_picture(points: Sequence[Point]) -> bool:
    return all(abs(value) < _MAX_COORDINATE for point in points for value in point)
