"""Every method's agreement with the cast, as a table that fills in."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QHeaderView, QProgressBar, QTreeWidgetItem, QWidget

from castviewer.api import DEFAULT_METHOD, Job
from castviewer.api.research import SCORED, Scores, applied_prior, people_of, scored_tracks
from castviewer.common.wording import counted
from castviewer.errors import CastviewerError, NeedsNewScan, unexpected
from castviewer.gui.look.wording import tooltip
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import Label, Table, button, named, well

TITLE = "Score the Methods"

_HEADINGS = {
    "Method": "",
    "Purity": "The share of tracks that are of their group's commonest person",
    "NMI": "Normalised mutual information between the groups and the people",
    "Precision": "B-cubed: how much of a track's group is its person",
    "Recall": "B-cubed: how much of a track's person is in its group",
    "F": "The harmonic mean of precision and recall",
}


def can_score(document: Document) -> bool:
    return len(document.cast.people) > 1 and not document.cast.is_provisional and not document.analysis.is_running


def show_scores(parent: QWidget, document: Document) -> None:
    try:
        Scoreboard(parent, document)
    except CastviewerError as error:
        document.notices.report(error)


class Scoreboard(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self._tracks = scored_tracks(document.cast)
        people = len(set(people_of(document.cast, self._tracks)))
        advice = (
            f"Each method sorts {counted(len(self._tracks), 'track')} into {people:,} groups, and scores 1 if they"
            " are the cast's people. The cast stands for the truth, so correct it first. Nothing is changed."
        )
        super().__init__(parent, TITLE, advice, "Done")
        self._document = document
        self._job: Job | None = None
        self.table = Table("Scores", _HEADINGS)
        self.table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.rows = {name: QTreeWidgetItem(self.table, [listing.title]) for name, listing in SCORED.items()}
        for name, item in self.rows.items():
            item.setToolTip(0, tooltip(SCORED[name].summary))
        self._waiting = list(SCORED)
        self._bar = named(QProgressBar(maximum=len(SCORED), textVisible=False), "Methods scored")
        self.failures = Label(role="danger", wrap=True)
        self.failures.hide()
        self.choices.addWidget(button("Copy the Table", self._copy))
        self.cancel.hide()
        self.finished.connect(self._stop)
        self.table.ensurePolished()
        self.table.setFixedHeight(
            self.table.header().sizeHint().height() + len(SCORED) * self.table.sizeHintForRow(0) + 4
        )
        notes = Label(_notes(document), "caption", wrap=True)
        self.show_parts(well(self.table), self._bar, self.failures, notes, focus=self.yes, width=680)
        self._score_next()

    def _score_next(self) -> None:
        self._bar.setValue(len(SCORED) - len(self._waiting))
        if not self._waiting:
            self._bar.hide()
            return
        name = self._waiting.pop(0)
        self.rows[name].setText(1, "…")
        work = partial(self._document.session.distances.score, name, self._tracks)
        self._job = self._document.jobs.start(
            "Scoring", work, partial(self._take, name), failed=partial(self._fail, name)
        )

    def _take(self, name: str, scores: Scores) -> None:
        if self._job:
            for place, figure in enumerate((scores.purity, scores.nmi, *scores.b_cubed), 1):
                self.rows[name].setText(place, f"{figure:.3f}")
            self._score_next()

    def _fail(self, name: str, error: BaseException) -> None:
        """The cause is told here, beside its method: the dialog may cover the banner."""
        if isinstance(error, NeedsNewScan) or not isinstance(error, CastviewerError):
            self._document.notices.report(error)
        if self._job:
            cause = str(error) if isinstance(error, CastviewerError) else unexpected(error)
            self.rows[name].setText(1, "Failed")
            self.failures.setText(f"{self.failures.text()}\n{SCORED[name].title}: {cause}".strip())
            self.failures.show()
            QApplication.sendPostedEvents(self, QEvent.Type.LayoutRequest)  # or the height below would be the old one
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
            self._score_next()

    def _stop(self) -> None:
        job, self._job = self._job, None
        if job:
            job.cancel()

    def _copy(self) -> None:
        lines = ([item.text(place) for place in range(len(_HEADINGS))] for item in self.rows.values())
        QGuiApplication.clipboard().setText("\n".join(map("\t".join, (_HEADINGS, *lines))))


def _notes(document: Document) -> str:
    session, applied = document.session, applied_prior(document.cast)
    prior = f"your deformation prior, from {counted(applied.faces, 'face')}" if applied else "the default prior"
    affine = (
        f"The affine invariant methods use {prior if session.priors.switches.deformation else 'no deformation prior'}."
        " The last two rows vary the paper's form."
    )
    in_use, default = SCORED[session.method].title, SCORED[DEFAULT_METHOD].title
    if in_use == default:
        return f"{affine} “{in_use}” made this cast and knows your edits, which flatters it."
    return f"{affine} “{in_use}” made this cast and “{default}” knows your edits, which flatters both."
