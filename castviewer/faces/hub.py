"""Downloading the default models, once. This is the only code that uses the network."""

import hashlib
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from castviewer.errors import CastviewerError
from castviewer.folders import data_folder

TIMEOUT_SECONDS = 4.0
_BLOCK_BYTES = 1 << 16


class HubFile(NamedTuple):
    repository: str
    name: str
    size: int
    sha256: str


DEFAULT_FILES = (
    HubFile(
        "opencv/face_detection_yunet",
        "face_detection_yunet_2023mar.onnx",
        232_589,
        "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
    ),
    HubFile(
        "opencv/face_recognition_sface",
        "face_recognition_sface_2021dec.onnx",
        38_696_353,
        "0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79",
    ),
)


class DownloadError(CastviewerError):
    pass


def models_folder() -> Path:
    return data_folder() / "models"


def missing(files: Sequence[HubFile]) -> list[HubFile]:
    """A file is only ever put in place whole and checked, so its size is proof enough."""
    folder = models_folder()
    return [file for file in files if not (path := folder / file.name).is_file() or path.stat().st_size != file.size]


def download(files: Sequence[HubFile], progress: Callable[[float], None]) -> None:
    """Fetch the files that are missing. `progress` gets the share done, and may raise to stop."""
    wanted = missing(files)
    total, done = sum(file.size for file in wanted), 0

    def count(size: int) -> None:
        nonlocal done
        done += size
        progress(done / total)

    for file in wanted:
        _fetch(file, count)


def _fetch(file: HubFile, count: Callable[[int], None]) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import httpx2
    from huggingface_hub import get_session, hf_hub_url

    # The client's own download function retries for minutes, which would leave people offline waiting.
    url = hf_hub_url(file.repository, file.name, endpoint=os.environ.get("HF_ENDPOINT"))
    digest, size = hashlib.sha256(), 0
    try:
        client = get_session()
    except (ImportError, ValueError) as error:  # the client has no SOCKS
        raise DownloadError("the model hub could not be reached through this computer's proxy") from error
    try:
        models_folder().mkdir(parents=True, exist_ok=True)
        with (
            client.stream("GET", url, timeout=TIMEOUT_SECONDS, follow_redirects=True) as response,
            TemporaryDirectory(dir=models_folder()) as scratch,
        ):
            if response.status_code != httpx2.codes.OK:
                raise DownloadError(f"the model hub refused {file.name} (HTTP {response.status_code})")
            partial = Path(scratch) / file.name
            with partial.open("wb") as output:
                for block in response.iter_bytes(_BLOCK_BYTES):
                    size += len(block)
                    if size > file.size:
                        break
                    output.write(block)
                    digest.update(block)
                    count(len(block))
            if size != file.size or digest.hexdigest() != file.sha256:
                raise DownloadError(f"{file.name} arrived with the wrong checksum")
            partial.replace(models_folder() / file.name)
    except (httpx2.RemoteProtocolError, httpx2.ReadError) as error:
        raise DownloadError(f"the download of {file.name} broke off") from error
    except (httpx2.HTTPError, ConnectionError) as error:
        raise DownloadError("the model hub could not be reached") from error
    except OSError as error:
        raise DownloadError(f"{file.name} could not be saved ({error.strerror})") from error
