import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
import webvtt
from PIL import Image

import castviewer
from castviewer.errors import CastviewerError
from castviewer.faces.found import FoundChunk


def rows(data, *columns):
    reader = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    return [tuple(row[column] for column in columns) for row in reader]


def test_appearances_join_short_gaps(series, exported):
    data = exported(series, "csv", people=["anna"])
    assert data.startswith(b"\xef\xbb\xbf")
    assert rows(data, "film_id", "start", "end", "timecode_in", "timecode_out") == [
        ("1", "0.0", "8.0", "10:00:00:00", "10:00:08:00"),
        ("2", "10.0", "14.0", "00:00:10:00", "00:00:14:00"),
    ]
    assert rows(exported(series, "csv", people=[1], films=[1], gap=0.5), "end") == [("4.0",), ("8.0",)]


def test_the_summary_has_both_screen_times_and_objects_last(with_object, exported):
    columns = ("kind", "name", "screen_time", "screen_share", "shot_time", "appearances", "confirmed_share")
    table = rows(exported(with_object, "summary"), *columns)
    assert table[:3] == [
        ("person", "Anna", "11.4", "0.285", "20.0", "2", "0.3509"),
        ("person", "Ben", "8.0", "0.2", "20.0", "2", "0.0"),
        ("person", "Cléo", "1.0", "0.025", "10.0", "1", "0.0"),
    ]
    assert table[3][:3] == ("object", "Vase", "2.0")


def test_figures_are_those_of_the_chosen_films(series, exported):
    table = rows(exported(series, "summary", films=[1]), "name", "screen_time", "screen_share")
    assert table == [("Ben", "8.0", "0.4"), ("Anna", "7.4", "0.37")]


def test_screen_time_is_given_film_by_film(series, exported):
    table = rows(exported(series, "per-film", people=["Anna"]), "film_id", "screen_time", "screen_share", "shot_time")
    assert table == [("1", "7.4", "0.37", "10.0"), ("2", "4.0", "0.2", "10.0")]


def test_who_is_with_whom_lists_the_company_of_the_chosen(series, exported):
    columns = ("name", "other_name", "film_id", "screen_time", "shot_time")
    everyone = [("Anna", "Ben", "1", "3.4", "10.0"), ("Anna", "Cléo", "2", "1.0", "10.0")]
    assert rows(exported(series, "together"), *columns) == everyone
    assert rows(exported(series, "together", films=[2]), *columns) == everyone[1:]
    assert rows(exported(series, "together", people=["Ben"]), *columns) == [("Ben", "Anna", "1", "3.4", "10.0")]


def test_one_table_has_screen_time_and_company_film_by_film(series, studio, exported):
    columns = ("name", "film_id", "screen_time", "with Anna", "with Ben", "with Cléo")
    assert rows(exported(series, "company"), *columns) == [
        ("Anna", "1", "7.4", "0", "3.4", "0"),
        ("Anna", "2", "4.0", "0", "0", "1.0"),
        ("Ben", "1", "8.0", "3.4", "0", "0"),
        ("Cléo", "2", "1.0", "1.0", "0", "0"),
    ]
    for person in (2, 3):
        series.edit.rename(person, '=A1,"x"')
    header = next(csv.reader(exported(series, "company", people=["Anna"]).decode().splitlines()))
    assert header[10:] == ['with =A1,"x"', 'with =A1,"x" (3)']


def test_json_is_written_as_one_dump_would_write_it(with_object, exported):
    data = exported(with_object, "json")
    assert data == json.dumps(json.loads(data)).encode() + b"\n"


def test_json_keeps_objects_apart_and_records_how_it_was_made(with_object, exported):
    document = json.loads(exported(with_object, "json"))
    assert [person["name"] for person in document["people"]] == ["Anna", "Ben", "Cléo"]
    assert [track["person"] for track in document["tracks"]] == [1, 2, 1, 2, None, 1, 3]
    assert document["tracks"][0]["boxes"][1] == [1.0, 0.01, 0.0, 0.1, 0.1]
    [vase], [track] = document["objects"], document["object_tracks"]
    assert (vase["name"], track["object"], track["start"]) == ("Vase", vase["id"], 3.0)
    film, made = document["films"][0], document["castviewer"]
    assert (film["width"], film["height"], film["duration"], film["complete"]) == (64, 48, 20.0, True)
    assert film["fingerprint"] == with_object.cast.films[1].fingerprint
    assert made["models"]["detectors"] == ["yunet-" + "a" * 64]
    assert made["confirmed_share"] == round(4 / 20.4, 4)


def test_json_of_one_person_has_nobody_elses_tracks(series, exported):
    assert {track["person"] for track in json.loads(exported(series, "json", people=["Ben"]))["tracks"]} == {2}


def test_json_says_what_was_not_scanned(series, studio, exported):
    series.project.start_scan(2, "d", "e")
    series.project.add_chunk(2, ("d", "e"), FoundChunk(0.0, 5.0, unreadable=[(1.0, 2.5)]))
    film = json.loads(exported(series, "json"))["films"][1]
    assert (film["complete"], film["scanned"], film["unreadable"]) == (False, 5.0, [[1.0, 2.5]])
    assert b"only 25% of it is scanned and 1.5 s of it could not be read" in exported(series, "html")


def test_a_range_left_out_parts_a_track_and_drops_its_crops(series, studio, exported, tmp_path):
    series.edit.leave_out(1, 12.8, 13.2)
    ben = {"people": ["Ben"]}
    tracks = json.loads(exported(series, "json", **ben))["tracks"]
    assert [(track["start"], track["end"]) for track in tracks] == [(2, 6), (12, 12.8), (13.2, 16)]
    assert len({track["id"] for track in tracks}) == 3
    assert tracks[2]["boxes"][0] == [13.2, 0.012, 0.2, 0.1, 0.1]
    assert rows(exported(series, "csv", **ben), "start", "end")[1:] == [("12.0", "12.8"), ("13.2", "16.0")]
    series.export("crops", tmp_path / "crops", **ben)
    assert rows((tmp_path / "crops/index.csv").read_bytes(), "time") == [("3.0",), ("5.0",), ("15.0",)]


def test_subtitles_change_whenever_who_is_on_screen_does(with_object, exported):
    cues = webvtt.from_string(exported(with_object, "vtt", films=[1]).decode())
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [
        ("00:00:00.000", "00:00:02.000", "Anna"),
        ("00:00:02.000", "00:00:03.000", "Anna, Ben"),
        ("00:00:03.000", "00:00:05.000", "Anna, Ben\nVase (object)"),
        ("00:00:05.000", "00:00:06.000", "Anna, Ben"),
        ("00:00:06.000", "00:00:08.000", "Anna"),
        ("00:00:12.000", "00:00:16.000", "Ben"),
    ]


def test_elan_has_a_tier_for_each_even_for_namesakes(with_object, studio, exported):
    with_object.edit.rename(1, "Ben")
    document = ElementTree.fromstring(exported(with_object, "eaf", films=[1]))
    times = {slot.get("TIME_SLOT_ID"): int(slot.get("TIME_VALUE")) for slot in document.iter("TIME_SLOT")}
    tiers = {
        (tier.get("TIER_ID"), tier.get("LINGUISTIC_TYPE_REF")): [
            (times[each.get("TIME_SLOT_REF1")], times[each.get("TIME_SLOT_REF2")])
            for each in tier.iter("ALIGNABLE_ANNOTATION")
        ]
        for tier in document.iter("TIER")
    }
    assert tiers == {
        ("Ben", "person"): [(2000, 6000), (12000, 16000)],
        ("Ben (1)", "person"): [(0, 8000)],
        ("Vase (object)", "object"): [(3000, 5000)],
    }
    assert {each.get("LINGUISTIC_TYPE_ID") for each in document.iter("LINGUISTIC_TYPE")} == {"person", "object"}
    assert document.find("HEADER/MEDIA_DESCRIPTOR").get("MEDIA_URL") == f"file://{with_object.cast.films[1].path}"


def test_crops_are_in_their_owners_folders(with_object, studio, tmp_path):
    with_object.export("crops", tmp_path / "crops")
    owners = {"people/Anna": (1, 6), "people/Ben": (2, 4), "people/Cléo": (3, 2), "objects/Vase": ("object", 2)}
    for folder, (who, count) in owners.items():
        pixels = [
            np.asarray(Image.open(io.BytesIO(file.read_bytes())))[9, 9]
            for file in (tmp_path / "crops" / folder).iterdir()
        ]
        np.testing.assert_allclose(pixels, [studio.shades[who][::-1]] * count, atol=4)
    listed = {tmp_path / "crops" / file for (file,) in rows((tmp_path / "crops/index.csv").read_bytes(), "file")}
    assert listed == set((tmp_path / "crops").rglob("*.jpg"))


def test_distances_are_least_within_a_person(demo_project, exported):
    with castviewer.open(demo_project) as session, np.load(io.BytesIO(exported(session, "npz"))) as arrays:
        distances, people = arrays["distances"], arrays["person"]
        assert arrays["track"].tolist() == list(session.cast.tracks)
        assert set(arrays["name"]) - {""} == {person.name for person in session.cast.people}
        assert arrays["method"] == "auto"
    np.testing.assert_allclose(distances, distances.T, atol=1e-5)
    same = people[:, None] == people
    assert distances[same & ~np.eye(len(people), dtype=bool)].mean() < distances[~same].mean()


def test_too_large_a_matrix_is_refused(series, exported, monkeypatch):
    monkeypatch.setattr("castviewer.engine.research.distances.MAX_TRACKS", 6)
    with pytest.raises(CastviewerError, match="limited to 6 tracks"):
        exported(series, "npz")


def test_a_narrowed_cast_keeps_none_of_the_whole_casts_totals(series):
    cast = series.cast
    assert (cast.duration, cast.extras_time) == (sum(film.duration for film in cast.films.values()), 1)
    second = cast.within([2])
    assert (second.durations, second.duration, second.extras_time) == ({2: 20}, 20, 0)
