import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import castviewer
from castviewer.faces import hub

CONTENT = bytes(range(256)) * 2000
FILE = hub.HubFile("makers/model", "pinned", "model.onnx", len(CONTENT), hashlib.sha256(CONTENT).hexdigest())


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers))
        if server.fault == "silence":
            server.released.wait(20)
            return
        name = self.path.rsplit("/", 1)[1].removesuffix("?old")
        if server.fault == "refusal":
            self.send_error(403)
        elif server.fault == "pin gone" and "/pinned/" in self.path:
            self.send_error(404)
        elif "/resolve/" in self.path:  # as the real hub hands large files on to its store
            self.send_response(302)
            self.send_header(
                "Location", f"/store/{name}" + "?old" * (server.fault == "pin differs" and "pinned" in self.path)
            )
            self.end_headers()
        else:
            start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.has_ranges else 0
            content = server.files[name]
            content = (content[::-1] if server.fault == "checksum" or "?old" in self.path else content)[start:]
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            sent = {"break": max(70_000 - start, 0), "drops": 200_000, "stalls": 200_000}.get(server.fault)
            self.wfile.write(content[:sent])
            if server.fault == "stalls":
                server.released.wait(20)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.files, server.fault, server.requests = {FILE.name: CONTENT}, None, []
        server.released, server.has_ranges = threading.Event(), True
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        yield server
        server.released.set()
        server.shutdown()
        thread.join()


def test_a_model_is_fetched_once_with_progress_and_without_a_token(server, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    shares = []
    hub.download([FILE], shares.append)
    hub.download([FILE], shares.append)
    assert (hub.models_folder() / FILE.name).read_bytes() == CONTENT
    assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1
    assert [path for path, _ in server.requests] == ["/makers/model/resolve/pinned/model.onnx", "/store/model.onnx"]
    assert not any("secret" in str(headers) for _, headers in server.requests)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("checksum", "wrong checksum"), ("break", "broke off"), ("silence", "could not be reached"), ("refusal", "403")],
)
def test_a_failed_download_names_its_cause_leaves_no_model_and_can_be_repeated(server, monkeypatch, fault, cause):
    monkeypatch.setattr(hub, "TIMEOUT_SECONDS", 0.3 if fault == "silence" else 20)
    monkeypatch.setattr(hub, "PATIENCE_SECONDS", 0.4)
    server.fault = fault
    with pytest.raises(hub.DownloadError, match=cause):
        hub.download([FILE], lambda _: None)
    assert [path.name for path in hub.models_folder().iterdir()] == ["model.onnx.part"] * (fault == "break")
    assert fault != "silence" or len(server.requests) == 1
    server.fault = None
    monkeypatch.setattr(hub, "TIMEOUT_SECONDS", 20)
    hub.download([FILE], lambda _: None)
    assert stored() == {FILE.name: CONTENT}


@pytest.mark.parametrize("fault", ["pin gone", "pin differs"])
def test_the_main_branch_stands_in_for_the_pinned_revision(server, fault):
    server.fault = fault
    hub.download([FILE], lambda _: None)
    assert stored() == {FILE.name: CONTENT}
    assert [path.split("/")[4] for path, _ in server.requests if "resolve" in path] == ["pinned", "main"]


def test_the_hubs_offline_switch_is_obeyed(server, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(hub.DownloadError, match="HF_HUB_OFFLINE"):
        hub.download([FILE], print)
    assert server.requests == []


def stored():
    return {path.name: path.read_bytes() for path in hub.models_folder().iterdir()}


def ranges(server):
    return [headers["Range"] for path, headers in server.requests if path.startswith("/store")]


@pytest.mark.parametrize("fault", ["drops", "stalls"])
def test_a_flaky_line_gets_the_model_piece_by_piece(server, monkeypatch, fault):
    monkeypatch.setattr(hub, "TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(hub, "PATIENCE_SECONDS", 4)
    server.fault, shares = fault, []
    hub.download([FILE], shares.append)
    assert stored() == {FILE.name: CONTENT} and shares == sorted(shares)
    assert ranges(server) == [None, "bytes=200000-", "bytes=400000-"]


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_cancelled_download_goes_on_where_it_stopped(server, has_ranges):
    def cancel(share):
        if share:
            raise castviewer.Cancelled

    server.has_ranges = has_ranges
    with pytest.raises(castviewer.Cancelled):
        hub.download([FILE], cancel)
    assert hub.missing([FILE]) == [FILE]
    kept = len(stored()["model.onnx.part"])
    hub.download([FILE], lambda _: None)
    assert stored() == {FILE.name: CONTENT} and ranges(server) == [None, f"bytes={kept}-"]


@pytest.mark.parametrize("size", [1000, 2 * FILE.size])
def test_a_spoilt_beginning_is_fetched_again(server, size):
    hub.models_folder().mkdir(parents=True)
    (hub.models_folder() / "model.onnx.part").write_bytes(bytes(size))
    hub.download([FILE], lambda _: None)
    assert stored() == {FILE.name: CONTENT}


@pytest.fixture
def default_models(server, shared, monkeypatch):
    """The hub offers the shared models as the default ones."""
    server.files = {path.name: path.read_bytes() for path in sorted((shared / "models").glob("*.onnx"))}
    files = [
        hub.HubFile("a/b", "pinned", name, len(data), hashlib.sha256(data).hexdigest())
        for name, data in server.files.items()
    ]
    monkeypatch.setattr(hub, "DEFAULT_FILES", files)


def test_without_the_hub_the_built_in_path_stands_in_until_asked_again(server, default_models, demo_film, tmp_path):
    project, job = tmp_path / "p.cast", castviewer.Job()
    server.fault = "refusal"
    cast = castviewer.analyze(demo_film, project=project, job=job)
    assert "built-in" in job.notices[0]
    assert cast.films[1].detector.startswith("builtin") and len(cast.people) == 2

    server.fault, job = None, castviewer.Job()
    assert castviewer.analyze(project=project, job=job).tracks.keys() == cast.tracks.keys()
    assert "--models default" in job.notices[0]
    cast = castviewer.analyze(project=project, models="default")
    assert cast.films[1].detector.startswith("yunet") and len(cast.people) == 2

    for model in hub.models_folder().iterdir():
        model.unlink()
    server.fault = "refusal"  # the better scan must stay
    assert (
        castviewer.analyze(project=project, models="default").tracks.keys() == cast.tracks.keys()
    )  # the better scan stays


def test_other_model_settings_never_ask_the_hub(server, shared, demo_film, tmp_path):
    for models in ("none", shared / "models"):
        castviewer.analyze(demo_film, project=tmp_path / "p.cast", models=models)
    assert server.requests == []


def test_a_proxy_that_the_client_cannot_use_is_a_download_error(server, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", os.environ["HF_ENDPOINT"].replace("http", "socks"))
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.delenv("no_proxy", raising=False)
    with pytest.raises(hub.DownloadError, match="proxy"):
        hub.download(hub.DEFAULT_FILES, print)
