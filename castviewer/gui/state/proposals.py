"""What grouping would now do differently: worked out behind each edit, and taken up only when the user asks."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from castviewer.api import Change, Job, Proposal
from castviewer.errors import CastviewerError
from castviewer.gui.state.latest import Latest
from castviewer.gui.state.project import OpenProject

_QUIET_MILLISECONDS = 500  # a run of edits is looked at once
_TOPIC = "regrouped"


class Proposals(QObject):
    """`latest` has the most screen time first. Until `is_current`, it is that of an earlier cast."""

    changed = Signal()

    def __init__(self, project: OpenProject) -> None:
        super().__init__(project)
        self.latest: tuple[Proposal, ...] = ()
        self.is_current = False
        self._project = project
        self._grouping = Latest(project, "proposals", self)
        self._regrouped_at: int | None = None  # the edit that a notice offers to undo
        self._soon = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._soon.timeout.connect(self._work_out)
        self._soon.start()
        project.cast_changed.connect(self.refresh)

    def refresh(self) -> None:
        self._grouping.cancel()
        self.is_current = False
        self._soon.start()
        self.changed.emit()
        if self._regrouped_at not in (None, self._project.cast.history.head):
            self._regrouped_at = None
            self._project.notices.withdrawn.emit(_TOPIC)

    def accept(self, proposal: Proposal) -> None:
        self._settle(proposal, self._project.session.proposals.accept)

    def decline(self, proposal: Proposal) -> None:
        self._settle(proposal, self._project.session.proposals.decline)

    def regroup(self, method: str, people: int | None) -> None:
        """One edit. A notice says what it changed, and offers Undo until the next edit."""
        project, session = self._project, self._project.session

        def work(job: Job) -> tuple[Change, int | None]:
            before = session.cast.history.head
            change = session.proposals.adopt(method, people, job)
            return change, head if (head := session.cast.history.head) != before else None

        def tell(change: Change, edit: int | None) -> None:
            self._regrouped_at = project.cast.history.head
            offer = ("Undo", partial(project.undo, edit)) if edit else None
            text = f"Regrouped. {change.summary}" if edit else "Regrouping would change nothing."
            project.notices.tell(text, offer, _TOPIC)

        project.sync(lambda: project.jobs.start("Regrouping", work, lambda done: tell(*done)))

    def _settle(self, proposal: Proposal, how: Callable[[Proposal], None]) -> None:
        others = tuple(each for each in self.latest if each.placements.keys().isdisjoint(proposal.placements))
        self._show(others, is_current=False)
        self._project.edit(lambda _: how(proposal), failed=self._refuse)

    def _refuse(self, error: BaseException) -> None:
        self._project.notices.report(error)
        self.refresh()

    def _work_out(self) -> None:
        project, done = self._project, partial(self._show, is_current=True)

        def failed(error: BaseException) -> None:
            """Nobody asked for these, so a cast that cannot be grouped simply has none."""
            done(())
            if not isinstance(error, CastviewerError):
                project.notices.report(error)

        if project.cast.is_provisional:
            done(())
        else:
            self._grouping.submit(project.session.proposals.current, done, failed)

    def _show(self, proposals: tuple[Proposal, ...], is_current: bool) -> None:
        self.latest, self.is_current = proposals, is_current
        self.changed.emit()
