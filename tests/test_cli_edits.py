import pytest

from tests.commands import exit_of
from tests.staging import actors, person_playing


@pytest.fixture
def run(staged, capsys):
    """Gives what a command printed, or the words that it exited with. The open session then sees its work."""

    def command(name, *arguments):
        failure = exit_of(name, staged.path, *arguments)
        staged.refresh()
        return failure or capsys.readouterr().out

    return command


def test_rename_undo_and_redo(run, staged):
    assert run("rename", 1, "  Zoë   [b]O'Neil ") == "1 is Zoë [b]O'Neil.\n"
    assert run("undo") == "Undone: Rename Person 1 to Zoë [b]O'Neil\n"
    assert staged.cast.person(1).name == "Person 1"
    assert run("redo").startswith("Redone: Rename")
    assert staged.cast.person(1).name == "Zoë [b]O'Neil"
    assert run("rename", 1, "") == "1 is Person 1.\n"


def test_a_merge_keeps_the_named_id_and_undo_parts_them(run, staged):
    before = actors(staged.cast)
    c, d = (person_playing(staged.cast, who).id for who in "CD")
    run("rename", d, "Dee")
    assert run("merge", c, d) == f"Merged into Dee (id {d}).\n"
    assert sorted(actors(staged.cast)[d]) == list("CCCDD")
    run("undo")
    assert actors(staged.cast) == before


def test_people_who_share_a_frame_merge_only_by_force(run, staged):
    assert run("merge", 1, 2).endswith("add --force.")
    assert len(staged.cast.people) == 4
    assert run("merge", 1, 2, "--force").startswith("Merged")
    assert len(staged.cast.people) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rename", 99, "Ann"], "no person with the id 99"),
        (["rename", 1, "n" * 201], "limited to 200"),
        (["rename", 1, "Zo\udceb"], "not valid text"),
        (["merge", 1], "two different people"),
        (["merge", 1, 1], "two different people"),
        (["merge", 3, 99], "no person with the id 99"),
        (["undo"], "nothing to undo"),
        (["redo"], "nothing to redo"),
    ],
)
def test_a_bad_edit_gets_one_sentence_and_changes_nothing(run, staged, arguments, cause):
    said = run(*arguments)
    assert cause in said
    assert "\n" not in said
    assert not staged.cast.history.done
