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


def test_stillness_is_worked_out_when_the_scan_ends_and_not_at_each_opening(demo_film, tmp_path):
    tracks = [found_track(PLAIN, "A", 0, start, start + 4) for start in (0, 5, 10)] + [found_track(PLAIN, "B", 1, 0, 8)]
    for track in tracks[:3]:
        track.boxes[:, 1:] = track.boxes[0, 1:]
    tracks[3].boxes[:, 1] += 0.05 * np.arange(4)
    models = "yunet-made-up", "onnx-made-up"
    with Session(tmp_path / "Poster.cast", create=True) as session:
        session.project.start_scan(film := session.add_film(demo_film), *models)
        session.project.add_chunk(film, models, FoundChunk(0, 20, [], tracks))
        pictures = session.regroup().pictures
    with Session(tmp_path / "Poster.cast") as session:
        [poster] = map(session.cast.person, pictures)
        assert session.cast.pictures == pictures
        assert ["boxes" in vars(track) for track in poster.tracks] == [False] * 3  # none had to be unpacked


def test_somebody_who_moves_in_any_track_is_no_poster(staged):
    person = staged.cast.people[0]
    still = [replace(track) for track in person.tracks]
    moving = replace(still[-1], boxes=still[-1].boxes[:3] + np.outer(range(3), [0, 0.05, 0, 0, 0]))
    people = [replace(person, id=1, tracks=tuple(still)), replace(person, id=2, tracks=(*still[:-1], moving))]
    assert never_moving(people) == {1}
