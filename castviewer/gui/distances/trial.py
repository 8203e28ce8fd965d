"""Another method, number of people or choice of priors, looked at beside the cast until the user adopts it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTreeWidgetItem

from castviewer.api import METHODS, Job, Preview
from castviewer.common.wording import counted, duration_text
from castviewer.gui.state.document import Document
from castviewer.gui.widgets.dialog import Dialog
from castviewer.gui.widgets.parts import Label, Panel, Table, button, row, well

_HEADINGS = {"Person": "", "In the cast": "", "If adopted": ""}


class Trial(Panel):
    """A strip that shows while something is tried.

    options  the method and number of people tried, or else those of the cast
    preview  the cast that they would give; None until that is worked out
    """

    changed = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(role="notice")
        self.preview: Preview | None = None
        self.words = Label(wrap=True)
        self._document = document
        self._tried: tuple[str, int | None] | None = None
        self._switches: dict[str, bool] = {}  # each one that the trial has changed, as it was before
        self._job: Job | None = None
        self._figures = button("Figures…", self._show_figures, "quiet")
        self._adopt = button("Adopt", self.adopt, "quiet")
        discard = button("Discard", self.discard, "quiet")
        layout = row(self.words, self._figures, self._adopt, discard, margins=(16, 6, 12, 6), spacing=4)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        document.cast_changed.connect(self._follow_cast)

    @property
    def options(self) -> tuple[str, int | None]:
        return self._tried or self._of_the_cast()

    def start(self, method: str, people: int | None) -> None:
        self._tried = method, people
        self._work_out()

    def switch(self, name: str) -> None:
        """Turn a prior on or off. That is a setting, and changes no figure."""
        priors = self._document.session.priors
        was = getattr(priors.switches, name)
        self._switches.setdefault(name, was)
        self._document.edit(lambda _: priors.switch(**{name: not was}), lambda _: self.start(*self.options))

    def choose(self, method: str, people: int | None) -> None:
        """Going back to the cast's own method and number ends the trial."""
        if (method, people) == self._of_the_cast():
            self.discard()
        else:
            self.start(method, people)

    def adopt(self) -> None:
        self._document.proposals.regroup(*self.options)
        self._end()

    def discard(self) -> None:
        priors, switches = self._document.session.priors, self._switches
        self._end()
        if switches:
            self._document.edit(lambda _: priors.switch(**switches), lambda _: self.changed.emit())

    def showEvent(self, event: QShowEvent) -> None:
        if not (self.preview or self._job):
            self._work_out()

    def _of_the_cast(self) -> tuple[str, int | None]:
        return self._document.session.method, self._document.session.people_wanted

    def _end(self) -> None:
        self._tried, self._switches = None, {}
        self._forget()
        self.hide()

    def _forget(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
        self._show(None, "working it out…")

    def _follow_cast(self) -> None:
        if self._tried:
            if self.isVisible():
                self._work_out()
            else:
                self._forget()

    def _work_out(self) -> None:
        def done(preview: Preview) -> None:
            if job is self._job:
                self._job = None
                self._show(preview, f"{preview.change.summary} The cast stays as it is unless you adopt this.")

        def stopped() -> None:
            if job is self._job:
                self.discard()

        self._forget()
        work = partial(self._document.session.proposals.preview, *self.options)
        job = self._job = self._document.jobs.start("Grouping", work, done, stopped)
        self.show()

    def _show(self, preview: Preview | None, words: str) -> None:
        method, people = self.options
        self.preview = preview
        self.words.setText(f"Trying {METHODS[method].title}{f' with {people:,} people' if people else ''}: {words}")
        self._figures.setEnabled(preview is not None)
        self._adopt.setEnabled(preview is not None)
        self.changed.emit()

    def _show_figures(self) -> None:
        assert self.preview
        casts = [{person.id: person for person in cast.people} for cast in (self._document.cast, self.preview.cast)]
        table = Table("Screen times", _HEADINGS)
        for id, person in (casts[0] | casts[1]).items():
            both = (each.get(id) for each in casts)
            cells = [
                f"{duration_text(each.screen_time)} in {counted(len(each.tracks), 'track')}" if each else "–"
                for each in both
            ]
            QTreeWidgetItem(table, [person.name if id in casts[0] else "Somebody new", *cells])
        dialog = Dialog(self, METHODS[self.options[0]].title, self.preview.change.summary, "Adopt")
        dialog.accepted.connect(self.adopt)
        dialog.cancel.setDefault(True)
        dialog.show_parts(well(table), focus=dialog.cancel, width=560, height=480)
