from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from castviewer.api import Job, Session
from castviewer.errors import Cancelled
from castviewer.people.auto import Auto
from tests.staging import person_playing

PATIENCE = 60

HARMLESS = {
    "another name": lambda edit, ann, _: edit.rename(ann.id, "Anna"),
    "notes": lambda edit, ann, _: edit.describe(ann.id, notes="Left-handed"),
    "a portrait": lambda edit, ann, _: edit.choose_portrait(ann.tracks[1].id),
    "confirming a named face": lambda edit, ann, _: edit.confirm([ann.tracks[0].id]),
    "a cast list": lambda edit, *_: edit.set_cast_list("Bo - Butler"),
}
TELLING = {
    "a first name": lambda edit, _, other: edit.rename(other.id, "Bo"),
    "a refusal": lambda edit, ann, other: edit.judge(ann.id, different=[other.tracks[0].id]),
    "not a face": lambda edit, _, other: edit.not_a_face([other.tracks[0].id]),
    "a box": lambda edit, ann, _: edit.adjust_box(ann.tracks[0].id, ann.tracks[0].start, (0.1, 0.1, 0.2, 0.2)),
    "a range": lambda edit, *_: edit.leave_out(1, 0, 5),
    "a prior": lambda edit, *_: edit.remember("Teach", "prior", [1]),
}


def placements(cast):
    return {id: (cast.person_of(id).id, cast.confidence(id)) for id in cast.tracks}


def edit_after_naming(session, change):
    session.edit.rename(person_playing(session.cast, "A").id, "Ann")
    cast = session.regroup()
    change(session.edit, person_playing(cast, "A"), person_playing(cast, "B"))
    assert len(session.cast.history.done) == 2


@pytest.mark.parametrize("change", HARMLESS.values(), ids=HARMLESS)
def test_an_edit_that_tells_grouping_nothing_keeps_what_regrouping_would_give(staged, change):
    edit_after_naming(staged, change)
    with Session(staged.path) as reopened:
        assert reopened.cast.is_grouped
    kept = placements(staged.cast)
    staged.project.change_setting("anything", 1)
    assert not staged.cast.is_grouped
    assert placements(staged.regroup()) == kept


@pytest.mark.parametrize("change", TELLING.values(), ids=TELLING)
def test_any_other_edit_needs_regrouping(staged, change):
    edit_after_naming(staged, change)
    assert not staged.cast.is_grouped


def test_a_harmless_edit_does_not_hide_a_telling_one_before_it(staged):
    ann = person_playing(staged.cast, "A").id
    staged.edit.rename(ann, "Ann")
    staged.edit.rename(ann, "Anna")
    assert not staged.cast.is_grouped


def test_a_second_thread_waits_for_the_first_ones_grouping_and_can_give_up(staged, monkeypatch):
    runs, begun, waiting, go_on, group = [], Event(), Event(), Event(), Auto.group

    def slowly(*arguments):
        runs.append(1)
        begun.set()
        go_on.wait(PATIENCE)
        return group(*arguments)

    monkeypatch.setattr(Auto, "group", slowly)
    staged.edit.rename(1, "Ann")
    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(staged.regroup)
        begun.wait(PATIENCE)
        second = pool.submit(staged.regroup, Job(lambda _: waiting.set()))
        waiting.wait(PATIENCE)
        impatient = Job(lambda _: impatient.cancel())
        with pytest.raises(Cancelled):
            staged.regroup(impatient)
        go_on.set()
    assert first.result().is_grouped and second.result().is_grouped
    assert len(runs) == 1
