"""One matrix: choosing its distance, and measuring it in the background."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from castviewer.api import DEFAULT_METHOD, METHODS, Job, Track
from castviewer.api.research import (
    MAX_TRACKS,
    MEASURES,
    PARTS,
    PIXEL_METHODS,
    QUICK_TRACKS,
    WITH_NETWORK,
    applied_prior,
    longest,
)
from castviewer.gui.distances.chart import Chart
from castviewer.gui.distances.controls import choice
from castviewer.gui.distances.picture import Measured, Picture
from castviewer.gui.distances.trial import Trial
from castviewer.gui.look.painting import Empty
from castviewer.gui.state.document import Document
from castviewer.gui.state.latest import Latest
from castviewer.gui.widgets.parts import STRETCH, button, column, row

_QUICK_MEASURES = (DEFAULT_METHOD, "aidm/speed")
_TOO_FEW = Empty("grid-four", "No faces to compare", "Distances need two tracks or more.")


class _Request(NamedTuple):
    """All that a matrix depends on."""

    measure: str
    tracks: tuple[tuple[int, float], ...]
    priors: object
    landmarks: object


class Pane(QWidget):
    shown = Signal()  # `chart.picture` has changed

    def __init__(self, document: Document, trial: Trial, measure: str | None = None) -> None:
        """Without a `measure`, it turns to each method that is tried or adopted."""
        super().__init__()
        self.chart = Chart(document)
        self.measures = choice("Distance shown", WITH_NETWORK, PIXEL_METHODS, PARTS)
        self.measures.setCurrentIndex(self.measures.findData(measure))
        self._is_following, self._method = measure is None, ""
        self.everything = QCheckBox()
        self.everything.setToolTip(f"Measuring more than the {QUICK_TRACKS} longest tracks can take minutes.")
        self.by_person = True
        self._again = button("Measure", self._ask_again, "quiet")
        self._document = document
        self._trial = trial
        self._drawing = Latest(document, "matrix", self)
        self._request: _Request | None = None
        self._measured: Measured | None = None
        self._job: Job | None = None
        self.setLayout(
            column(
                row(STRETCH, self.measures, self.everything, self._again, STRETCH),
                self.chart,
                margins=(4, 10, 4, 0),
                spacing=10,
            )
        )
        self.everything.hide()
        self._again.hide()
        for signal in (
            self.measures.activated,
            self.everything.clicked,
            document.cast_changed,
            document.analysis.changed,
            trial.changed,
        ):
            signal.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        document, session = self._document, self._document.session
        self._follow_method()
        measure = self.measures.currentData()
        tracks = self._tracks_for(measure)
        if document.analysis.is_running or len(tracks) < 2:
            self._forget(None)
            waiting = Empty("hourglass", "Waiting for the analysis", "The distances come when every face is found.")
            self._show_empty(waiting if document.analysis.is_running else _TOO_FEW)
            return
        priors = session.priors.switches, (prior := applied_prior(document.cast)) and prior.to_dict()
        spans = tuple((track.id, track.end) for track in tracks)
        request = _Request(
            measure, spans, priors if measure.startswith("aidm") else None, document.cast.verdicts.landmarks
        )
        if request == self._request:
            self._draw()
            return
        self._forget(request)
        self._show_empty(Empty("hourglass", "Measuring…", MEASURES[measure].summary))
        self._job = document.jobs.start(
            "Measuring distances",
            lambda job: Measured(measure, tracks, session.distances.matrix(measure, tracks, job)),
            partial(self._take, request),
            partial(self._give_up, request),
        )

    def _tracks_for(self, measure: str) -> Sequence[Track]:
        """A slow measure starts with the longest tracks, and offers the rest."""
        tracks = self._document.cast.face_tracks
        can_limit = len(tracks) > QUICK_TRACKS and measure not in _QUICK_MEASURES
        self.everything.setVisible(can_limit)
        self.everything.setText(f"All {min(len(tracks), MAX_TRACKS):,} tracks")
        limit = QUICK_TRACKS if can_limit and not self.everything.isChecked() else MAX_TRACKS
        return longest(tracks, limit) if len(tracks) > limit else tracks

    def _follow_method(self) -> None:
        method = self._trial.options[0]
        if self._is_following and method != self._method:
            self.measures.setCurrentIndex(self.measures.findData(method))
        self._method = method
        marks = {method: ", tried", self._document.session.method: ", in use"}
        for name, listing in METHODS.items():
            self.measures.setItemText(self.measures.findData(name), listing.title + marks.get(name, ""))

    def _forget(self, request: _Request | None) -> None:
        if self._job:
            self._job.cancel()
        self._drawing.cancel()
        self._request, self._measured, self._job = request, None, None
        self._again.hide()

    def _ask_again(self) -> None:
        self._forget(None)
        self.refresh()

    def _take(self, request: _Request, measured: Measured) -> None:
        if request is self._request:
            self._measured = measured
            self._draw()

    def _give_up(self, request: _Request) -> None:
        if request is self._request:
            self._show_empty(Empty("grid-four", "Not measured", "The measuring stopped before the end."))
            self._again.show()

    def _draw(self) -> None:
        if self._measured is None:
            return
        tried = self._trial.preview.cast if self._trial.preview else None
        draw = partial(Picture, self._measured, self._document.cast, self.by_person, tried)
        self._drawing.submit(lambda _: draw(), self._show_picture)

    def _show_picture(self, picture: Picture) -> None:
        self.chart.show_picture(picture)
        self.shown.emit()

    def _show_empty(self, empty: Empty) -> None:
        self.chart.show_empty(empty)
        self.shown.emit()
