"""The log file."""

import logging
import os
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

import platformdirs

log = logging.getLogger("castviewer")
log.addHandler(logging.NullHandler())


def log_file() -> Path:
    return platformdirs.user_log_path("castviewer", appauthor=False) / "castviewer.log"


def start_log() -> None:
    with suppress(OSError):  # the program works without one
        log_file().parent.mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=1 << 20, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        log.addHandler(handler)
        log.setLevel(logging.INFO)


def empty_log() -> None:
    """For erasing: any message may name a person or a film."""
    for file in (log_file(), f"{log_file()}.1"):
        with suppress(OSError):
            os.truncate(file, 0)
