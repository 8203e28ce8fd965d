import pytest

from castviewer.api import field_values
from castviewer.errors import CastviewerError
from tests.commands import exit_of

LIST = "Name,Role,Gender,Side\nAda Byron,Countess,F,Court\nBen Ng,Cook,M,"


def fields(session):
    return {person.id: person.fields for person in session.cast.people if person.fields}


def test_a_selection_is_tagged_in_one_edit_and_in_one_spelling(staged):
    staged.edit.tag([1, 2], {"Gender": "Female"})
    staged.edit.tag([3], {" gender ": "ｆemale. ", "age": "30"})
    assert field_values(staged.cast) == {"age": ["30"], "Gender": ["Female"]}
    staged.edit.tag([1, 2, 3], {"GENDER": "female", "age": ""})
    assert fields(staged) == {id: {"Gender": "female"} for id in (1, 2, 3)}
    assert [staged.edit.undo() for _ in range(3)][-1] == "Set Gender for 2 people"
    assert not fields(staged)


def test_a_merge_fills_in_what_the_kept_person_lacks(staged):
    staged.edit.tag([3], {"gender": "f"})
    staged.edit.tag([4], {"gender": "m", "side": "court"})
    staged.edit.merge([3, 4])
    assert fields(staged) == {3: {"gender": "f", "side": "court"}}


def test_a_cast_list_reaches_those_named_before_and_after_but_not_over_typed_values(staged):
    edit = staged.edit
    edit.rename(1, "ada byron")
    edit.rename(2, "Cook")
    edit.tag([1], {"side": "Rebels"})
    edit.set_cast_list(LIST)
    edit.rename(3, "Ada Byron")
    assert fields(staged) == {
        1: {"Gender": "F", "side": "Rebels"},
        2: {"Gender": "M"},
        3: {"Gender": "F", "side": "Court"},
    }
    edit.rename(3, "Ben Ng")
    assert (staged.cast.person(3).role, fields(staged)[3]) == ("Cook", {"Gender": "M"})
    edit.set_cast_list(LIST.replace(",F,", ",Female,"))
    edit.set_cast_list("")
    assert fields(staged)[1] == {"Gender": "Female", "side": "Rebels"}


def test_the_command_sets_fields_and_the_role(staged, capsys):
    assert not exit_of("tag", staged.path, 1, "age band=30 = thirty", "Role=Cook")
    assert capsys.readouterr().out == "Person 1: role=Cook, age band=30 = thirty\n"
    for pair, cause in (("gender", "FIELD=VALUE"), ("=f", "needs a name"), ("Name=Ann", "rename")):
        assert cause in exit_of("tag", staged.path, 1, "side=court", pair)
    staged.refresh()
    assert fields(staged) == {1: {"age band": "30 = thirty"}}


def test_fields_are_limited(staged):
    with pytest.raises(CastviewerError, match="limited to 100"):
        staged.edit.tag([1], {f"field {number}": "x" for number in range(101)})
