"""The prior that the landmarks teach, live, and the button that applies it."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from castviewer.api import METHODS, Job, Proposal
from castviewer.api.research import PriorFit, applied_prior, corrected_tracks, sample_warps, use_learnt_prior
from castviewer.common.wording import counted
from castviewer.gui.cast.proposal_strip import ProposalStrip
from castviewer.gui.distances.scoreboard import can_score, show_scores
from castviewer.gui.distances.trial import Trial
from castviewer.gui.landmarks.effect import EffectDialog
from castviewer.gui.look.painting import CENTRE, RIGHT, SMOOTH, fill, paint_face, write
from castviewer.gui.look.people import paint_portrait
from castviewer.gui.look.theme import colours, font
from castviewer.gui.state.document import Document
from castviewer.gui.state.latest import Latest
from castviewer.gui.state.thumbnails import array_image
from castviewer.gui.widgets.parts import STRETCH, Label, Panel, button, column, row, scroller
from castviewer.methods.aidm import PARAMETER_NAMES, DeformationPrior

_METHOD = "aidm"
_MARGIN = 18
WIDTH = 288
SAMPLES = 10

_COLUMNS = 5
_GAP = 6
_TILE = (WIDTH + _GAP) / _COLUMNS
_ROW = 20
_PORTRAIT = 36


class PriorPanel(Panel):
    learnt = Signal()

    def __init__(self, document: Document, trial: Trial) -> None:
        super().__init__(role="side")
        self.fit: PriorFit | None = None
        self.warps, self.spread = Warps(), Spread()
        self.outcome = Outcome(document)
        self.tools = row(spacing=0)
        self._document = document
        self._learning = Latest(document, "prior", self)
        self._basis, self._grouping = Label(role="caption", wrap=True), Label(role="caption", wrap=True)
        self._apply = button("Apply the Prior", self.apply, "primary")
        self.scores = button("Scores…", lambda: show_scores(self, document))
        self._try = button(
            "Try Affine Invariant", lambda: trial.start(_METHOD, document.session.people_wanted), "quiet"
        )
        self._effect = button("What the Prior Does…", self._show_effect)
        self._reset = button("Use the Default", self.reset, "quiet")
        content = column(
            Label("Deformation prior", "title"),
            self._basis,
            4,
            self.warps,
            Label("One face, warped as the prior expects.", "caption"),
            row(self._effect, STRETCH),
            8,
            row(Label("Spread", "heading"), STRETCH, Label("The tick is the default", "caption"), 10),
            self.spread,
            8,
            row(Label("Cast", "heading"), STRETCH, self._try),
            Leads(document, trial),
            STRETCH,
            margins=(_MARGIN, 16, _MARGIN - 10, 0),
            spacing=6,
        )
        others = row(self.tools, STRETCH, self._reset)
        buttons = column(
            self._grouping, row(self._apply, self.scores), others, margins=(_MARGIN, 10, _MARGIN, 8), spacing=6
        )
        self.setLayout(column(scroller(content), self.outcome, Panel(buttons, "foot"), margins=(1, 0, 0, 0), spacing=0))
        self.setFixedWidth(WIDTH + 2 * _MARGIN + 1)
        document.cast_changed.connect(self._learn)
        document.analysis.changed.connect(self._learn)

    @property
    def can_apply(self) -> bool:
        return bool(self.fit and self.fit.is_learnt) and not (self._is_applied() and self._is_on())

    def apply(self) -> None:
        """The cast changes only when a grouping by the affine invariant method is adopted."""
        self._document.edit(lambda _: use_learnt_prior(self._document.session))

    def reset(self) -> None:
        self._document.edit(lambda _: self._document.session.priors.reset())

    def showEvent(self, event: QShowEvent) -> None:
        self._learn()

    def _show_effect(self) -> None:
        priors = self._document.session.priors
        self._document.jobs.start(
            "Aligning faces", lambda _: priors.effect(), lambda effect: EffectDialog(self, effect)
        )

    def _is_applied(self) -> bool:
        applied = applied_prior(self._document.cast)
        return bool(applied and self.fit and np.allclose(applied.covariance, self.fit.prior.covariance))

    def _is_on(self) -> bool:
        return self._document.session.priors.switches.deformation

    def _learn(self) -> None:
        session = self._document.session

        def learn(_: Job) -> tuple[PriorFit, DeformationPrior, list[QImage]]:
            fit = session.priors.learn()
            return fit, session.priors.default, list(map(array_image, sample_warps(session, fit.prior, SAMPLES)))

        if self.isVisible():
            self._learning.submit(learn, lambda learnt: self._show(*learnt))

    def _show(self, fit: PriorFit, default: DeformationPrior, images: list[QImage]) -> None:
        cast = self._document.cast
        self.fit, self.warps.images = fit, images
        self.spread.learnt = fit.prior.spread.tolist()
        self.spread.default = default.spread.tolist()
        left_out = f", leaving out {fit.left_out:,}" if fit.left_out else ""
        self._basis.setText(
            f"Learnt from {counted(fit.prior.faces, 'face')}{left_out}."
            if fit.is_learnt
            else "The default, until you mark two faces."
        )
        self._grouping.setText(self._use_text())
        self._apply.setEnabled(self.can_apply)
        self.scores.setEnabled(can_score(self._document))
        self._effect.setEnabled(bool(cast.people))
        self._try.setEnabled(can_score(self._document))
        self._reset.setVisible(applied_prior(cast) is not None)
        self.update()
        self.learnt.emit()

    def _use_text(self) -> str:
        applied = applied_prior(self._document.cast)
        if not self._is_on():
            prior = "no deformation prior"
        elif applied:
            prior = "this prior" if self._is_applied() else f"a prior from {counted(applied.faces, 'face')}"
        else:
            prior = "the default prior"
        return f"“{METHODS[_METHOD].title}” uses {prior}. The cast changes only if you try that and adopt it."


class Outcome(ProposalStrip):
    """The first proposal that would move a face which the user has corrected."""

    def _first(self) -> Proposal | None:
        corrected, latest = corrected_tracks(self._document.cast), self._document.proposals.latest
        return next((each for each in latest if not corrected.isdisjoint(each.placements)), None)


class Warps(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.images: Sequence[QImage] = ()
        self.setFixedSize(WIDTH, round(SAMPLES / _COLUMNS * _TILE) - _GAP + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for place in range(SAMPLES):
                line, column = divmod(place, _COLUMNS)
                area = QRectF(column * _TILE, line * _TILE, _TILE - _GAP, _TILE - _GAP)
                paint_face(painter, area, self.images[place] if self.images else None, 7)


class Spread(QWidget):
    """A bar for each parameter's standard deviation, and a tick at the default's."""

    def __init__(self) -> None:
        super().__init__()
        self.learnt: Sequence[float] = ()
        self.default: Sequence[float] = ()
        self.setFixedSize(WIDTH, _ROW * len(PARAMETER_NAMES))

    def paintEvent(self, event: QPaintEvent) -> None:
        look, left, length = colours(), 118, WIDTH - 118 - 46
        pixels = length / max([0.25, *self.learnt, *self.default])
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            for place, (name, learnt, default) in enumerate(
                zip(PARAMETER_NAMES, self.learnt, self.default, strict=False)
            ):
                top = place * _ROW
                write(painter, QRectF(0, top, left - 4, _ROW), name.capitalize(), look.muted, font(0.9))
                fill(painter, QRectF(left, top + 7, length, 6), look.raised, 3)
                fill(painter, QRectF(left, top + 7, learnt * pixels, 6), look.accent, 3)
                fill(painter, QRectF(left + default * pixels - 1, top + 4, 2, 12), look.text, 1)
                write(painter, QRectF(0, top, WIDTH, _ROW), f"{learnt:.3f}", look.text, font(0.9), RIGHT)


class Leads(QWidget):
    """The people with most screen time, each over their number of tracks: in the trial, if there is one."""

    def __init__(self, document: Document, trial: Trial) -> None:
        super().__init__()
        self._trial = trial
        trial.changed.connect(self.update)
        self._document = document
        self.setFixedSize(WIDTH, _PORTRAIT + 20)
        document.thumbnails.loaded.connect(self.update)
        document.cast_changed.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(SMOOTH)
            cast = self._trial.preview.cast if self._trial.preview else self._document.cast
            for place, person in enumerate(cast.people[: (WIDTH + _GAP) // (_PORTRAIT + _GAP)]):
                area = QRectF(place * (_PORTRAIT + _GAP) + 1, 1, _PORTRAIT - 2, _PORTRAIT - 2)
                paint_portrait(painter, area, person, self._document.thumbnails)
                under = QRectF(area.x(), _PORTRAIT + 2, area.width(), 18)
                write(painter, under, str(len(person.tracks)), colours().muted, font(0.85), CENTRE)
