import gc
import multiprocessing
import os
import shutil
import traceback
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import pytest

_NOBODY = 65534


class Child:
    """A function running in a process of its own."""

    def __init__(self, work):
        self._receiver, sender = multiprocessing.Pipe(duplex=False)

        def run():
            gc.freeze()  # collecting the Qt objects that earlier tests left would crash a forked child
            try:
                sender.send((work(), None))
            except BaseException:
                sender.send((None, traceback.format_exc()))

        self._process = multiprocessing.get_context("fork").Process(target=run, daemon=True)
        cv2.setNumThreads(1)  # a forked child would wait for ever to end threads that it does not have
        self._process.start()
        sender.close()

    def result(self):
        value, failure = self._receiver.recv()
        self._process.join()
        assert failure is None, failure
        return value


@pytest.fixture
def child():
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    return Child


@pytest.fixture
def as_a_user(child):
    """Runs a function where permissions count, which they do not for root."""

    def run(work):
        def without_privileges():
            if os.getuid() == 0:
                os.setgid(_NOBODY)
                os.setuid(_NOBODY)
            return work()

        return child(without_privileges).result()

    return run


@pytest.fixture
def open_folder(monkeypatch):
    """A folder that any user may write to, with the user's data folder in it. pytest's own are private."""
    with TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        monkeypatch.setenv("XDG_DATA_HOME", f"{name}/data")
        yield Path(name)


@pytest.fixture
def own_film(demo_film, tmp_path):
    return Path(shutil.copy(demo_film, tmp_path / "Own.mp4"))
