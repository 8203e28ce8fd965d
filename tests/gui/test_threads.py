import gc
import json
import subprocess
import sys
import threading
import weakref

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

WATCHED_START = """
import json, os, sys, threading
from castviewer import cli

on_workers = []

class Watcher:
    def find_spec(self, name, *_):
        if threading.current_thread() is not threading.main_thread():
            on_workers.append(name)

def heavy():
    return [name for name in ("numpy", "av", "cv2", "scipy", "numba", "onnxruntime") if name in sys.modules]

sys.meta_path.insert(0, Watcher())
from PySide6.QtCore import QTimer
from castviewer.gui.window import Window

def watch(window):
    def look():
        if window.page:
            print(json.dumps([at_first_paint, heavy(), on_workers]), flush=True)
            os._exit(0)

    at_first_paint = heavy()
    timer = QTimer(window, interval=5, objectName='watch')
    timer.timeout.connect(look)
    timer.start()

paint = Window.paintEvent
Window.paintEvent = lambda window, event: (window.findChild(QTimer, 'watch') or watch(window), paint(window, event))
cli.main()
"""


def test_the_libraries_load_on_a_worker_behind_the_first_paint_and_no_worker_imports_a_view(demo_project):
    ran = subprocess.run([sys.executable, "-c", WATCHED_START, demo_project], capture_output=True, timeout=120)
    at_first_paint, once_open, on_workers = json.loads(ran.stdout)
    assert not at_first_paint
    assert len(once_open) == 6 and set(once_open) <= set(on_workers)
    assert not [name for name in on_workers if name.startswith(("castviewer.gui", "PySide6"))]


def test_garbage_is_collected_on_the_windows_thread_whoever_allocates(user):
    freed_on = []

    class Litter(QObject):
        def __del__(self):
            freed_on.append(threading.current_thread())

    def litter_and_allocate():
        litter = Litter()
        litter.cycle = litter
        del litter
        worker = threading.Thread(target=lambda: kept.extend([] for _ in range(20_000)))
        worker.start()
        worker.join()
        user.qtbot.wait(150)
        return freed_on

    kept = []
    user.wait(litter_and_allocate)
    assert set(freed_on) == {threading.main_thread()}


def test_of_two_projects_opened_at_once_the_second_shows(launch, demo_project, staged):
    user = launch()
    user.window.open(staged.path)
    user.window.open(demo_project)
    user.wait(lambda: user.window.page and user.document.session.path == demo_project)
    user.settle().wait_for_frame(0)
    assert user.window.page.isVisible() and user.window.page.updatesEnabled()


def test_a_closed_project_is_freed_even_if_a_library_loaded_while_it_was_open(user, staged):
    project = weakref.ref(user.document.session.project)
    gc.freeze()
    user.press("Ctrl+W")
    user.wait(user.window.worker.submit(lambda: None).done)  # it comes after the wait for the project's threads
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.open(staged.path).settle()
    assert project() is None
