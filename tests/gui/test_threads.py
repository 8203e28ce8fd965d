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

sys.meta_path.insert(0, Watcher())
from castviewer.gui.window import Window

def watch(window):
    heavy = [name for name in ("av", "cv2", "scipy", "numba", "onnxruntime") if name in sys.modules]
    window.document.sync(lambda: (print(json.dumps([heavy, on_workers]), flush=True), os._exit(0)))

show = Window.show
Window.show = lambda window: (window.document_changed.connect(lambda: watch(window)), show(window))
cli.main()
"""


def test_a_cast_shows_before_the_heavy_libraries_load_and_no_worker_imports_a_view(demo_project):
    ran = subprocess.run([sys.executable, "-c", WATCHED_START, demo_project], capture_output=True, timeout=120)
    heavy, on_workers = json.loads(ran.stdout)
    assert not heavy
    assert {"av", "cv2"} <= set(on_workers)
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
    user.wait(lambda: not [each for each in threading.enumerate() if each.name.startswith(("job", "project"))])
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.open(staged.path).settle()
    assert project() is None
