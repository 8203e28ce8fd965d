"""The Landmarks workspace: its layout and its commands."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMenu, QProgressBar, QToolButton, QWidget

from castviewer.common.wording import counted
from castviewer.gui.commands import Commands
from castviewer.gui.distances.trial import Trial
from castviewer.gui.landmarks.canvas import Canvas
from castviewer.gui.landmarks.deck import Deck
from castviewer.gui.landmarks.prior_panel import PriorPanel
from castviewer.gui.look.wording import file_kinds
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.parts import STRETCH, Label, ShortLabel, button, column, named, row, tool_button

GOAL = 200  # the faces that the paper labelled

_STEPS = ("Click the eye on the left", "Click the eye on the right", "Click the middle of the mouth")
_HELP = "Drag a point, or choose it with 1, 2 or 3 and nudge it with the arrow keys. Skip a face if an eye is hidden."
_IN_DOUBT = "This face is hard to place, and its points look wrong. Correcting them may tell who it is."
_AT_RANDOM = "A face at random, to teach the affine invariant method how faces sit in their boxes."
_KINDS = {"JSON (*.json)": "json", "CSV (*.csv)": "csv"}


class LandmarksWorkspace(QWidget):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self._document = document
        self._commands = commands
        self.deck = Deck(document, self)
        self.canvas = Canvas(self.deck)
        self.trial = Trial(document)
        self.prior = PriorPanel(document, self.trial)
        self.step, self.count = ShortLabel(role="title"), Label(role="muted")
        self.reason = ShortLabel(role="caption")
        self.remark = Label(role="caption", wrap=True)
        self.remark.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.remark.setFixedHeight(2 * self.remark.fontMetrics().lineSpacing() + 2)
        self._bar = named(QProgressBar(maximum=GOAL, textVisible=False), "Faces marked")
        self._bar.setFixedWidth(140)
        for part in (self.count, self._bar):
            part.setToolTip(f"The paper marked {GOAL}. Fewer will do, as the prior starts from the default.")
        self._accept = button("Accept", self.deck.accept, "primary", "check")
        self._accept.setToolTip("Accept the Points  (Enter)")
        heading = row(column(self.step, self.reason, spacing=2))
        heading.addLayout(column(STRETCH, row(STRETCH, self.count), self._bar, STRETCH, spacing=5))
        heading.setStretch(0, 1)
        buttons = row(STRETCH, *self._add_deck_commands(), 8, self._accept, STRETCH)
        work = column(heading, self.canvas, self.remark, buttons, margins=(24, 16, 24, 14), spacing=10)
        work.setStretch(1, 1)
        whole = column(self.trial, row(work, self.prior, spacing=0), spacing=0)
        whole.setStretch(1, 1)
        self.setLayout(whole)
        self.setFocusProxy(self.canvas)
        self._add_file_commands()
        self.deck.changed.connect(self._refresh)
        self.prior.learnt.connect(self._refresh)
        self._refresh()

    def _add_deck_commands(self) -> list[QToolButton]:
        deck, add = self.deck, partial(self._commands.add, "Edit/landmarks", owner=self)
        add("Accept the Points", deck.accept, ["Return", "Enter"], enabled=lambda: deck.can_accept)
        actions = (
            add("Back", deck.back, "Backspace", "arrow-left", enabled=lambda: deck.can_go_back),
            add("Not a Face", deck.not_a_face, "X", "prohibit", enabled=lambda: deck.is_ready),
            add("Skip", deck.skip, "S", "arrow-right", enabled=lambda: deck.is_ready),
        )
        add("Apply the Prior", self.prior.apply, "Ctrl+Return", enabled=lambda: self.prior.can_apply)
        return [tool_button(action, labelled=True) for action in actions]

    def _add_file_commands(self) -> None:
        prior, files = self.prior, self._document.session.prior_files
        add = partial(self._commands.add, "File/priors", owner=self)

        def export_prior() -> None:
            fit = prior.fit
            self._export("Prior", partial(files.save_prior, prior=fit.prior if fit and fit.is_learnt else None))

        menu = QMenu(self)
        menu.addAction(add("Import a Prior or Landmarks…", self._import))
        menu.addAction(add("Export the Prior…", export_prior))
        export_landmarks = partial(self._export, "Landmarks", files.save_landmarks)
        menu.addAction(add("Export the Landmarks…", export_landmarks, enabled=lambda: prior.fit and prior.fit.labelled))
        opener = button("Import or Export", lambda: menu.popup(opener.mapToGlobal(opener.rect().bottomLeft())), "quiet")
        prior.tools.addWidget(opener)

    def _refresh(self) -> None:
        deck, labelled = self.deck, self.prior.fit.labelled if self.prior.fit else 0
        step = _STEPS[deck.clicks % len(_STEPS)]
        if deck.is_warning:
            step = "Check these points"
        elif len(deck.points) == len(_STEPS) and not deck.clicks:
            step = f"Press Enter if the points are right, or {step.lower()}"
        self.step.setText(step if deck.card else "Landmarks")
        self.reason.setText(_IN_DOUBT if deck.card and deck.card.is_doubtful else _AT_RANDOM)
        self.remark.setText(deck.remark or (_HELP if deck.card else ""))
        self.remark.setProperty("role", "danger" if deck.is_warning else "caption")
        self.remark.style().polish(self.remark)
        self.count.setText(f"{counted(labelled, 'face')} marked")
        self._bar.setValue(min(labelled, GOAL))
        self._accept.setEnabled(deck.can_accept)
        self._commands.refresh()

    def _import(self) -> None:
        document = self._document
        dialog = self._chooser("Import a Prior or Landmarks", file_kinds("Priors and landmarks", (".json", ".csv")))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(
            lambda name: document.edit(lambda _: document.session.prior_files.load(name), document.notices.tell)
        )
        dialog.open()

    def _export(self, what: str, save: Callable[[Path], None]) -> None:
        document = self._document
        dialog = self._chooser(f"Export the {what}", ";;".join(_KINDS))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("json")
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(_KINDS[kind]))
        dialog.selectFile(what.lower())

        def write(name: str) -> None:
            document.edit(lambda _: save(Path(name)), lambda _: document.notices.tell(f"Exported {Path(name).name}."))

        dialog.fileSelected.connect(write)
        dialog.open()

    def _chooser(self, title: str, kinds: str) -> QFileDialog:
        dialog = QFileDialog(self, title, self._document.preferences.folder(), kinds)
        dialog.finished.connect(dialog.deleteLater)
        return dialog
