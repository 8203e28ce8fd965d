import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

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
    assert "built-in detector" in notice and "broke off" in notice
