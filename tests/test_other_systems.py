"""Conditions of Windows and macOS, simulated."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from castviewer.common.files import draft_of, try_writing
from castviewer.errors import CastviewerError
from tests.commands import exit_of


def test_a_folder_that_denies_us_is_tried_once(session, tmp_path, monkeypatch):
    """There, Windows' `os.access` says yes, and `tempfile` takes the refusal for a name that is in use."""
    tries = []

    def denied(path, *_):
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "mkdir", denied)
    monkeypatch.setattr("tempfile._os", type(os)("nt"))  # so that any use of it fails
    with pytest.raises(CastviewerError, match="Access is denied"):
        session.export("csv", tmp_path / "a.csv")
    with pytest.raises(PermissionError):
        try_writing(tmp_path)
    assert sum(Path(path).is_relative_to(tmp_path) for path in tries) == 2


def test_a_draft_is_made_in_a_folder_no_more_private_than_any_other(tmp_path):
    (tmp_path / "usual").mkdir()
    with draft_of(tmp_path / "a.csv") as draft:
        draft.touch()
        assert draft.parent.stat().st_mode == (tmp_path / "usual").stat().st_mode
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "usual"]


def test_patterns_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr("castviewer.gui.app.run", lambda paths, *_: opened.append(paths))
    (folder := tmp_path / "Films [2024]").mkdir()
    for name in ("b.mp4", "a.mp4", "c.mov"):
        (folder / name).touch()
    exit_of(folder / "*.mp4")
    exit_of("open", folder / "?.mov", folder / "*.avi")
    assert opened == [[folder / "a.mp4", folder / "b.mp4"], [folder / "c.mov", folder / "*.avi"]]


def test_a_name_is_no_pattern(session, monkeypatch):
    monkeypatch.chdir(session.path.parent)
    assert not exit_of("rename", "*.cast", 1, "*")
    session.refresh()
    assert session.cast.person(1).name == "*"


def test_any_name_can_be_printed_to_a_file_in_an_old_code_page(session, tmp_path):
    session.edit.rename(1, "Łukasz 王")
    project = shutil.copy(session.path, tmp_path / "copy.cast")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "COLUMNS": "200"}
    done = subprocess.run([sys.executable, "-m", "castviewer", "films", project], capture_output=True, env=environment)
    assert (done.returncode, "Łukasz 王" in done.stdout.decode()) == (0, True)


def test_macos_is_asked_to_empty_the_drives_cache(session):
    assert session.project.database.value("PRAGMA fullfsync") == 1
