"""Resuming and repeating the analysis."""

from PySide6.QtWidgets import QWidget

from castviewer.gui.window import Window


def install(window: Window, owner: QWidget) -> None:
    document, add = window.document, window.commands.add
    analysis = document.analysis

    def stop() -> None:
        for job in document.jobs.running:
            job.cancel()

    def can_resume() -> bool:
        return not (analysis.is_running or analysis.is_finished)

    add("File/analysis", "Stop the Analysis", stop, "Ctrl+.", owner=owner, enabled=lambda: analysis.is_running)
    add("File/analysis", "Resume the Analysis", analysis.resume, "Ctrl+R", owner=owner, enabled=can_resume)
    add("File/analysis", "Analyse Again", analysis.again, owner=owner, enabled=lambda: not analysis.is_running)
