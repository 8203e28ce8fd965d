import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from castviewer.faces import hub


@pytest.fixture
def break_off(monkeypatch):
    """A hub that sends the start of a model, and hangs up once this is called."""
    released = threading.Event()

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(hub.DEFAULT_FILES[0].size))
            self.end_headers()
            self.wfile.write(bytes(200_000))
            released.wait(60)

    monkeypatch.setattr(hub, "TIMEOUT_SECONDS", 60)
    monkeypatch.setattr(hub, "PATIENCE_SECONDS", 0.0)
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield released.set
        released.set()
        server.shutdown()
        thread.join()


def test_a_download_shows_its_progress_and_one_that_breaks_off_still_gives_a_cast(launch, break_off, fresh_film):
    user = launch(models=None).open(fresh_film)
    status = user.window.page.status
    user.wait(lambda: status.isVisible() and status.words.text().startswith("Downloading models  ·"))
    user.wait_for_frame(0)
    break_off()
    assert len(user.settle().document.cast.people) == 2
    [notice] = user.window.banner.texts
    assert "could not be downloaded" in notice and not any(word in notice for word in (".onnx", "HTTP", "--models"))
    assert user.window.page.facts.text().startswith("Built-in models")
    user.click_button("Copy Details")
    assert "broke off" in QGuiApplication.clipboard().text()


def test_a_failed_download_can_be_retried_or_the_models_taken_from_a_folder(
    launch, demo_project, shared, tmp_path, monkeypatch
):
    user = launch(models=None).open(demo_project)
    for button in ("Analyse Again", "Retry"):
        user.click_button(button)
        assert not user.window.banner.texts
        assert "could not be downloaded" in user.settle().window.banner.texts[0]
    for folder in (tmp_path, shared / "models"):
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_, folder=folder: str(folder))
        user.click_button("Choose a Folder…")
    assert "must hold one .onnx file" in user.window.banner.texts[0]
    assert user.settle().document.film.detector.startswith("yunet")
    assert "Built-in" not in user.window.page.facts.text()
