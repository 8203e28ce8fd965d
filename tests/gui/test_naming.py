import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from castviewer.gui.cast.naming import beside_their_twins
from tests.staging import actor, actors, in_shot, store_owners


@pytest.fixture
def user(launch, staged):
    """At the grid. Person 5 is a part of person 1."""
    owners = {track.id: " ABCD".index(actor(track)) for track in staged.cast.tracks.values()}
    store_owners(staged, owners | {in_shot(staged.cast, 4, 0).id: 5})
    user = launch().open(staged.path).settle()
    user.click_button("Name Everyone")
    user.page = user.window.page.workspace("Names")
    user.wait(lambda: user.page.grid.twins)
    return user


def test_names_are_typed_one_after_another(user):
    assert user.page.grid.contents.keys == [1, 5, 2, 3, 4]
    for name in ("Ann", "", "Bo Lee"):
        user.type(name[:1])
        user.type(name[1:])
        user.press("Return")
    user.press("Escape")
    names = {person.id: person.name for person in user.settle().document.cast.people if person.is_named}
    assert names == {1: "Ann", 2: "Bo Lee"} and user.page.count.text() == "2 of 5 named"
    assert user.window.page.current == "Names"
    user.click_button("Done")
    assert user.window.page.current == "Cast"


def test_naming_goes_on_with_the_next_person_after_a_merge(user):
    for name in ("Ann", "Ann", "Bo"):
        user.type(name[:1])
        user.type(name[1:])
        user.press("Return")
        if QApplication.activeModalWidget():
            user.click_button("Merge")
            user.activate()
        user.settle()
    assert {person.id: person.name for person in user.document.cast.people if person.is_named} == {1: "Ann", 2: "Bo"}


def test_a_likely_duplicate_is_compared_and_merged_from_its_card(user):
    grid = user.page.grid
    card = grid.visualRect(grid.index_of(5))
    user.click(grid.viewport(), QPoint(card.center().x(), card.bottom() - 12))
    assert QApplication.activeModalWidget().heading.text() == "Are Person 1 and Person 5 one person?"
    user.click_button("Merge")
    assert actors(user.settle().document.cast)[1] == "A" * 6 and grid.contents.keys == [1, 2, 3, 4]


def test_duplicates_of_duplicates_and_circles_are_put_in_order():
    assert beside_their_twins([1, 2, 3, 4, 5, 6], {4: 1, 6: 4, 5: 1, 3: 9}) == [1, 4, 6, 5, 2, 3]
    assert sorted(beside_their_twins([1, 2, 3], {1: 3, 3: 1})) == [1, 2, 3]


def test_somebody_is_set_aside_from_their_card(user):
    grid = user.page.grid
    place = grid.visualRect(grid.index_of(4)).center()
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.RightButton, pos=place)
    grid.customContextMenuRequested.emit(place)
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(menu.actions()[-1]).center())
    assert {actor(track) for track in user.settle().document.cast.extras} == {"D"}
    assert grid.contents.keys == [1, 5, 2, 3] and not grid.is_typing


def test_the_portraits_are_as_large_as_keeps_all_in_view(user):
    grid = user.page.grid
    large = grid.gridSize().width()
    user.window.resize(1000, 620)
    user.wait(lambda: grid.gridSize().width() < large)
    assert large >= 250 and grid.viewport().rect().contains(grid.visualRect(grid.index_of(4)))
