import numpy as np
import pytest

import castviewer
from castviewer import Query, api
from training.demo.script import SHOTS, TOMAS, TOMAS_AT_NIGHT


def role(track):
    shot = SHOTS[np.searchsorted(np.cumsum([shot.seconds for shot in SHOTS]), (track.start + track.end) / 2)]
    roles = shot.roles[::-1] if shot.is_reversed else shot.roles
    return roles[int(track.box_at(track.start).centre[0] * len(roles))] if roles else None


@pytest.mark.parametrize("models", ["none", "sface"])
def test_the_demo_has_a_cast_with_one_mistake_and_words_to_search(request, models):
    film = api.demo_film()
    cast = castviewer.analyze(film, models=models if models == "none" else request.getfixturevalue("shared") / models)
    played = {person.id: set(map(role, person.tracks)) for person in cast.people}
    everyone = {each for shot in SHOTS for each in shot.roles}
    assert sorted(map(tuple, played.values())) == sorted((each,) for each in everyone)
    assert {TOMAS, TOMAS_AT_NIGHT} < everyone and not any(map(role, cast.extras))
    with castviewer.open(film) as session:
        assert len(session.shots.find(Query())) == len(SHOTS)
        assert [shot.words for shot in session.shots.find(Query(says="key"))] == [
            shot.line for shot in SHOTS if "key" in shot.line
        ]
