"""What editing programs, players and ELAN need of a file, beyond the format's own rules."""

import csv
import re
import shutil
from pathlib import PureWindowsPath
from xml.etree import ElementTree

import pytest
import webvtt

from benchmarks.forms import ffmpeg
from castviewer.api import Excerpt, Job, Query, Session
from castviewer.export.writers.as_eaf import media_url

needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the ffmpeg program")


@pytest.fixture
def project_of(studio, tmp_path):
    """Gives the project of a film in which somebody is seen from 0.2 s to 0.6 s."""
    with Session(tmp_path / "one.cast", create=True) as session:

        def staged(film):
            studio.stage(session, {session.add_film(film): [(1, 0.2, 0.6)]})
            return session

        yield staged


@needs_ffmpeg
@pytest.mark.parametrize("name", ["late.mp4", "late.mkv", "late.ts"])
@pytest.mark.parametrize("is_stored", [True, False])
def test_times_are_on_the_files_clock_when_the_picture_starts_late(project_of, tmp_path, exported, name, is_stored):
    inputs = "-itsoffset 2 -f lavfi -i testsrc=s=64x48:d=1 -f lavfi -i sine=d=3:r=48000"
    ffmpeg(inputs, "-fps_mode passthrough -c:v mpeg2video -c:a ac3", tmp_path / name)
    session = project_of(tmp_path / name)
    if is_stored:
        (tmp_path / name).unlink()
    else:  # as in a project of 0.1.0
        session.project.database.write("UPDATE films SET clip = json_remove(clip, '$.layout')")
    with Session(session.path) as session:
        [cue] = webvtt.from_string(exported(session, "vtt").decode())
        slots = ElementTree.fromstring(exported(session, "eaf")).iter("TIME_SLOT")
    assert [float(time[-6:]) for time in (cue.start, cue.end)] == pytest.approx([2.2, 2.6], abs=0.01)
    assert [int(slot.get("TIME_VALUE")) for slot in slots] == pytest.approx([2200, 2600], abs=10)


@needs_ffmpeg
@pytest.mark.parametrize(
    ("name", "options", "declared", "in_final_cut"),
    [
        ("a.dv", "-s 720x576 -aspect 16:9 -pix_fmt yuv420p", "720 576 TRUE PAL-601 lower", "720 64 45 lower first"),
        ("a.vob", "-s 720x480 -aspect 4:3", "720 480 FALSE NTSC-601 none", "720 8 9 None"),
        (
            "a.ts",
            "-s 144x108 -aspect 16:9 -flags +ildct -top 1",
            "144 108 FALSE HD-(1440x1080) upper",
            "144 4 3 upper first",
        ),
        ("a.mov", "-vf setsar=2", "128 48 FALSE square none", "64 2 1 None"),
    ],
)
def test_pixels_and_fields_are_declared_as_stored(
    project_of, tmp_path, exported, name, options, declared, in_final_cut
):
    ffmpeg("-f lavfi -i color=s=64x48:d=0.64", options, tmp_path / name)
    session = project_of(tmp_path / name)
    picture = ElementTree.fromstring(exported(session, "xml")).find(".//file//video/samplecharacteristics")
    assert " ".join(each.text for each in picture[1:]) == declared
    format = ElementTree.fromstring(exported(session, "fcpxml")).find(".//format[@id='format-1']")
    assert " ".join(str(format.get(each)) for each in ("width", "paspH", "paspV", "fieldOrder")) == in_final_cut


def test_stereo_stays_a_pair_and_every_track_says_whether_it_is_locked(series, exported):
    sequence = ElementTree.fromstring(exported(series, "xml", people=["Ben"])).find(".//sequence")
    assert [track.findtext("outputchannelindex") for track in sequence.findall("media/audio/track")] == ["1", "2", None]
    assert [link.findtext("groupindex") for link in sequence.find(".//clipitem").iter("link")] == [None, "1", "1", None]
    assert [track.findtext("locked") for track in sequence.iter("track")] == ["FALSE"] * 4


@pytest.mark.parametrize(("name", "type"), [("a 1%.MOV", "video/quicktime"), ("é.ts", "video/*"), ("a.MTS", "video/*")])
def test_elan_gets_paths_as_they_are_spelt(project_of, studio, tmp_path, name, type):
    film = studio.write_film(tmp_path / "Día 1/a.mov", seconds=1).rename(tmp_path / "Día 1" / name)
    (tmp_path / "notes").mkdir()
    project_of(film).export("eaf", tmp_path / "notes/a.eaf")
    assert ElementTree.parse(tmp_path / "notes/a.eaf").find(".//MEDIA_DESCRIPTOR").attrib == {
        "MEDIA_URL": f"file://{film}",
        "RELATIVE_MEDIA_URL": f"../Día 1/{name}",
        "MIME_TYPE": type,
    }


def test_elan_gets_windows_drives_and_shares():
    assert media_url(PureWindowsPath(r"D:\My films\a.mp4")) == "file:///D:/My films/a.mp4"
    assert media_url(PureWindowsPath(r"\\server\films\a.mp4")) == "file://server/films/a.mp4"


def test_no_event_of_an_edl_has_four_digits(series, exported):
    frames = [Excerpt(2, frame / 50, (frame + 1) / 50) for frame in (0, *range(1000))]
    text = exported(series, "edl", films=[2], shots=Query(excerpts=frames)).decode()
    assert re.findall(r"^(\d+)  001 ", text, re.MULTILINE)[997:] == ["998", "999", "001", "002"]


@pytest.mark.parametrize(("name", "is_kept"), [("-take (2).mov", True), ("@home.mov", True), ("=SUM(1).mov", False)])
def test_a_clip_keeps_the_name_that_resolve_matches(project_of, studio, tmp_path, name, is_kept):
    project_of(studio.write_film(tmp_path / name, seconds=1)).export("keywords", tmp_path / "a.csv", job := Job())
    [row] = csv.DictReader((tmp_path / "a.csv").read_text().splitlines())
    assert (row["File Name"], len(job.notices)) == ((name, 0) if is_kept else (f"'{name}", 1))
