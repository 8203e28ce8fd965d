from benchmarks.synthetic import make_project
from castviewer.api import BACKGROUND, SECTIONS, billing


def test_the_background_is_folded_until_it_is_opened_searched_or_chosen(launch, tmp_path):
    user = launch().open(make_project(tmp_path / "Crowd.cast", tracks=800, people=150)).settle()
    panel, cast = user.window.page.workspace("Cast").people, user.document.cast
    rows = panel.list.contents
    background = [id for id, section in billing(cast).items() if section == BACKGROUND]
    assert len(rows.keys) == len(cast.people) - len(background) < 140
    user.document.select([background[-1]])
    assert panel.list.selected_keys() == [background[-1]]
    panel.search.setText(cast.person(background[0]).name)
    assert background[0] in rows.keys
    panel.search.clear()
    user.click_button(f"Show {len(background)} More")
    assert rows.keys == [person.id for person in cast.people]
    assert [entry.heading for entry in rows.items.values() if entry.heading] == list(SECTIONS)
