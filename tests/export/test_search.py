"""What a search finds, in each format that takes one. Both clips of `series` have a cut at 10 s."""

import csv
import io
from fractions import Fraction
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
import webvtt

from castviewer.api import Excerpt, Query
from castviewer.errors import CastviewerError
from tests.commands import exit_of


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def seconds(element, *names):
    return [Fraction(element.get(name).removesuffix("s")) for name in names]


def edits(data, adapter):
    [track] = otio.adapters.read_from_string(data.decode(), adapter).video_tracks()
    ranges = (clip.source_range for clip in track.find_clips())
    return [(each.start_time.to_seconds(), each.end_time_exclusive().to_seconds()) for each in ranges]


def test_a_row_for_each_shot(series, exported):
    subtitles = series.cast.films[1].path.with_suffix(".srt")
    subtitles.parent.mkdir(parents=True)
    subtitles.write_text("1\n00:00:01,000 --> 00:00:02,000\n=Café, please\n", "utf-8")
    assert len(rows(exported(series, "shots"))) == 4
    [row] = rows(exported(series, "shots", shots=Query(says="cafe")))
    assert (
        "|".join(row.values())
        == "1|a/C0001.mov|0.0|10.0|10.0|0|250|10:00:00:00|10:00:10:00|wide|Anna, Ben|'=Café, please"
    )


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ("--with Anna", ["1 0.0", "2 10.0"]),
        ("--with anna --with 2", ["1 0.0"]),
        ("--with Anna --without Ben", ["2 10.0"]),
        ("--without Ben --without Cléo", ["2 0.0"]),
        ("--size wide --film 2", ["2 10.0"]),
        ("--size close", []),
        ("--says hello", []),
        ("--person Ben --person Cléo", ["1 0.0", "1 10.0", "2 10.0"]),
        ("--bin best", ["2 10.5", "1 2.0"]),
        ("--bin best --with Ben", ["1 2.0"]),
    ],
)
def test_the_command_takes_the_search(series, capsysbinary, options, found):
    series.edit.keep_bin("Best", [Excerpt(2, 10.5, 12), Excerpt(1, 2, 3)])
    assert not exit_of("export", series.path, "--format", "shots", *options.split())
    assert [f"{row['film_id']} {row['start']}" for row in rows(capsysbinary.readouterr().out)] == found


@pytest.mark.parametrize(("format", "adapter"), [("xml", "fcp_xml"), ("otio", "otio_json")])
def test_a_timeline_holds_whole_shots_or_a_bin_in_its_order(series, exported, format, adapter):
    assert edits(exported(series, format, shots=Query(["Ben"])), adapter) == [(36000, 36010), (36010, 36020)]
    series.edit.keep_bin("Best", [Excerpt(1, 12, 13), Excerpt(1, 2, 3), Excerpt(1, 4, 5)])
    with_handles = exported(series, format, shots=Query(bin="Best"), handles=1)
    assert edits(with_handles, adapter) == [(36011, 36014), (36001, 36006)]


def test_markers_and_subtitles_keep_to_the_shots_found(series, exported, tmp_path):
    alone = Query(["Ben"], without=["Anna"])
    series.export("avid", tmp_path / "avid", shots=alone)
    assert {path.name: path.read_text() for path in (tmp_path / "avid").iterdir()} == {
        "a_C0001.txt": "castviewer\t10:00:10:00\tV1\tblue\tBen (10:00:10:00 to 10:00:20:00)\t1\n"
    }
    assert exported(series, "edl", films=[1], shots=alone).count(b"|M:") == 1
    [cue] = webvtt.from_string(exported(series, "vtt", films=[1], shots=alone).decode())
    assert (cue.start, cue.end, cue.text) == ("00:00:12.000", "00:00:16.000", "Ben")


def test_an_avid_log_has_a_clip_for_each_select(series, exported):
    assert exported(series, "ale", shots=Query(["Ben"])).decode().split("\n") == [
        *("Heading", "FIELD_DELIM\tTABS", "VIDEO_FORMAT\tCUSTOM", "AUDIO_FORMAT\t48khz", "FPS\t25", ""),
        *("Column", "Name\tTracks\tStart\tEnd\tSource File\tPeople", "", "Data"),
        "Ben 001\tVA1A2A3\t10:00:00:00\t10:00:10:00\tC0001.mov\tAnna, Ben",
        "Ben 002\tVA1A2A3\t10:00:10:00\t10:00:20:00\tC0001.mov\tBen",
        "",
    ]


def test_final_cut_gets_keyword_ranges_and_edits_on_its_frames(series, exported):
    series.edit.rename(2, "Smith, Ben")
    series.edit.keep_bin("Best", [Excerpt(2, 10.02, 11.02), Excerpt(1, 5, 9)])
    document = ElementTree.fromstring(exported(series, "fcpxml", shots=Query(bin="best")))
    ids = {each.get("id"): each for each in document.find("resources")}
    clip = document.find("library/event/asset-clip[@ref='asset-1']")
    assert ids["asset-1"].find("media-rep").get("src") == series.cast.films[1].path.as_uri()
    assert seconds(clip, "start", "duration") == seconds(ids["asset-1"], "start", "duration") == [36000, 20]
    assert [(each.get("value"), *seconds(each, "start", "duration")) for each in clip] == [
        ("Anna", 36000, 8),
        ("Smith Ben", 36002, 4),
        ("Smith Ben", 36012, 4),
    ]
    sequence = document.find(".//project[@name='Best']/sequence")
    assert seconds(ids[sequence.get("format")], "frameDuration") == [Fraction(1, 25)]
    assert seconds(sequence, "tcStart", "duration") == [3600, 5]
    fast, usual = sequence.find("spine")
    assert seconds(fast, "offset", "start", "duration") == [3600, Fraction(251, 25), 1]
    assert seconds(usual, "offset", "start", "duration") == [3601, 36005, 4]
    assert fast.find("conform-rate").attrib == {"scaleEnabled": "0", "srcFrameRate": "50"}
    assert [each.get("value") for each in usual] == ["Anna", "Smith Ben"]


@pytest.mark.parametrize(
    ("name", "query", "cause"),
    [
        ("json", Query(["Anna"]), "does not take a search"),
        ("otio", Query(["Ben", "Cléo"]), "No shot matches"),
        ("shots", Query(without=["Zed"]), "no person with the id or name Zed"),
        ("ale", Query(["Anna"]), "run at 25 and 50"),
    ],
)
def test_a_search_is_never_ignored(series, exported, name, query, cause):
    with pytest.raises(CastviewerError, match=cause):
        exported(series, name, shots=query)
