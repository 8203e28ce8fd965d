"""The prior that the landmarks teach, live, and the button that applies it."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtGui import QImage, QShowEvent

from castviewer.engine.research.priors import PriorFit
from castviewer.faces import crops
from castviewer.gui.distances.scoreboard import can_score, show_scores
from castviewer.gui.landmarks.figures import SAMPLES, WIDTH, Leads, Spread, Warps
from castviewer.gui.look.arrays import array_image
from castviewer.gui.look.wording import counted
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, button, column, row
from castviewer.gui.widgets.scroller import scroller
from castviewer.methods.aidm import warp_image
from castviewer.people.aidm.faces import method_crop
from castviewer.people.aidm.priors import applied_prior, default_prior, detector_family
from castviewer.people.methods import METHODS

_METHOD = "aidm"
_MARGIN = 18


class PriorPanel(Panel):
    learnt = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(role="side")
        self.lesson: PriorFit | None = None
        self.warps, self.spread = Warps(), Spread()
        self.tools = row(spacing=0)
        self._document = document
        self._worker = document.worker("prior", self)
        self._is_learning = False
        self._basis, self._grouping = Label(role="caption", wrap=True), Label(role="caption", wrap=True)
        self._apply = button("Apply the Prior", self.apply, "primary")
        self.scores = button("Scores…", lambda: show_scores(self, document))
        self._regroup = button("Regroup by Affine Invariant", self._choose_method, "quiet")
        self._reset = button("Use the Default", self.reset, "quiet")
        content = column(
            Label("Deformation prior", "title"),
            self._basis,
            4,
            self.warps,
            Label("One face, warped as the prior expects.", "caption"),
            8,
            row(Label("Spread", "heading"), STRETCH, Label("The tick is the default", "caption"), 10),
            self.spread,
            8,
            row(Label("Cast", "heading"), STRETCH, self._regroup),
            Leads(document),
            STRETCH,
            margins=(_MARGIN, 16, _MARGIN - 10, 0),
            spacing=6,
        )
        others = row(self.tools, STRETCH, self._reset)
        buttons = column(
            self._grouping, row(self._apply, self.scores), others, margins=(_MARGIN, 10, _MARGIN, 8), spacing=6
        )
        self.setLayout(column(scroller(content), Panel(buttons, "foot"), margins=(1, 0, 0, 0), spacing=0))
        self.setFixedWidth(WIDTH + 2 * _MARGIN + 1)
        document.cast_changed.connect(self._learn)
        document.analysis.changed.connect(self._learn)

    @property
    def can_apply(self) -> bool:
        return bool(self.lesson and self.lesson.is_learnt) and not (self._is_applied() and self._is_on())

    def apply(self) -> None:
        """The method stays as it is, so the cast changes only if the affine invariant method groups it."""
        session = self._document.session

        def change() -> None:
            with session.project.changing():
                session.priors.apply()
                session.priors.switch(deformation=True)

        self._document.edit(lambda _: change())

    def reset(self) -> None:
        self._document.edit(lambda _: self._document.session.priors.reset())

    def showEvent(self, event: QShowEvent) -> None:
        self._learn()

    def _choose_method(self) -> None:
        document, session = self._document, self._document.session
        former = session.method

        def choose(method: str, then: Callable[[object], object] | None = None) -> None:
            document.edit(lambda _: session.choose_method(method, session.people_wanted), then)

        text = f"The cast is now grouped by the method “{METHODS[_METHOD].title}”."
        choose(
            _METHOD, lambda _: document.notices.tell(text, (f"Back to {METHODS[former].title}", lambda: choose(former)))
        )

    def _is_applied(self) -> bool:
        applied = applied_prior(self._document.cast)
        return bool(applied and self.lesson and np.allclose(applied.covariance, self.lesson.prior.covariance))

    def _is_on(self) -> bool:
        return self._document.session.priors.switches.deformation

    def _learn(self) -> None:
        if self._is_learning or not self.isVisible():
            return
        self._is_learning = True
        session, cast = self._document.session, self._document.cast

        def work() -> tuple[PriorFit, list[QImage]]:
            lesson = session.priors.learn()
            faces = (track.best_face for track in cast.tracks.values() if track.origin != "object")
            if (face := max(faces, key=lambda face: face.quality, default=None)) is None:
                return lesson, []
            grey = method_crop(crops.decode(session.crop(face.id)))
            return lesson, [array_image(warp_image(grey, warp)) for warp in lesson.prior.sample_warps(SAMPLES)]

        def done(result: tuple[PriorFit, list[QImage]]) -> None:
            self._is_learning = False
            self._show(*result)
            if cast is not self._document.cast:
                self._learn()

        self._worker.submit(work, done)

    def _show(self, lesson: PriorFit, images: list[QImage]) -> None:
        cast = self._document.cast
        self.lesson, self.warps.images = lesson, images
        self.spread.learnt = lesson.prior.spread.tolist()
        self.spread.default = default_prior(detector_family(cast)).spread.tolist()
        left_out = f", leaving out {lesson.left_out:,}" if lesson.left_out else ""
        self._basis.setText(
            f"Learnt from {counted(lesson.prior.faces, 'face')}{left_out}."
            if lesson.is_learnt
            else "The detector's default, until you mark two faces."
        )
        self._grouping.setText(self._use_text())
        self._apply.setEnabled(self.can_apply)
        self.scores.setEnabled(can_score(self._document))
        self._regroup.setVisible(self._is_applied() and self._document.session.method != _METHOD)
        self._reset.setVisible(applied_prior(cast) is not None)
        self.update()
        self.learnt.emit()

    def _use_text(self) -> str:
        applied, method = applied_prior(self._document.cast), self._document.session.method
        if not self._is_on():
            prior = "no deformation prior"
        elif applied:
            prior = "this prior" if self._is_applied() else f"a prior from {counted(applied.faces, 'face')}"
        else:
            prior = "the default prior"
        cast = "and groups the cast." if method == _METHOD else f"but the cast stays with “{METHODS[method].title}”."
        return f"“{METHODS[_METHOD].title}” uses {prior}, {cast}"
