"""The tables against figures that are counted second by second, and the charts as files."""

import csv
import io
import json
import re
from dataclasses import replace
from itertools import combinations
from random import Random
from types import SimpleNamespace
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from scipy.stats import binomtest

from castviewer.api import CHARTS, Choices, Job, Session
from castviewer.common.boxes import Box
from castviewer.errors import CastviewerError
from castviewer.export.figures.centrality import centralities
from castviewer.export.figures.tables import Subject
from castviewer.faces.found import FoundChunk
from castviewer.project import decisions
from tests.commands import exit_of
from tests.staging import store_owners

HEIGHTS = {"close": 0.4, "medium": 0.2, "wide": 0.05}
GROUPS = {"f": {1, 2, 5}, "m": {3}, "(no value)": {4}, "(unnamed)": {6, 7}, "(background)": {None}}
pytestmark = pytest.mark.filterwarnings("ignore:Glyph")  # pytest sets the product's own filter aside
SECONDS = [(film, second) for film in (1, 2) for second in range(60) if not (film == 1 and 10 <= second < 17)]


@pytest.fixture(scope="module")
def season(studio, tmp_path_factory):
    """Two films of a minute, in shots of 4 s and scenes of 20 s, with 7 s left out and an audit of 60 frames."""
    folder, chance = tmp_path_factory.mktemp("season"), Random(4)
    on_screen, sizes, owners = {each: set() for each in SECONDS}, {}, []
    with Session(folder / "Season.cast", create=True) as session:
        for film in (1, 2):
            session.add_film(studio.write_film(folder / f"{film}.mov", rate=film, seconds=60))
            tracks = []
            for shot in range(15):
                size = sizes[film, shot] = chance.choice(list(HEIGHTS))
                for who in chance.sample([1, 1, 2, 3, 4, 5, 6, 7, None][film - 1 :], 2):
                    start, end = sorted(chance.sample(range(4 * shot, 4 * shot + 5), 2))
                    track = studio.track(1, start, end)
                    track.faces = [replace(face, box=Box(0, 0, 0.1, HEIGHTS[size])) for face in track.faces]
                    tracks.append(track)
                    owners.append(who)
                    for second in range(start, end):
                        on_screen.get((film, second), set()).add(who)
            session.project.start_scan(film, "yunet-" + "a" * 64, "onnx")
            session.project.add_chunk(
                film, ("yunet-" + "a" * 64, "onnx"), FoundChunk(0, 60, [*range(4, 60, 4)], tracks)
            )
        store_owners(session, dict(enumerate(owners, 1)))
        session.project.record("Scenes", [decisions.Scenes(film, [20, 40]) for film in (1, 2)])
        session.edit.leave_out(1, 10, 17)
        for id, name in enumerate(("$a$ <b> & _c", "李", "Cléo", "Dee"), 1):
            session.edit.rename(id, name)
        for value in "fm":
            session.edit.tag(GROUPS[value], {"gender": value})
        ticks = []
        for _ in range(60):
            moment = session.audit.next_frame()
            listed = on_screen[moment.film, int(moment.time)] - {None}
            seen = listed ^ {chance.randint(1, 7)} if chance.random() < 0.3 else listed
            session.audit.tick(moment, seen)
            ticks.append((moment.film, listed, seen))
        yield SimpleNamespace(session=session, on_screen=on_screen, sizes=sizes, ticks=ticks)


def seconds_of(season, people, films=(1, 2)):
    return [each for each in SECONDS if each[0] in films and season.on_screen[each] & people]


def audited(season, people, films=(1, 2)):
    """Estimate, low and high, by SciPy's exact intervals."""
    inside = len(seconds_of(season, people, films))
    frames = [(bool(listed & people), bool(seen & people)) for film, listed, seen in season.ticks if film in films]
    parts = []
    for is_listed, seconds in ((True, inside), (False, sum(film in films for film, _ in SECONDS) - inside)):
        wrong = [seen != listed for listed, seen in frames if listed == is_listed]
        shares = (np.mean(wrong), *binomtest(sum(wrong), len(wrong)).proportion_ci()) if wrong else (0, 0, 1)
        parts.append(seconds * np.array(shares))
    (less, less_low, less_high), (more, more_low, more_high) = parts
    middle = inside - less + more
    low = middle - np.hypot(less_high - less, more - more_low)
    return pytest.approx([middle, max(low, 0), middle + np.hypot(less - less_low, more_high - more)], abs=1e-3)


def interval(row):
    return [float(row[f"audited_{each}"]) for each in ("time", "low", "high")]


def csv_rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("films", [(1, 2), (2,)])
def test_groups_have_their_time_their_sum_their_sizes_and_their_intervals(season, films):
    rows = {row["group"]: row for row in season.session.table("groups", by="Gender", films=films)}
    assert rows.keys() == GROUPS.keys()
    for name, people in GROUPS.items():
        row, seconds = rows[name], seconds_of(season, people, films)
        assert row["screen_time"] == len(seconds)
        assert row["screen_share"] == round(len(seconds) / sum(film in films for film, _ in SECONDS), 4)
        for size in HEIGHTS:
            assert row[f"{size}_time"] == sum(season.sizes[film, second // 4] == size for film, second in seconds)
        if people == {None}:
            assert row["summed_time"] is row["audited_low"] is None
        else:
            assert row["summed_time"] == sum(len(seconds_of(season, {each}, films)) for each in people)
            assert interval(row) == audited(season, people, films)
    assert films == (2,) or rows["f"]["summed_time"] > rows["f"]["screen_time"]


def test_films_and_presence_part_the_same_time(season):
    presence, films = (season.session.table(name, by="gender") for name in ("presence", "films"))
    assert len(films) == 2 * len(GROUPS)
    for row in films:
        people, film = GROUPS[row["group"]], row["film_id"]
        spans = [each for each in presence if (each["group"], each["film_id"]) == (row["group"], film)]
        covered = [(film, second) for each in spans for second in range(int(each["start"]), int(each["end"]))]
        assert covered == seconds_of(season, people, [film])
        assert row["screen_time"] == len(covered)
        assert people == {None} or interval(row) == audited(season, people, [film])


def test_a_chart_counts_the_people_that_it_has_no_room_for_as_one(season):
    figures = season.session.figures(Choices(), Job()).abridged(2)
    *_, others, background = figures.groups.rows
    rest = {person.id for person in season.session.cast.people[2:]}
    assert (others["group"], others["screen_time"]) == ("(5 others)", len(seconds_of(season, rest)))
    assert background["kind"] == "background"


@pytest.mark.parametrize(("together", "length"), [("frame", 1), ("shot", 4), ("scene", 20)])
def test_the_network_is_that_of_the_frames_shots_or_scenes_shared(season, exported, together, length):
    held = {who: {(film, at // length) for film, at in seconds_of(season, {who})} for who in range(1, 8)}
    expected = nx.empty_graph(held)
    for one, other in combinations(held, 2):
        if seconds := sum((film, at // length) in held[one] & held[other] for film, at in SECONDS):
            expected.add_edge(one, other, weight=seconds)
    graph = nx.parse_graphml(exported(season.session, "graphml", together=together).decode(), int)
    assert nx.utils.edges_equal(graph.edges(data="weight"), expected.edges(data="weight"))
    assert (graph.nodes[1]["label"], graph.nodes[1]["gender"]) == ("$a$ <b> & _c", "f")
    between, close = nx.betweenness_centrality(expected), nx.closeness_centrality(expected)
    for row in season.session.table("network", together=together):
        id = row["id"]
        assert (row["degree"], row["shared_time"]) == (expected.degree[id], expected.degree(id, "weight"))
        central = [row["betweenness_centrality"], row["closeness_centrality"]]
        assert central == pytest.approx([between[id], close[id]], abs=1e-4)
    if together == "scene":
        rows = csv_rows(exported(season.session, "together", together="scene"))
        assert sum(float(row["scene_time"]) for row in rows) == expected.size("weight")


def test_centrality_holds_for_a_large_network_in_pieces():
    graph = nx.gnm_random_graph(270, 330, seed=1)
    expected = [list(each(graph).values()) for each in (nx.betweenness_centrality, nx.closeness_centrality)]
    assert pytest.approx(np.array(expected)) == centralities(270, np.array(graph.edges)).T


def test_a_figure_leads_to_the_shots_behind_it(season):
    session = season.session
    figures = session.figures(Choices(by="gender"), Job())
    for group in figures.visible:
        found = session.shots.find(figures.query(Subject(group, film=2, size="medium")))
        shots = {second // 4 for _, second in seconds_of(season, GROUPS[group.name], [2])}
        assert {shot.start // 4 for shot in found} == {shot for shot in shots if season.sizes[2, shot] == "medium"}


def test_intervals_and_fields_reach_every_table_and_the_report(season, exported, capsys):
    session = season.session
    assert not exit_of("export", session.path, "--format", "groups", "--by", "gender")
    document = json.loads(exported(session, "json"))
    for rows in (csv_rows(capsys.readouterr().out.encode()), document["groups"]["gender"]):
        assert interval(next(row for row in rows if row["group"] == "f")) == audited(season, GROUPS["f"])
    for rows in (csv_rows(exported(session, "summary")), document["people"]):
        row = next(row for row in rows if int(row["id"]) == 3)
        assert (interval(row), row.get("fields", row)["gender"]) == (audited(season, {3}), "m")
    row = next(row for row in csv_rows(exported(session, "per-film")) if (row["id"], row["film_id"]) == ("3", "2"))
    assert interval(row) == audited(season, {3}, [2])
    assert document["films"][0]["scenes"] == [[0, 20], [20, 40], [40, 60]]
    page = BeautifulSoup(exported(session, "html"), "html.parser")
    assert [chart["aria-label"] for chart in page.select("svg.chart")] == [
        CHARTS[name] for name in ("groups", "films", "presence", "network")
    ]
    _, low, high = audited(season, GROUPS["f"]).expected
    assert f"0:{low:04.1f} to 0:{high:04.1f}" in page.select_one("#groups tbody tr").text
    assert not page.select("#together b b, .chart b")
    for fact in ("castviewer 0.", f"yunet-{'a' * 12};", "60 random frames", "7.0 s was left out", "confirmed 0.0%"):
        assert fact in page.select_one("#methods").text


@pytest.mark.parametrize("chart", CHARTS)
def test_names_stay_text_in_a_chart(season, exported, chart):
    svg = ElementTree.fromstring(exported(season.session, "svg", chart=chart))
    assert {"$a$ <b> & _c", "李", "Person 6"} <= {text.text for text in svg.findall(".//{*}text")}


def test_a_chart_prints_with_real_text_and_tells_of_a_missing_font(season, exported):
    job = Job()
    for id, name in ((3, "\u210a"), (4, "\U00011f04")):  # one of Matplotlib's other fonts has the first; none has Kawi
        season.session.edit.rename(id, name)
    pdf = exported(season.session, "pdf", chart="groups", people=[3, 4], job=job)
    for _ in range(2):
        season.session.edit.undo()
    assert len(
        set(re.findall(rb"/FontName /\w+\+(\S+)", pdf)) - {b"DejaVuSans", b"DejaVuSans-Bold", b"LastResortHE-Regular"}
    )
    assert b"/FontFile2" in pdf and b"/ToUnicode" in pdf and b"/Type3" not in pdf
    assert "no font for \U00011f04" in job.notices[0]
    assert Image.open(io.BytesIO(exported(season.session, "png", chart="groups", by="gender"))).width == 2100


def test_a_field_cannot_pass_for_a_column_or_a_formula(series, exported):
    series.edit.tag([1], {"=x": "@y", "Screen_Time": "long"})
    row = csv_rows(exported(series, "summary"))[0]
    assert (row["'=x"], row["Screen_Time (field)"], row["screen_time"]) == ("'@y", "long", "11.4")


@pytest.mark.parametrize(
    ("format", "choices", "cause"),
    [
        ("groups", {"by": "age"}, "Nobody has a field called age: choose from gender, role"),
        ("svg", {"chart": "pie"}, "no chart called pie"),
        ("table", {"chart": "pie"}, "no table called pie"),
        ("summary", {"by": "gender"}, "does not take a field"),
        ("graphml", {"together": "room"}, "cannot share a room"),
    ],
)
def test_a_bad_choice_is_named(season, exported, format, choices, cause):
    with pytest.raises(CastviewerError, match=cause):
        exported(season.session, format, **choices)
