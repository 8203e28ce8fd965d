import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the command does; the test workers already fill the cores

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of footage, labels and models that lies beside the checkout."""
    if not SHARED.is_dir():
        stop = pytest.fail if os.environ.get("CASTVIEWER_REQUIRE_SHARED") else pytest.skip
        stop("needs the footage and models in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test sees the user's files or settings, or reaches the real model hub."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("DATA", "CACHE", "CONFIG", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("HF_ENDPOINT", "http://127.0.0.1:1")
    monkeypatch.delenv("CASTVIEWER_MODELS", raising=False)
    return home


@pytest.fixture(scope="session")
def demo_film(tmp_path_factory):
    """Twenty seconds, seven shots, two people and sound. Copy it before opening it without a project."""
    from tests.two_people import write_demo

    return write_demo(tmp_path_factory.mktemp("demo") / "Demo.mp4")


@pytest.fixture(scope="session")
def analysed_demo(demo_film, tmp_path_factory):
    import castviewer

    project = tmp_path_factory.mktemp("analysed") / "analysed.cast"  # beside the film, erasing would find it
    castviewer.analyze(demo_film, project=project, models="none")
    return project


@pytest.fixture
def demo_project(analysed_demo, tmp_path):
    """A test's own copy of the demo's project, analysed with the built-in models."""
    return Path(shutil.copy(analysed_demo, tmp_path / "Demo.cast"))


@pytest.fixture(scope="session")
def staged_demo(demo_film, tmp_path_factory):
    from tests import staging

    staging.staged(project := tmp_path_factory.mktemp("staged") / "Staged.cast", demo_film).close()
    return project


@pytest.fixture
def staged(staged_demo, tmp_path):
    """A test's own open project of the made-up cast in `staging`, rightly grouped."""
    import castviewer

    with castviewer.open(shutil.copy(staged_demo, tmp_path)) as session:
        yield session


@pytest.fixture
def session(demo_project):
    """That copy, open."""
    import castviewer

    with castviewer.open(demo_project) as session:
        yield session
