"""A film leads to one project, and says which."""

import json
import shutil
import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest

import castviewer
from benchmarks.archive import write_clips
from castviewer import CastviewerError, Job, Session
from castviewer.api.opening import edited_elsewhere, open_films, open_paths


@pytest.fixture
def clips(tmp_path_factory):
    """Gives a function that puts one of three different films at a path."""
    folder = tmp_path_factory.mktemp("clips")
    write_clips(folder, 3)
    contents = [file.read_bytes() for file in sorted(folder.rglob("*.MP4"))]

    def put(path, version=0):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents[version])
        return path

    return put


def visit(*films, note=None):
    """Open the films, and perhaps make an edit. Gives the project, the edits in it, and the notices."""
    with open_films(films, job=(job := Job())) as session:
        if note:
            session.edit.remember("Note", note, True)
        return session.path, sorted(session.cast.verdicts.remembered), " ".join(job.notices)


def work_in(project):
    with Session(project) as session:
        return sorted(session.cast.verdicts.remembered)


def said_on_export(project):
    with Session(project) as session:
        session.export("json", BytesIO(), job := Job())
    return " ".join(notice for notice in job.notices if "is incomplete" not in notice)


def test_the_obvious_project_needs_no_word(clips, tmp_path):
    film = clips(tmp_path / "cut.mp4")
    assert visit(film, note="a") == visit(film) == (tmp_path / "cut.cast", ["a"], "")
    assert said_on_export(tmp_path / "cut.cast") == ""


def test_a_new_render_takes_the_name_and_each_earlier_one_keeps_its_work(clips, tmp_path):
    film, project = tmp_path / "cut [1].mp4", tmp_path / "cut [1].cast"
    visit(clips(film, 0), note="first")
    clips(film, 1)
    assert "cut [1].mp4 is now a different film" in said_on_export(project)
    path, work, said = visit(film, note="second")
    assert (path, work) == (project, ["second"]) and str(tmp_path / "cut [1] (earlier).cast") in said
    assert said_on_export(project) == "" and work_in(tmp_path / "cut [1] (earlier).cast") == ["first"]
    assert visit(clips(film, 2))[:2] == (project, [])
    assert visit(clips(film, 0))[:2] == (project, ["first"])
    assert visit(clips(film, 1))[:2] == (project, ["second"])
    assert len(list(tmp_path.glob("*.cast"))) == 3


def test_a_script_gets_the_figures_of_the_new_render(clips, tmp_path, capsys):
    castviewer.analyze(clips(tmp_path / "cut.mp4", 0), models="none")
    cast = castviewer.analyze(clips(tmp_path / "cut.mp4", 1), models="none")
    assert "cut (earlier).cast" in capsys.readouterr().err
    with castviewer.open(tmp_path / "cut.cast") as session:
        session.export("json", tmp_path / "cut.json")
        assert session.cast.films[1].fingerprint == cast.films[1].fingerprint
    assert len(json.loads((tmp_path / "cut.json").read_text())["films"]) == 1


def test_export_speaks_up_when_the_old_render_was_kept_under_another_name(clips, tmp_path):
    visit(film := clips(tmp_path / "cut.mp4"), note="a")
    film.rename(tmp_path / "cut v1.mp4")
    clips(film, 1)
    for _ in range(2):
        assert "does not hold the figures of cut.mp4" in said_on_export(tmp_path / "cut.cast")
    assert "cut.cast holds edits" in visit(tmp_path / "cut v1.mp4")[2]


def test_a_series_stays_together_when_one_episode_is_rendered_again(clips, tmp_path):
    films = clips(tmp_path / "ep1.mp4", 0), clips(tmp_path / "ep2.mp4", 1)
    visit(*films, note="a")
    path, work, said = visit(clips(films[0], 2))
    assert (path, work) == (tmp_path / "ep1.cast", ["a"]) and "keeps both" in said
    assert "the earlier one, as film 1" in said_on_export(path)


def test_namesakes_each_have_a_project_beside_them(clips, tmp_path):
    first, second = clips(tmp_path / "ep1.mp4", 0), clips(tmp_path / "ep1.mkv", 1)
    visit(first, note="mp4")
    before = (tmp_path / "ep1.cast").read_bytes()
    for _ in range(2):
        path, work, said = visit(second, note="mkv")
        assert (path, work) == (tmp_path / "ep1.mkv.cast", ["mkv"]) and f"{path}, because ep1.cast is the" in said
    assert (tmp_path / "ep1.cast").read_bytes() == before
    assert "ep1.mkv" in said_on_export(tmp_path / "ep1.cast")
    assert visit(first) == (tmp_path / "ep1.cast", ["mp4"], "")
    (tmp_path / "ep1.cast").unlink()
    assert visit(second)[:2] == (path, ["mkv"])


def test_an_empty_file_is_used_and_a_foreign_one_is_not(clips, tmp_path):
    (tmp_path / "full.cast").touch()
    assert visit(clips(tmp_path / "full.mp4")) == (tmp_path / "full.cast", [], "")
    (tmp_path / "talk.cast").write_text("a terminal recording")
    path, _, said = visit(clips(tmp_path / "talk.mp4", 1))
    assert path == tmp_path / "talk.mp4.cast" and "not a castviewer project" in said
    assert (tmp_path / "talk.cast").read_text() == "a terminal recording"


@pytest.mark.parametrize(("script", "words"), [("PRAGMA user_version = 99", "newer"), ("DROP TABLE edits", "damaged")])
def test_an_unreadable_project_is_refused_rather_than_passed_over(clips, tmp_path, script, words):
    project, *_ = visit(film := clips(tmp_path / "cut.mp4"))
    with closing(sqlite3.connect(project)) as database:
        database.executescript(script)
    with pytest.raises(CastviewerError, match=words):
        visit(clips(film, 1))
    assert sorted(tmp_path.iterdir()) == [project, film]


@pytest.mark.parametrize("is_folder", [False, True])
def test_work_follows_the_user_through_a_read_only_spell(clips, open_folder, as_a_user, is_folder):
    def work():
        disc = open_folder / "disc"
        film = clips(disc / "disc.mp4")
        given, beside = disc if is_folder else film, disc / "disc.cast"
        visit(given, note="a")
        disc.chmod(0o555)
        copy, found, said = visit(given)
        assert copy.is_relative_to(open_folder / "data") and found == ["a"] and str(copy) in said
        disc.chmod(0o755)
        assert visit(given, note="b") == (beside, ["a", "b"], "")
        disc.chmod(0o555)
        assert visit(given, note="c")[:2] == (copy, ["a", "b", "c"])
        disc.chmod(0o755)
        assert visit(given) == (copy, ["a", "b", "c"], f"The project is {copy}, because it holds your edits.")
        assert str(copy) in said_on_export(beside)

    as_a_user(work)


@pytest.mark.parametrize("note", [None, "a"])
def test_a_project_leaves_the_data_folder_unless_it_holds_work(clips, open_folder, as_a_user, note):
    def work():
        film = clips(open_folder / "disc" / "cut.mp4")
        film.parent.chmod(0o555)
        away, *_ = visit(film, note=note)
        film.parent.chmod(0o755)
        path, _, said = visit(film)
        assert path == (away if note else film.with_suffix(".cast")) and str(path) in said
        assert list(open_folder.rglob("*.cast")) == [path]

    as_a_user(work)


def test_the_window_and_scripts_agree_on_several_films(clips, tmp_path):
    films = [clips(tmp_path / "ep1.mp4", 0), clips(tmp_path / "ep2.mp4", 1)]
    with open_paths(films, Job()) as session:
        session.edit.remember("Note", "a", True)
    assert visit(*films) == (tmp_path / "ep1.cast", ["a"], "")
    assert visit(films[1]) == (
        tmp_path / "ep2.cast",
        [],
        "ep1.cast holds edits to this footage that are not in ep2.cast.",
    )


def test_films_that_the_first_release_opened_together_keep_their_project(clips, tmp_path):
    films, joint = [clips(tmp_path / "ep1.mp4", 0), clips(tmp_path / "ep2.mp4", 1)], tmp_path / "ep1 and others.cast"
    shutil.copy(visit(films[0], note="a")[0], joint)
    with open_films(films, joint) as session:
        session.edit.remember("Note", "b", True)
    assert visit(*films) == (joint, ["a", "b"], f"The project is {joint}, because it holds your edits.")
    with open_paths(films[:1], Job()) as session:
        assert (session.path.name, edited_elsewhere(session)) == ("ep1.cast", joint)


def test_a_project_of_an_earlier_format_is_not_changed_by_being_looked_into(clips, shared, tmp_path):
    project = Path(shutil.copy(shared / "released" / "built-in.cast", tmp_path / "ep1.cast"))
    assert visit(clips(tmp_path / "ep1.mkv"))[0].name == "ep1.mkv.cast"
    assert project.read_bytes() == (shared / "released" / "built-in.cast").read_bytes()


@pytest.mark.parametrize("stem", ["x" * 241, "x" * 242, "x" * 250, "語" * 83, "🎬" * 62])
def test_a_film_with_a_name_near_the_limit_has_a_project(clips, tmp_path, stem):
    one, other = clips(tmp_path / f"{stem}1.mp4", 0), clips(tmp_path / f"{stem}2.mp4", 1)
    path, *_ = visit(one, note="a")
    assert visit(other)[1] == [] and path.parent == tmp_path
    _, work, said = visit(one)
    assert work == ["a"] and (path.stem == one.stem or "name is longer than 247 bytes" in said)
    assert visit(clips(one, 2))[:2] == (path, []) and visit(clips(one, 0))[:2] == (path, ["a"])


def test_a_film_in_a_very_deep_folder_has_a_project(clips, tmp_path):
    film = clips(tmp_path.joinpath(*["d" * 200] * 3, "🎬" * 62 + ".mp4"))
    for given in (film.rename(film.with_stem("cut")), clips(film, 1), film.parent):
        visit(given, note="a")
        path, work, said = visit(given)
        assert work == ["a"] and str(path) in said and "is longer than" in said
    assert len(list(film.parent.iterdir())) == 2


@pytest.mark.parametrize("parts", [["x" * 245 + ".cast"], ["x" * 300 + ".cast"], ["d" * 200] * 3 + ["a.cast"]])
def test_a_project_path_that_is_too_long_is_refused_as_such(clips, tmp_path, parts):
    (project := tmp_path.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
    with pytest.raises(CastviewerError, match=r"(name|path) is longer than \d+ bytes"):
        open_films([clips(tmp_path / "cut.mp4")], project)


def test_a_project_that_is_moved_while_open_says_so_and_works_again_when_it_is_back(staged):
    staged.edit.remember("Note", "a", True)
    moved = staged.path.rename(staged.path.with_stem("moved"))
    with pytest.raises(CastviewerError, match=r"Staged\.cast has been moved"):
        staged.edit.remember("Note", "b", True)
    assert work_in(moved) == ["a"] and not staged.path.exists()
    moved.rename(staged.path)
    staged.edit.remember("Note", "c", True)
    assert work_in(staged.path) == ["a", "c"]


@pytest.mark.parametrize("overwrite", [shutil.copyfile, Path.replace])
@pytest.mark.parametrize("theirs", [[], ["x"], ["x", "y"]])
def test_a_project_that_is_overwritten_while_open_loses_nobodys_edit(staged, overwrite, theirs):
    with Session(shutil.copy(staged.path, staged.path.with_stem("theirs"))) as colleague:
        for note in theirs:
            colleague.edit.remember("Note", note, True)
    staged.edit.remember("Note", "a", True)
    overwrite(colleague.path, staged.path)
    with pytest.raises(CastviewerError, match=r"was overwritten.* kept as Staged \(your edits 1\)\.cast"):
        staged.edit.remember("Note", "b", True)
    staged.edit.remember("Note", "z", True)
    assert work_in(staged.path) == [*theirs, "z"] and work_in(staged.path.with_stem("Staged (your edits 1)")) == ["a"]


@pytest.mark.parametrize("overwrite", [shutil.copyfile, Path.replace])
def test_a_later_version_of_an_open_project_is_simply_followed(staged, overwrite):
    staged.edit.remember("Note", "a", True)
    with Session(shutil.copy(staged.path, staged.path.with_stem("theirs"))) as colleague:
        colleague.edit.remember("Note", "b", True)
    overwrite(colleague.path, staged.path)
    staged.edit.remember("Note", "c", True)
    assert work_in(staged.path) == ["a", "b", "c"]
