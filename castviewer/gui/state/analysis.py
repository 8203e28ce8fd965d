"""Keeping an open project analysed."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from castviewer.api import (
    DEFAULT,
    Job,
    Lead,
    check_models_folder,
    chosen_models,
    damage_notices,
    models_to_resume,
    reason_to_analyze_again,
)
from castviewer.errors import CastviewerError, NeedsNewScan
from castviewer.gui.state.notices import NEW_SCAN
from castviewer.gui.state.project import OpenProject

_TOPIC = "analysis"


class Analysis(QObject):
    """Scans when asked."""

    changed = Signal()
    scanned = Signal(object)  # the films whose first scans have just ended

    def __init__(self, project: OpenProject, models: str | None) -> None:
        super().__init__(project)
        self._job: Job | None = None
        self._is_restarting = False
        self._asked_models = models  # on the command line
        self._project = project
        self._is_asked_again = False
        self._can_resume = True
        self._final_before = project.cast.final
        project.notices.new_scan_asked.connect(self.again)
        project.closing.connect(lambda: project.notices.new_scan_asked.disconnect(self.again))

    @property
    def is_running(self) -> bool:
        return self._job is not None

    @property
    def leads(self) -> Sequence[Lead]:
        """A first guess, until that film is scanned."""
        leads, films = self._job.leads if self._job else (), self._project.cast.films
        return leads if leads and leads[0].film in films and not films[leads[0].film].is_scanned else ()

    @property
    def is_finished(self) -> bool:
        return self._project.cast.final >= self._project.cast.films.keys()

    def begin(self) -> None:
        """On opening: finish what is unfinished, and never scan a finished film again unasked."""
        models = self._chosen_models()  # which trusts their folder: finding and drawing may load them with no scan
        if not self.is_finished:
            self.resume()
            return
        if damage := "\n".join(damage_notices(self._project.cast.films.values())):
            self._project.notices.tell(damage)
        if reason := reason_to_analyze_again(self._project.cast, models):
            self._project.notices.offer_new_scan(reason)

    def resume(self) -> None:
        """Scan new and unfinished films, with the models that the project already uses, if any."""
        self._start(models_to_resume(self._project.cast, self._chosen_models()))

    def again(self) -> None:
        """Analyse with the models now chosen. Names and other decisions are kept."""
        if self._job:  # a scan with other models is under way, and this one replaces it
            self._is_restarting = True
            self._job.cancel()
        else:
            self._start(self._chosen_models(), rescan=True)

    def again_from(self, folder: str) -> None:
        """Analyse with the models in that folder, and prefer them from now on."""
        try:
            self._asked_models = check_models_folder(folder)
        except (CastviewerError, OSError) as error:
            self._project.notices.report(error)
        else:
            self._project.preferences.setValue("models", self._asked_models)
            self.again()

    def follow_preference(self) -> None:
        """The user has chosen other models."""
        self._asked_models = None
        self._project.notices.offer_new_scan("The new face models apply from the next analysis.")

    def _chosen_models(self) -> str:
        return chosen_models(self._asked_models, self._project.preferences.get("models", DEFAULT))

    def _start(self, models: str | None, rescan: bool = False) -> None:
        if self.is_running:
            self._is_asked_again = True  # films may have been added since it began
            return
        project = self._project
        self._can_resume = True
        for topic in (_TOPIC, NEW_SCAN):
            project.notices.withdrawn.emit(topic)
        known, self._final_before = [] if self.is_finished else project.preferences.known, project.cast.final
        self._job = project.jobs.start(
            "Getting ready",
            lambda job: project.session.analyze(models, job, live=True, names_from=known, rescan=rescan),
            lambda _: self._end(stopped=False),
            lambda: self._end(stopped=True),
            self._report,
        )
        self.changed.emit()

    def _report(self, error: BaseException) -> None:
        self._can_resume = not isinstance(error, NeedsNewScan)
        self._project.notices.report(error)

    def _end(self, stopped: bool) -> None:
        asked_again, self._is_asked_again = self._is_asked_again, False
        is_restarting, self._is_restarting, self._job = self._is_restarting, False, None
        if films := self._project.cast.final - self._final_before:
            self.scanned.emit(films)
        if self.is_finished:
            self._project.notices.withdrawn.emit("unfinished scan")
        if is_restarting:
            self.again()
        elif stopped and self._can_resume and not self.is_finished:
            text = "The analysis stopped before the end, so the cast is incomplete."
            self._project.notices.tell(text, ("Resume", self.resume), _TOPIC)
        elif asked_again and not stopped:
            self.resume()
        elif not (stopped or self._project.cast.people):
            self._project.notices.tell(f"No people were found in {self._project.title}.", topic=_TOPIC)
        self.changed.emit()
