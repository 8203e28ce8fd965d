"""Downloading the default models, once. This is the only code that uses the network.

The hub's own client is not used: it retries for minutes, which would keep someone who is offline waiting.
"""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

import httpx2

from castviewer.common.files import draft_of
from castviewer.common.folders import data_folder
from castviewer.errors import CastviewerError

TIMEOUT_SECONDS = 4.0
PATIENCE_SECONDS = 60.0  # without a new byte, once the hub has answered
_RETRY_SECONDS = 0.5
_HUB = "https://huggingface.co"


class HubFile(NamedTuple):
    repository: str
    revision: str
    name: str
    size: int
    sha256: str


DEFAULT_FILES = (
    HubFile(
        "opencv/face_detection_yunet",
        "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310",
        "face_detection_yunet_2023mar.onnx",
        232_589,
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    ),
    HubFile(
        "opencv/face_recognition_sface",
        "3d7082438a6e4551e840c9b2bb60b71e8da4b524",
        "face_recognition_sface_2021dec.onnx",
        38_696_353,
        "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
    ),
)


class DownloadError(CastviewerError):
    pass


class _WrongFile(DownloadError):
    """The hub does not give the expected file at one revision."""


def models_folder() -> Path:
    return data_folder() / "models"


def missing(files: Sequence[HubFile]) -> list[HubFile]:
    """A file is only ever put in place whole and checked, so its size is proof enough."""
    folder = models_folder()
    return [file for file in files if not (path := folder / file.name).is_file() or path.stat().st_size != file.size]


def download(files: Sequence[HubFile], progress: Callable[[float], None]) -> None:
    """Fetch the files that are missing. `progress` gets the share done, and may raise to stop.

    What has arrived of a file is kept, and the next call goes on from there.
    """
    wanted = missing(files)
    total, done = sum(file.size for file in wanted), 0

    def report(size: int) -> None:
        progress((done + size) / total)

    for file in wanted:
        try:
            models_folder().mkdir(parents=True, exist_ok=True)
            try:
                _fetch(file, report, has_answered=done > 0)
            except _WrongFile:  # the pinned revision may be gone, and the checksum guards the latest just as well
                _fetch(file._replace(revision="main"), report, has_answered=True)
        except OSError as error:
            raise DownloadError(f"{file.name} could not be saved ({error.strerror})") from error
        done += file.size


def _fetch(file: HubFile, report: Callable[[int], None], has_answered: bool) -> None:
    """The file is gathered in memory, so that two programs that fetch it at once cannot mix their bytes."""
    partial, content = models_folder() / f"{file.name}.part", bytearray()
    with suppress(FileNotFoundError):
        content += partial.read_bytes()
    kept = len(content)
    try:
        _complete(file, content, report, has_answered)
    except BaseException:
        if len(content) > kept:
            _save(content, partial)
        raise
    partial.unlink(missing_ok=True)
    if hashlib.sha256(content).hexdigest() == file.sha256:
        _save(content, models_folder() / file.name)
    elif kept:  # the fault may lie in what was kept
        _fetch(file, report, has_answered)
    else:
        raise _WrongFile(f"{file.name} arrived with the wrong checksum")


def _complete(file: HubFile, content: bytearray, report: Callable[[int], None], has_answered: bool) -> None:
    """A hub that has never answered gets one try. One that has is asked until nothing has come for a long time."""
    deadline = monotonic() + PATIENCE_SECONDS * has_answered
    while len(content) < file.size:
        try:
            for block in _blocks(file, len(content), PATIENCE_SECONDS / 5 if has_answered else TIMEOUT_SECONDS):
                content += block
                if block or not has_answered:
                    has_answered, deadline = True, monotonic() + PATIENCE_SECONDS
                report(min(len(content), file.size))
                if len(content) > file.size:
                    return
            return
        except ConnectionError as error:
            if not has_answered:
                raise DownloadError("the model hub could not be reached") from error
            if monotonic() >= deadline:
                raise DownloadError(f"the download of {file.name} broke off") from error
        report(len(content))
        sleep(_RETRY_SECONDS)


def _blocks(file: HubFile, start: int, timeout: float) -> Iterator[bytes]:
    """An empty block once the hub answers, then the file from `start`. A fault of the line is a `ConnectionError`."""
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise DownloadError("HF_HUB_OFFLINE is set")
    url = f"{os.environ.get('HF_ENDPOINT', _HUB).rstrip('/')}/{file.repository}/resolve/{file.revision}/{file.name}"
    headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"} if start else {}
    try:
        client = httpx2.Client(timeout=timeout, follow_redirects=True)
    except (ImportError, ValueError) as error:  # the client has no SOCKS
        raise DownloadError("the model hub could not be reached through this computer's proxy") from error
    try:
        with client, client.stream("GET", url, headers=headers) as response:
            if response.is_server_error:
                raise ConnectionError(response.status_code)
            if response.status_code not in (httpx2.codes.OK, httpx2.codes.PARTIAL_CONTENT):
                raise _WrongFile(f"the model hub refused {file.name} (HTTP {response.status_code})")
            yield b""
            repeated = start if response.status_code == httpx2.codes.OK else 0  # a proxy may ignore the range
            for block in response.iter_bytes():
                yield block[repeated:]
                repeated = max(repeated - len(block), 0)
    except httpx2.HTTPError as error:
        raise ConnectionError from error


def _save(content: bytearray, path: Path) -> None:
    with draft_of(path) as draft:
        draft.write_bytes(content)
