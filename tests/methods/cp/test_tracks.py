from itertools import combinations

import numpy as np
import pytest
from scipy.linalg import subspace_angles

from castviewer.methods.cp import (
    METHODS,
    _angles,
    covariance_profile,
    describe_track,
    explain_pair,
    family_score,
    region_covariances,
    track_distances,
)
from castviewer.methods.cp.features import _resized, _unit_rows
from castviewer.methods.scores import maximum_purity
from castviewer.methods.spectral import clusterings, spectral_clusters


def distances_of(tracks, method="cp", **options):
    return track_distances([describe_track(track, method) for track in tracks], method, **options)


@pytest.fixture(scope="module")
def cast(views):
    """Sixty described tracks of 1 to 4 views, ten in a row for each of six things."""
    return [describe_track(views(index // 10, 1 + index % 4, seed=index)) for index in range(60)]


def test_the_compact_form_gives_equation_8(views):
    tracks = [views(thing, count) for thing, count in enumerate([1, 2, 3, 4])]
    distances = distances_of(tracks)
    for i, j in combinations(range(4), 2):
        scores = [
            min(family_score(covariance_profile(a, sweeps=5), b), family_score(covariance_profile(b, sweeps=5), a))
            for a, b in zip(region_covariances(tracks[i]), region_covariances(tracks[j]), strict=True)
        ]
        assert distances[i, j] == pytest.approx(sum(scores) - max(scores), rel=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_tracks_of_one_thing_cluster_together(views, method):
    tracks = [views(index // 6, 1 + index % 11, seed=index) for index in range(18)]
    assert (spectral_clusters(distances_of(tracks, method), 3) == np.arange(18) // 6).all()


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("prune", [False, True])
def test_flat_frozen_and_repeated_tracks_give_a_finite_symmetric_matrix(views, method, prune):
    flat, frozen = np.zeros((3, 48, 48)), np.repeat(views(0, 1), 8, axis=0)
    distances = distances_of([flat, flat[:1] + 255, frozen, frozen, views(1, 1)], method, prune=prune)
    assert np.isfinite(distances).all()
    assert (distances == distances.T).all()
    assert not distances.diagonal().any()
    assert 0 <= distances[2, 3] < 0.01 < distances[2, 4]


@pytest.mark.parametrize("count", [0, 1])
def test_fewer_than_two_tracks(cast, count):
    assert track_distances(cast[:count]).shape == (count, count)


def test_pruning_measures_the_nearest_tracks_and_estimates_the_rest(cast):
    exact, pruned = track_distances(cast), track_distances(cast, prune=True)
    measured = np.isclose(exact, pruned, rtol=1e-4)
    assert measured.mean() < 0.5
    assert np.take_along_axis(measured, exact.argsort(axis=1)[:, :5], axis=1).all()
    assert np.median(np.abs(pruned - exact)[~measured] / exact[~measured]) < 0.1
    assert (pruned == pruned.T).all()
    assert (spectral_clusters(pruned, 6) == np.arange(60) // 10).all()


def test_pruning_copes_with_nothing_but_copies(cast):
    assert track_distances([cast[0]] * 30, prune=True).max() < 0.01


def test_progress_rises_to_one_and_can_cancel(cast):
    shares = []
    track_distances(cast[:9], progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        track_distances(cast, progress=cancel)


def test_the_explanation_adds_up_and_drops_a_spoilt_region(views):
    hidden = views(0, 3, seed=1)
    hidden[:, :5] = 255 * (np.arange(48) // 3 % 2)
    pair = [describe_track(views(0, 4)), describe_track(hidden)]
    explanation = explain_pair(*pair)
    assert explanation.dropped == 0
    assert explanation.distance == pytest.approx(explanation.scores[1:].sum())
    assert explanation.distance == pytest.approx(track_distances(pair)[0, 1], abs=1e-3)
    assert -np.linalg.slogdet(explanation.transformed).logabsdet == pytest.approx(explanation.scores)


@pytest.mark.parametrize("method", METHODS)
def test_descriptors_are_small_and_survive_a_cache_without_pickle(views, tmp_path, method):
    descriptors = [describe_track(views(thing, 30), method) for thing in range(2)]
    assert sum(array.nbytes for array in descriptors[0].values()) < 60_000
    np.savez(tmp_path / "track.npz", **descriptors[0])
    with np.load(tmp_path / "track.npz") as cached:
        again = track_distances([dict(cached), descriptors[1]], method)
    assert (again == track_distances(descriptors, method)).all()


@pytest.mark.parametrize("method", ["pa", "kpa"])
def test_principal_angles_match_scipy(views, method, monkeypatch):
    monkeypatch.setattr(_angles, "_TILE", 4)
    tracks = [views(thing // 2, count, seed=thing) for thing, count in enumerate([1, 6, 2, 9, 3])]
    points = _unit_rows(_resized(np.concatenate(tracks), _angles.SIZE)).astype(float)
    if method == "kpa":  # explicit coordinates in the kernel's space
        points = np.linalg.cholesky(np.exp(-np.square(points[:, None] - points).sum(axis=2) / 2))
    parts = np.split(points, np.cumsum([len(track) for track in tracks[:-1]]))
    bases = [
        vectors[: min(3, sum(values**2 > 1e-3 * values[0] ** 2))].T for _, values, vectors in map(np.linalg.svd, parts)
    ]
    expected = [[np.sin(subspace_angles(a, b).min()) ** 2 for a in bases] for b in bases]
    assert distances_of(tracks, method) == pytest.approx(np.array(expected), abs=1e-3)


def test_methods_cannot_be_mixed_up(views):
    linear = describe_track(views(0, 2), "pa")
    with pytest.raises(ValueError, match="described for the method kpa"):
        track_distances([linear, linear], "kpa")
    with pytest.raises(ValueError, match="can be explained"):
        explain_pair(linear, linear)
    with pytest.raises(ValueError, match="choose from cp, pa, kpa"):
        describe_track(views(0, 2), "pca")


def test_real_objects_beat_the_papers_purity(shared):
    data = np.load(shared / "stills" / "eth80_32x32.npz")
    distances = distances_of(data["images"].reshape(80, 41, 32, 32)[:, ::5])
    assert maximum_purity(data["labels"][::41], clusterings(distances, range(8, 17)))[0] > 0.8
