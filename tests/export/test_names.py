"""Names are anybody's text."""

import csv
import html
import io
import json
import re
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
import webvtt
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from castviewer.api import Session
from castviewer.export.formats import FORMATS
from castviewer.export.text import file_names

NAME = """=1+1,"</style><img src=x>&amp; --> |M:../é'"""


@pytest.fixture
def awkward(studio, tmp_path):
    with Session(tmp_path / "names.cast", create=True) as session:
        session.add_film(studio.write_film(tmp_path / "@<b>&\x01\nFCM.mov"))
        studio.stage(session, {1: [(1, 1.0, 3.0)]})
        session.edit.rename(1, f"\x02\u202e{NAME}\x00")
        session.edit.describe(1, role=NAME, notes="\t-2+3\nmore")
        yield session


def test_formulas_stay_text(awkward, exported):
    def row(format):
        [only] = csv.DictReader(io.StringIO(exported(awkward, format).decode("utf-8-sig"), newline=""))
        return only

    assert (row("csv")["name"], row("csv")["film"][:2]) == (f"'{NAME}", "'@")
    assert (row("summary")["role"], row("summary")["notes"]) == (f"'{NAME}", "'-2+3\nmore")
    assert row("keywords")["People"].startswith("'=1+1 ")


def test_markup_stays_text(awkward, exported):
    assert json.loads(exported(awkward, "json"))["people"][0]["name"] == awkward.cast.people[0].name
    assert ElementTree.fromstring(exported(awkward, "xml")).findtext(".//sequence/name") == NAME
    assert ElementTree.fromstring(exported(awkward, "fcpxml")).find(".//project").get("name") == NAME
    assert [line.count("\t") for line in exported(awkward, "avid").decode().splitlines()] == [5]
    assert [line.count("\t") for line in exported(awkward, "ale").decode().splitlines()[10:]] == [5]
    assert ElementTree.fromstring(exported(awkward, "eaf")).findtext(".//ANNOTATION_VALUE") == NAME
    assert otio.adapters.read_from_string(exported(awkward, "otio").decode()).tracks.markers[0].name == NAME
    [cue] = webvtt.from_string(exported(awkward, "vtt").decode())
    assert html.unescape(cue.text) == NAME
    edl = exported(awkward, "edl").decode()
    assert (edl.count("|"), len(edl.splitlines())) == (3, 6)
    page = BeautifulSoup(exported(awkward, "html"), "html.parser")
    assert not page.select("img, h1 b")
    assert page.select_one("#screen-time bdi").text == page.select_one(".face")["aria-label"] == NAME


def test_every_format_writes_only_what_was_asked_for(awkward, tmp_path):
    (out := tmp_path / "out").mkdir()
    names = {name + format.suffix: name for name, format in FORMATS.items()}
    for file, name in names.items():
        awkward.export(name, out / file)
    assert {path.name for path in out.iterdir()} == set(names)
    assert [len(path.relative_to(out).parts) for path in out.rglob("*.jpg")] == [4, 4]


@given(st.lists(st.text() | st.sampled_from(["..", "CON", "nul.txt", "a", "A", "a (2)", "é" * 200, "x. "])))
def test_file_names_are_distinct_and_allowed_everywhere(names):
    safe = file_names(dict(enumerate(names))).values()
    assert len({name.casefold() for name in safe}) == len(names)
    for name in safe:
        assert 0 < len(name.encode()) < 200
        assert not re.search(r'[<>:"/\\|?*\x00-\x1f]|^\.|[. ]$|^(con|nul)(\.|$)', name, re.IGNORECASE)
