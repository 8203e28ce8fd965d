import cv2
import numpy as np
import pytest

from castviewer import CastviewerError
from castviewer.api.research import faces_to_mark
from castviewer.faces import crops
from castviewer.faces.built_in_embedder import BuiltInEmbedder
from castviewer.faces.embedder import unit
from castviewer.people.evidence import Evidence
from castviewer.people.maps import TrackMaps
from tests.staging import owners, store_owners


def embedding(session, track):
    _, faces, vectors = Evidence(session.project, session.cast, [track]).described("embedding")
    return unit(vectors[faces.index(track.best_face)])


@pytest.fixture
def tilted(session):
    """A track whose best face is tilted by 40° under upright points, the clicks on it, and its upright embedding."""
    track = session.cast.people[0].tracks[0]
    face, upright = track.best_face, embedding(session, track)
    evidence = Evidence(session.project, session.cast, [track])
    points, turn = evidence.landmarks([face])[face.id].astype(float), cv2.getRotationMatrix2D((72, 72), 40, 1)
    crop = cv2.warpAffine(evidence.crop(face), turn, (crops.SIDE, crops.SIDE), borderMode=cv2.BORDER_REFLECT)
    with session.changing():
        session.project.database.write("UPDATE crops SET jpeg = ? WHERE face = ?", [crops.encode(crop), face.id])
        vector = evidence.embedder.embed(crop, points).astype("<f2").tobytes()
        session.project.database.write("UPDATE descriptions SET embedding = ? WHERE face = ?", [vector, face.id])
    film = session.cast.films[track.film]
    region = crops.region(face.box, film.width / film.height)
    clicks = np.c_[np.vstack([points[:2], points[3:].mean(axis=0)]) * crops.SIDE, np.ones(3)] @ turn.T / crops.SIDE
    return track, list(map(tuple, (clicks * region[2:] + region[:2]).tolist())), upright


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2)])
def test_a_marked_face_is_embedded_again_until_that_is_undone(session, tilted, order):
    track, clicks, upright = tilted
    before, cast = embedding(session, track), owners(session.cast)
    session.priors.place(track.mark(track.best_face), [clicks[place] for place in order], [True] * 3)
    assert embedding(session, track) @ upright > before @ upright + 0.1
    assert owners(session.cast) == cast
    session.edit.undo()
    assert np.array_equal(embedding(session, track), before)


def test_a_marked_face_stands_for_its_track_in_the_papers_methods_even_if_it_is_the_poorest(session, tilted):
    tracks, clicks = list(session.cast.tracks.values()), tilted[1]
    track = next(each for each in tracks if each.duration < 5 and len(each.faces) > 1)
    poorest = min(track.faces, key=lambda face: face.quality)
    before = session.distances.matrix("aidm", tracks)
    session.priors.place(track.mark(poorest), clicks, [True] * 3)
    evidence = Evidence(session.project, session.cast, tracks)
    assert [view.face for view in TrackMaps(evidence)._views(track)] == [poorest]
    assert not np.array_equal(
        session.distances.matrix("aidm", tracks)[tracks.index(track)], before[tracks.index(track)]
    )


def test_without_the_models_the_scans_embedding_stays(session, tilted, monkeypatch):
    track, clicks, _ = tilted
    before = embedding(session, track)
    monkeypatch.setattr(BuiltInEmbedder, "name", "builtin-another")
    session.priors.place(track.mark(track.best_face), clicks, [True] * 3)
    assert np.array_equal(embedding(session, track), before)


def test_a_doubtful_face_with_wrong_points_is_dealt_first_and_a_random_one_next(session, tilted):
    store_owners(session, owners(session.cast), confidence=0.5)
    deck = faces_to_mark(session)
    first = deck.next(session.cast, set())
    assert first.is_doubtful and first.face == tilted[0].best_face
    assert not deck.next(session.cast, {first.face.id}).is_doubtful


def test_medoids_split_the_faces_that_count_into_k_clusters(session):
    dropped = session.cast.people[0].tracks[0]
    session.edit.not_a_face([dropped.id])
    whose = {face: session.cast.owner(track.id) for track in session.cast.tracks.values() for face in track.faces}
    session.priors.switch(exemplars=len(whose) // 2)
    clusters = [(cluster.medoid, *cluster.others) for cluster in session.distances.medoids("aidm-paper", 4)]
    assert sorted(face for cluster in clusters for face in cluster) == sorted(whose)
    assert list(map(len, clusters)) == sorted(map(len, clusters), reverse=True) and len(clusters) == 4
    assert all(len({whose[face] for face in cluster}) == 1 for cluster in clusters)
    with pytest.raises(CastviewerError, match="no method called cp"):
        session.distances.medoids("cp", 4)


@pytest.mark.parametrize(("exposure", "least", "most"), [(1.0, 1.0, 1.0), (0.25, 2.5, 4.0)])
def test_a_dark_face_is_shown_lighter(session, exposure, least, most):
    card = faces_to_mark(session).next(session.cast, set())
    lit = cv2.normalize(crops.decode(card.jpeg), None, 0, 255 * exposure, cv2.NORM_MINMAX)
    card = card._replace(jpeg=crops.encode(lit))
    assert least <= card.picture.mean() / crops.decode(card.jpeg).mean() <= most
