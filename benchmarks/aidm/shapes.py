"""Figure 3 and table 1: six noisy polygons under three distances."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from benchmarks.aidm.report import panels, table
from castviewer.methods.aidm.point_sets import area_prior, euclidean_point_distance, match_points

SAME_CLASS = 0.1  # well above the 0.03 that the noise alone gives


def polygons() -> np.ndarray:
    """Two noisy copies each of a square, a turned and scaled square, and a triangle: (6, 4, 2)."""
    square = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
    turned = square @ [[1, 1], [-1, 1]]
    triangle = np.array([[-1, -1], [1, -1], [0.5, 0], [0, 1]]) / 2
    return np.repeat([square, turned, triangle], 2, axis=0) + np.random.default_rng(0).normal(0, 0.05, (6, 4, 2))


def table_1() -> dict[str, np.ndarray]:
    shapes = polygons()
    measures = {
        "Euclidean": euclidean_point_distance,
        "affine": lambda first, second: match_points(first, second).squared_distance,
        "affine, area prior": lambda first, second: match_points(first, second, area_prior).squared_distance,
    }
    return {name: np.array([[measure(a, b) for b in shapes] for a in shapes]) for name, measure in measures.items()}


def run() -> None:
    matrices = table_1()
    rows = [(name, connected_components(matrix < SAME_CLASS)[0]) for name, matrix in matrices.items()]
    table("Table 1", ["distance", "classes"], rows)
    with panels("table-1", 4) as axes:
        for shape in polygons():
            axes[0].fill(*shape.T, fill=False)
        axes[0].set(title="the shapes", aspect=1)
        for axis, (name, matrix) in zip(axes[1:], matrices.items(), strict=True):
            axis.imshow(matrix, cmap="gray", vmax=2 * SAME_CLASS)
            axis.set_title(name)
