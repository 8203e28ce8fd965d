from dataclasses import replace

import numpy as np
import pytest

from castviewer.api import Session, billing
from castviewer.faces.found import FoundChunk
from castviewer.project.stillness import never_moving
from tests.staging import PLAIN, found_track


@pytest.mark.parametrize(("sway", "first", "sections"), [(0.05, 2, {1: "Background", 2: "Principal"}), (0, 1, {})])
def test_a_poster_comes_last_unless_nobody_moves(demo_film, tmp_path, sway, first, sections):
    poster, actor = found_track(PLAIN, "A", 0, 0, 20), found_track(PLAIN, "B", 1, 0, 8)
    actor.boxes[:, 1] += sway * np.arange(4)
    models = "yunet-made-up", "onnx-made-up"
    with Session(tmp_path / "Poster.cast", create=True) as session:
        film = session.add_film(demo_film)
        session.project.start_scan(film, *models)
        session.project.add_chunk(film, models, FoundChunk(0, 20, [], [poster, actor]))
        cast = session.regroup()
        assert (cast.people[0].id, billing(cast)) == (first, sections)
        assert cast.person(1).screen_time == 20
        session.edit.rename(1, "The founder")
        assert "Background" not in billing(session.cast).values()


def test_somebody_who_moves_in_any_track_is_no_poster(staged):
    person = staged.cast.people[0]
    still = [replace(track) for track in person.tracks]
    moving = replace(still[-1], boxes=still[-1].boxes[:3] + np.outer(range(3), [0, 0.05, 0, 0, 0]))
    people = [replace(person, id=1, tracks=tuple(still)), replace(person, id=2, tracks=(*still[:-1], moving))]
    assert never_moving(people) == {1}
