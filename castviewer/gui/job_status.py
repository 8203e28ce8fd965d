"""The top bar's progress of the job that is running, with the button that stops it."""

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from castviewer.api import Progress
from castviewer.gui.state.jobs import Jobs
from castviewer.gui.widgets.parts import STRETCH, ShortLabel, column, icon_button, named, row

_STEPS = 1000
_QUIET_MILLISECONDS = 300  # a job shorter than this would only flicker


class JobStatus(QWidget):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.words = ShortLabel(role="caption")
        self.stop = icon_button("Stop", "x", self._cancel)
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._delay = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self._delay.timeout.connect(self.show)
        self.setLayout(row(column(STRETCH, self.words, self._bar, STRETCH, spacing=5), self.stop))
        self.setMinimumWidth(160)
        self.hide()
        jobs.changed.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(290, super().sizeHint().height())

    def _cancel(self) -> None:
        if job := next(iter(self._jobs.running), None):
            job.cancel()

    def _refresh(self) -> None:
        progress = next(iter(self._jobs.running.values()), None)
        if progress is None:
            self._delay.stop()
            self.hide()
            return
        self.words.setText(_progress_text(progress))
        self._bar.setRange(0, _STEPS if progress.share else 0)
        self._bar.setValue(round(progress.share * _STEPS))
        if self.isHidden() and not self._delay.isActive():
            self._delay.start()


def _progress_text(progress: Progress) -> str:
    stage, share, left = progress
    if not share:
        return f"{stage}…"
    if left is None:
        return f"{stage}  ·  {share:.0%}"
    return f"{stage}  ·  " + (f"{max(left, 1):.0f} s left" if left < 90 else f"{left / 60:.0f} min left")
