"""Keeping an open project analysed and grouped."""

from __future__ import annotations

import os
from time import sleep
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from castviewer.engine.job import Job
from castviewer.engine.trust import chosen_by_user
from castviewer.faces.settings import BUILT_IN, DEFAULT, is_built_in, is_retired
from castviewer.project.film_summaries import damage_notices

if TYPE_CHECKING:
    from castviewer.gui.state.document import Document

_TOPIC = "analysis"
_LULL_SECONDS = 0.12


class Analysis(QObject):
    """Scans when asked, and regroups by itself whenever the cast is behind its edits."""

    changed = Signal()

    def __init__(self, document: Document, models: str | None) -> None:
        super().__init__(document)
        self.is_running = False
        self.models = models or os.environ.get("CASTVIEWER_MODELS")  # for this run; outranks the preference
        self._document = document
        self._grouping: tuple[Job, int] | None = None  # and the edit that it follows
        self._is_overtaken = False
        self._is_asked_again = False
        document.cast_changed.connect(self._regroup)

    @property
    def is_finished(self) -> bool:
        return all(film.is_scanned for film in self._document.cast.films.values())

    def begin(self) -> None:
        """On opening: finish what is unfinished, and never scan a finished film again unasked."""
        models = self._chosen_models()
        self._document.edit(lambda _: chosen_by_user(models))  # finding and drawing may load them with no scan
        if not self.is_finished:
            self.resume()
            return
        self._regroup()
        films = self._document.cast.films.values()
        if damage := "\n".join(damage_notices(films)):
            self._document.notices.tell(damage)
        if any(is_built_in(film.detector) for film in films) and models != BUILT_IN:
            self.offer_again("This cast was found with the built-in detector. The face models find more faces.")
        elif any(is_retired(film.detector) for film in films):
            self.offer_again("This cast was found with face models that are now retired.")

    def resume(self) -> None:
        """Scan new and unfinished films, with the models that the project already uses, if any."""
        is_started = any(film.detector for film in self._document.cast.films.values())
        self._start(self.models if is_started else self._chosen_models())

    def again(self) -> None:
        """Analyse with the models now chosen. Names and other decisions are kept."""
        self._start(self._chosen_models())

    def offer_again(self, reason: str) -> None:
        self._document.notices.tell(reason, ("Analyse Again", self.again), _TOPIC)

    def _chosen_models(self) -> str:
        return self.models or self._document.preferences.get("models", DEFAULT)

    def _start(self, models: str | None) -> None:
        if self.is_running:
            self._is_asked_again = True  # films may have been added since it began
            return
        document = self._document
        self.is_running = True
        document.notices.withdrawn.emit(_TOPIC)
        document.jobs.start(
            "Getting ready",
            lambda job: document.session.analyze(models, job, live=True),
            lambda _: document.sync(lambda: self._end(stopped=False)),
            lambda: document.sync(lambda: self._end(stopped=True)),
        )
        self.changed.emit()

    def _end(self, stopped: bool) -> None:
        asked_again, self._is_asked_again = self._is_asked_again, False
        self.is_running = False
        if stopped and not self.is_finished:
            text = "The analysis stopped before the end, so the cast is incomplete."
            self._document.notices.tell(text, ("Resume", self.resume), _TOPIC)
        elif asked_again and not stopped:
            self.resume()
        elif not (stopped or self._document.cast.people):
            self._document.notices.tell(f"No people were found in {self._document.title}.", topic=_TOPIC)
        self._regroup()
        self.changed.emit()

    def _regroup(self) -> None:
        document = self._document
        head = document.cast.history.head
        if self._grouping and self._grouping[1] != head:
            self._is_overtaken = True
            self._grouping[0].cancel()  # its result would be thrown away
        elif not (document.cast.is_grouped or self.is_running or self._grouping):
            self._is_overtaken = False
            self._grouping = document.jobs.start("Grouping", self._regroup_soon, self._regrouped, self._gave_up), head

    def _regroup_soon(self, job: Job) -> None:
        sleep(_LULL_SECONDS)  # so that the edit is painted first, and a run of edits is grouped once
        job.check()
        self._document.session.regroup(job)

    def _regrouped(self, _cast: object) -> None:
        self._grouping = None
        self._document.sync(self._regroup)

    def _gave_up(self) -> None:
        """If no edit overtook it, it failed or the user stopped it, and only the next change tries again."""
        self._grouping = None
        if self._is_overtaken:
            self._regroup()
