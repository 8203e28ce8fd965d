"""Starting and ending the program."""

import os
import signal
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QLoggingCategory, QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from castviewer.common.log import log, start_log
from castviewer.errors import CastviewerError
from castviewer.gui.window import Window

_CLOSING_SECONDS = 3.0
_NO_WINDOW = "The window cannot open: {}. 'castviewer analyze' works without one."


def run(paths: list[Path], models: str | None, demo: bool = False) -> int:
    """Show the window until it is closed, and give the exit status."""
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise CastviewerError(_NO_WINDOW.format("there is no display"))
    start_log()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # everything is saved as it happens
    application = start_qt()
    window = make_window(models)
    sys.excepthook = lambda _kind, error, _traceback: window.notices.report(error)
    window.show()
    if demo:
        window.open_demo()
    elif paths:
        window.open(*paths)
    status = application.exec()
    if not window.wait_until_closed(_CLOSING_SECONDS):
        os._exit(status)  # a library call that cannot be cancelled; the project is safe at any moment
    return status


def make_window(models: str | None = None) -> Window:
    """A window that can be shown at once. After its first paint the rest of the program loads, and it starts to answer.

    A worker loads the engine's libraries. The window's thread loads the views, because PySide builds a class when it is
    first named, and meanwhile gives any other thread the half-built class.
    """
    window = Window()

    def load_engine() -> None:
        import_module("castviewer.api").load_libraries()

    def load_views() -> None:
        from castviewer.gui.opening import Opener

        Opener(window, models)
        window.requests.resume()

    steps = partial(import_module, "pyqtgraph"), load_views  # two steps, so that the window answers between them
    window.first_painted.connect(lambda: window.worker.submit(load_engine, lambda _: window.steps.add(steps)))
    return window


def start_qt() -> QApplication:
    """Qt's messages pass through Python only until there are threads.

    Qt also speaks while a library loads. A Python handler would wait for the GIL with the loader locked, and the
    window would freeze for good if another thread were importing.
    """
    QLoggingCategory.setFilterRules("qt.multimedia*=false")  # it lists every sound system that is absent
    qInstallMessageHandler(_on_qt_message)
    application = QApplication(["castviewer"])
    qInstallMessageHandler(None)
    application.setDesktopFileName("castviewer")
    return application


def _on_qt_message(kind: QtMsgType, _context: QMessageLogContext, text: str) -> None:
    log.warning("Qt: %s", text)
    if kind == QtMsgType.QtFatalMsg and "platform plugin" in text:  # Qt would abort next
        cause = "the display does not answer, or a system library such as libxcb-cursor0 is missing"
        print(f"castviewer: {_NO_WINDOW.format(cause)}", file=sys.stderr, flush=True)
        os._exit(1)
