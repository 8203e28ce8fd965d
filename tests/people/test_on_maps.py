import os

import numpy as np
import pytest

import castviewer
from castviewer.faces import crops
from castviewer.faces.built_in_embedder import BuiltInEmbedder
from castviewer.faces.feature_maps import pack, unpack, view_count
from castviewer.faces.models import load_models
from castviewer.people import evidence
from castviewer.people.cache import erase_cache
from castviewer.people.maps import TrackMaps
from castviewer.project.tracks import faces_with_maps
from tests.staging import partition


@pytest.mark.parametrize("method", ["aidm", "cp"])
@pytest.mark.parametrize("people", [None, 2])
def test_each_method_finds_the_demos_two_people(session, method, people):
    expected = partition(session.cast)
    assert partition(session.proposals.preview(method, people).cast) == expected


@pytest.mark.parametrize(("folder", "side", "channels"), [("sface", 7, 1024), ("models", 8, 512), ("", 8, 96)])
def test_every_embedder_has_maps(shared, folder, side, channels):
    embedder = load_models(str(shared / folder) if folder else "none", print).embedder
    crop = np.random.default_rng(0).integers(0, 255, (crops.SIDE, crops.SIDE, 3), np.uint8)
    plain, mirrored = (unpack(embedder.describe(each, None)[1]) for each in (crop, crop[:, ::-1].copy()))
    assert plain.shape == (side, side, 128) and not np.allclose(plain, mirrored)
    assert embedder._session.get_outputs()[1].shape[1:] == [channels, side, side]


@pytest.mark.parametrize("channels", [128, 200, 1024])
def test_packing_keeps_each_place_and_adds_further_channels_onto_the_first(channels):
    layer = np.random.default_rng(channels).normal(3, 20, (channels, 7, 7)).astype(np.float32)
    expected = np.stack([layer[channel::128].sum(axis=0) for channel in range(128)], axis=-1)
    assert len(packed := pack(layer)) == 7 * 7 * 64
    assert np.corrcoef(unpack(packed).ravel(), expected.ravel())[0, 1] > 0.99


def test_a_scan_keeps_the_maps_that_the_methods_need_and_no_more(session, monkeypatch):
    monkeypatch.setattr(BuiltInEmbedder, "describe", None)
    assert all(len(session.proposals.preview(method).cast.people) == 2 for method in ("aidm", "cp"))
    database = session.project.database
    kept, seams = faces_with_maps(database), [start for (start,) in database.rows("SELECT start FROM chunks")]
    whole = [track for track in session.cast.tracks.values() if not any(track.start < at < track.end for at in seams)]
    assert whole and all(sum(face.id in kept for face in track.faces) == view_count(track.duration) for track in whole)


def without_maps(session):
    """As the first release scanned it."""
    with session.changing():
        session.project.database.write("DELETE FROM maps")


def test_a_scan_without_maps_runs_the_network_once(session, monkeypatch):
    expected = partition(session.cast)
    without_maps(session)
    session.proposals.adopt("cp")
    assert partition(session.cast) == expected
    monkeypatch.setattr(BuiltInEmbedder, "describe", None)
    session.edit.not_a_face([next(iter(session.cast.tracks))])
    assert len(session.proposals.preview("aidm", 2).cast.people) == 2


@pytest.mark.parametrize("method", ["aidm", "cp"])
def test_distances_are_the_same_on_any_number_of_threads_and_without_the_cache(session, monkeypatch, method):
    tracks, matrices = list(session.cast.tracks.values()), []
    for threads in (1, 5):
        monkeypatch.setattr(os, "cpu_count", lambda threads=threads: threads)
        erase_cache(session.path)
        matrices.append(session.distances.matrix(method, tracks))
    assert np.array_equal(*matrices)


def test_a_profile_has_at_least_two_views_and_explains_its_distance(session):
    tracks = list(session.cast.tracks.values())
    with session.changing():
        session.project.database.write(
            "UPDATE descriptions SET embedding = NULL WHERE face IN (SELECT id FROM faces WHERE track = ?)",
            [tracks[0].id],
        )
    views = TrackMaps(evidence.Evidence(session.project, session.cast, tracks)).sets(tracks)
    assert len(views[0]) == 2 and all(2 <= len(each) <= 4 for each in views)
    why = session.distances.explain("cp", *tracks[:2]).why
    assert why.distance == pytest.approx(session.distances.matrix("cp", tracks)[0, 1], rel=1e-2)


@pytest.mark.parametrize("method", ["aidm", "cp"])
def test_a_film_of_one_track(session, method):
    session.edit.not_a_face(list(session.cast.tracks)[1:])
    assert len(session.proposals.preview(method).cast.people) == 1


def test_other_models_than_the_scans_are_refused(session, monkeypatch):
    without_maps(session)
    monkeypatch.setattr(BuiltInEmbedder, "name", "builtin-another")
    with pytest.raises(castviewer.CastviewerError, match="analyse it again"):
        session.proposals.preview("cp")
