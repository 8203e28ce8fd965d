import sqlite3
from contextlib import closing

import castviewer
from tests.staging import actor, in_shot, store_owners


def test_a_duplicate_is_likely_even_if_its_faces_are_poor_until_the_user_says_otherwise(staged):
    part = in_shot(staged.cast, 4, 0)
    store_owners(staged, {t.id: 5 if t is part else " ABCD".index(actor(t)) for t in staged.cast.tracks.values()})
    with closing(sqlite3.connect(staged.path)) as database, database:
        database.execute("UPDATE faces SET quality = 0.2 WHERE track = ?", [part.id])
    with castviewer.open(staged.path) as session:
        assert session.review.likely_duplicates() == {5: 1}
        session.edit.keep_apart(1, 5)
        assert session.review.likely_duplicates() == {}
