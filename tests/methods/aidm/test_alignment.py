import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from castviewer.methods.aidm import METHODS
from castviewer.methods.aidm._preprocessing import grid, pixel_weights, pyramids, unit_vectors
from castviewer.methods.aidm._warps import half_warp, relative_warp, warp_image, warp_parameters
from castviewer.methods.aidm.alignment import align
from castviewer.methods.aidm.solver import align_pairs


def all_pairs(count):
    return np.transpose(np.triu_indices(count, 1))


def solve_equation_8(images, weights, about, precision):
    """x = (MᵀM + Λ)⁻¹Mᵀm over the latent image and the step, with a′ = −a. Returns the step and the cost."""
    size = len(images[0])
    pixels, root = size**2, np.sqrt(weights + 1e-12)  # the border's latent pixels need some weight
    plane = np.vstack([grid(size).reshape(2, -1), np.ones(pixels)]).T
    rows, measured = [], []
    for image, sign in zip(images, (1, -1), strict=True):
        warp = half_warp(sign * about)
        warped = warp_image(image, warp)
        warped = warped / np.sqrt(weights @ warped.ravel() ** 2)
        down, across = np.gradient(warped, 2 / (size - 1))
        slopes = np.c_[across.ravel(), down.ravel()] @ np.linalg.inv(warp[:2, :2])
        jacobian = sign / 2 * np.hstack([slopes[:, :1] * plane, slopes[:, 1:] * plane])
        rows.append(root[:, None] * np.hstack([np.eye(pixels), -jacobian]))
        measured.append(root * warped.ravel())
    prior_root = np.linalg.cholesky(precision).T
    matrix = np.vstack([*rows, np.hstack([np.zeros((6, pixels)), prior_root])])
    target = np.concatenate([*measured, -prior_root @ about])
    solution = np.linalg.solve(matrix.T @ matrix, matrix.T @ target)
    return solution[pixels:], np.sum((matrix @ solution - target) ** 2)


@pytest.mark.parametrize("strength", [1e-9, 1.0])
def test_kernel_agrees_with_a_direct_solve_of_equation_8(warped_pair, strength):
    faces = np.ascontiguousarray(pyramids(warped_pair(0, [0.1, -0.1, 0.08, 0.15, 0, -0.05]))[:, : 11**2 + 21**2])
    weights = pixel_weights()[: faces.shape[1]]
    points = np.vstack([np.hstack([grid(11).reshape(2, -1), grid(21).reshape(2, -1)]), weights])
    precision = strength * np.cov(np.random.default_rng(0).normal(size=(6, 12)))
    result = np.empty((1, 8))
    align_pairs(faces, np.array([[0, 1]]), np.array([11, 21]), points, precision, 0.0, 0, True, result)

    parameters = np.zeros(6)
    for size, level in ((11, np.s_[:121]), (21, np.s_[121:])):
        images = faces[:, level].reshape(2, size, size).astype(float)
        step, cost = solve_equation_8(images, weights[level], parameters, precision)
        parameters += step
    assert np.abs(parameters).max() > 0.05
    assert result[0, 2:] == pytest.approx(parameters, abs=1e-4)
    assert result[0, :2].sum() == pytest.approx(cost, rel=2e-3)


@pytest.mark.parametrize("robust", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_known_warps_are_recovered(warped_pair, seed, robust):
    truth = np.random.default_rng(seed).uniform(-0.2, 0.2, 6)
    found = align(pyramids(warped_pair(seed, truth)), [(0, 1)], robust=robust)
    assert found.parameters[0] == pytest.approx(truth, abs=0.02)
    assert found.image[0] < 0.03


def test_iterating_fails_on_fewer_large_warps_than_the_baselines(warped_pair):
    truths = np.random.default_rng(0).normal(0, 0.2, (60, 6))
    faces = pyramids(np.vstack([warped_pair(seed, truth) for seed, truth in enumerate(truths)]))
    pairs = np.arange(120).reshape(-1, 2)
    aidm, tangent, euclidean = (np.mean(align(faces, pairs, method).image > 0.2) for method in METHODS)
    assert 2 * aidm < tangent < euclidean


@pytest.mark.parametrize("method", METHODS)
def test_swapping_the_faces_keeps_the_distance_and_inverts_the_warp(views, method):
    faces, pairs = pyramids(views([0, 0, 1, 1, 2, 3])), all_pairs(6)
    forth, back = (align(faces, p, method, precision=0.1 * np.eye(6)) for p in (pairs, pairs[:, ::-1]))
    assert forth.image + forth.deformation == pytest.approx(back.image + back.deformation, abs=1e-4)
    assert np.allclose(relative_warp(forth.parameters) @ relative_warp(back.parameters), np.eye(3), atol=1e-3)
    assert align(faces, [(2, 2)], method).image[0] == pytest.approx(0, abs=1e-6)


def test_euclidean_is_the_distance_between_the_vectors_that_pruning_uses(views):
    faces = pyramids(views([0, 1]))
    first, second = unit_vectors(faces, np.arange(2))
    assert align(faces, [(0, 1)], "euclidean").image[0] == pytest.approx(np.sum((first - second) ** 2) / 2, 1e-4)


def test_warps_never_collapse_even_where_a_flat_patch_invites_it(texture):
    x, y = grid(81)
    faces = pyramids([texture(seed) * (np.hypot(x, y) > seed % 4 * 0.25) for seed in range(40)])
    found = align(faces, all_pairs(40))
    scales = np.linalg.svd(half_warp([found.parameters, -found.parameters])[..., :2, :2], compute_uv=False)
    assert scales.min() >= 0.65
    assert scales.max() <= 1.35
    assert found.image.min() > 0.1
    assert (found.image <= align(faces, all_pairs(40), "euclidean").image + 1e-5).all()


def test_the_prior_restrains_the_whole_warp_and_its_cost_is_reported(warped_pair):
    faces = pyramids(warped_pair(0, [0, -0.2, 0, 0.2, 0, 0]))
    free, held = align(faces, [(0, 1)]), align(faces, [(0, 1)], precision=10 * np.eye(6))
    assert np.linalg.norm(held.parameters) < 0.6 * np.linalg.norm(free.parameters)
    assert held.deformation[0] == pytest.approx(10 * np.sum(held.parameters**2))
    assert free.deformation[0] == 0


def test_the_robust_kernel_aligns_better_under_occlusion(warped_pair):
    truth, errors = np.array([0.05, -0.1, 0.05, 0.1, 0, 0.05]), []
    for seed in range(10):
        pair = warped_pair(seed, truth)
        pair[0, 45:60, 25:45] = 3 * pair.std()
        found = [align(pyramids(pair), [(0, 1)], robust=robust).parameters for robust in (False, True)]
        errors.append(np.linalg.norm(np.vstack(found) - truth, axis=1))
    plain, robust = np.median(errors, axis=0)
    assert robust < 0.7 * plain


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("robust", [False, True])
def test_degenerate_pictures_give_finite_distances(texture, method, robust):
    x, y = grid(81)
    pictures = [0 * x, 0 * x + 9, x, x + y, np.sin(9 * x), np.sin(9 * (x + y)), x > 0, x + y < -1.99, x * y == 1]
    faces = pyramids([*pictures, texture(0)])
    found = align(faces, np.indices((10, 10)).reshape(2, -1).T, method, robust=robust)
    assert np.isfinite(found.parameters).all()
    assert ((found.image >= 0) & (found.image <= 2.001)).all()


@given(st.lists(st.floats(-0.5, 0.5), min_size=6, max_size=6))
def test_parameters_and_warps_convert_both_ways(parameters):
    assert warp_parameters(relative_warp(parameters)) == pytest.approx(parameters, abs=1e-9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"pairs": [(0, 2)]}, "not among the 2"),
        ({"pairs": [(-1, 0)]}, "not among the 2"),
        ({"pairs": [(0.5, 1)]}, "whole numbers"),
        ({"method": "cosine"}, "one of aidm"),
        ({"precision": np.eye(5)}, "6 x 6"),
        ({"face_pyramids": np.zeros((2, 41**2))}, "pyramids"),
    ],
)
def test_bad_arguments_are_refused(views, arguments, message):
    with pytest.raises(ValueError, match=message):
        align(**{"face_pyramids": pyramids(views([0, 1])), "pairs": [(0, 1)], **arguments})
