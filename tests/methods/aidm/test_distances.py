import numpy as np
import pytest

from castviewer.methods.aidm import FaceDistances, Settings, Sightings


@pytest.fixture
def sightings():
    """A track of two faces, another face in its first frame, the next shot, a later one, and another film."""
    return Sightings(
        film=[0, 0, 0, 0, 0, 1],
        time=[0, 1, 0, 2, 50, 0],
        centre=[(0.2, 0.3), (0.25, 0.3), (0.8, 0.3), (0.4, 0.3), (0.2, 0.3), (0.9, 0.1)],
        shot=[0, 0, 0, 1, 2, 1],
        track=[7, 7, 8, 9, 10, 7],
    )


def test_speed_and_shot_costs(sightings):
    pairs = np.array([(0, other) for other in range(6)])
    assert sightings.speed_scale == pytest.approx(0.05)
    assert sightings.speed_cost(pairs) == pytest.approx([0, np.pi / 4, np.pi / 2, np.arctan(2), 0, 0])
    assert sightings.shot_cost(pairs).tolist() == [0, 0, 0, 1, 0, 0]
    assert sightings.track.tolist() == [0, 0, 1, 2, 3, 4]


def test_matrix_pairs_and_explanation_agree(views, sightings):
    distances = FaceDistances(views([0, 0, 1, 0, 1, 2]), sightings, Settings(shot=True))
    matrix, explanation = distances.matrix(), distances.explain(0, 3)
    assert (matrix.total == matrix.total.T).all()
    assert not matrix.total.diagonal().any()
    assert distances.matrix([3, 0]).total[0, 1] == pytest.approx(matrix.total[0, 3], rel=1e-3)
    assert distances.pairs([(0, 3)]).total[0] == pytest.approx(matrix.total[0, 3])
    assert explanation.terms == pytest.approx({name: term[0, 3] for name, term in matrix._asdict().items()})
    assert min(explanation.shares.values()) > 0
    assert sum(explanation.shares.values()) == pytest.approx(1)


def test_the_explanation_shows_the_faces_aligned(warped_pair):
    explanation = FaceDistances(warped_pair(0, [0.1, -0.2, 0.1, 0.2, 0, 0])).explain(0, 1)
    before = np.subtract(*explanation.preprocessed)
    assert explanation.residual.std() < 0.25 * before.std()
    assert np.allclose(explanation.latent + explanation.residual / 2, explanation.aligned[0], atol=1e-5)


@pytest.mark.parametrize(
    ("settings", "present"),
    [
        (Settings(), "image deformation speed"),
        (Settings(deformation=None, shot=True), "image speed shot"),
        (Settings(speed=False), "image deformation"),
        (Settings("tangent", shot=True), "image"),
        (Settings("euclidean"), "image"),
    ],
)
def test_each_prior_can_be_switched_off(views, sightings, settings, present):
    terms = FaceDistances(views([0, 0, 1, 0, 1, 2]), sightings, settings).matrix()
    assert [name for name, term in terms._asdict().items() if term.any()] == present.split()


def test_the_scale_does_not_depend_on_the_size_of_the_cast(views):
    assert FaceDistances(views([0] * 12)).scale == pytest.approx(FaceDistances(views(range(12))).scale, 0.2)


def test_flat_faces_and_no_faces_are_harmless():
    explanation = FaceDistances(np.zeros((2, 81, 81))).explain(0, 1)
    assert set(explanation.shares.values()) == {0}
    assert not explanation.aligned.any()
    assert FaceDistances(np.zeros((0, 81, 81))).matrix().total.shape == (0, 0)


def test_bad_input_is_refused(views, sightings):
    with pytest.raises(ValueError, match="2 faces but 6 sightings"):
        FaceDistances(views([0, 1]), sightings)
    with pytest.raises(ValueError, match="at most 3,000"):
        FaceDistances(views([0])).matrix(np.zeros(3001, int))
    with pytest.raises(ValueError, match="finite"):
        Sightings([0], [np.nan], [(0, 0)], [0], [0])
    with pytest.raises(ValueError, match="Each face needs"):
        Sightings([0], [0, 1], [(0, 0)], [0], [0])
