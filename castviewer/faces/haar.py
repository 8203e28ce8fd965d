"""Viola-Jones cascades, run on many windows at once.

OpenCV's own runs them a window at a time, which is too slow to afford the profile cascades. This reads its
files, lays an image's pyramid out as one mosaic, and tests neighbouring windows together with SIMD.
"""

import math
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np

from castviewer.methods.kernels import kernel

WINDOW = 20
_STEP = 2  # pixels between windows
_BLOCK = 256  # windows tested together
_DENSE = 24  # with fewer of a block left than this, they go on one by one
_LEAST_VARIANCE = 2.5**2  # of grey levels; OpenCV's 10 squared loses dark scenes


class Cascade(NamedTuple):
    """Stumps over two or three weighted rectangles each."""

    corners: np.ndarray  # (stumps, 12, 2): x and y, four to a rectangle
    numbers: np.ndarray  # (stumps, 6): three weights, the threshold, the votes below and above it
    stage_ends: np.ndarray
    stage_thresholds: np.ndarray


Kind = tuple[str, bool]
"""A cascade's name in the OpenCV wheel, and whether it is mirrored."""


class Pyramid:
    """An image at each of `scales`, ready for any cascade."""

    def __init__(self, grey: np.ndarray, scales: tuple[float, ...]) -> None:
        self._layout = layout = _layout(grey.shape, scales)
        mosaic = np.full(layout.shape, round(float(grey.mean())), np.uint8)
        source = grey
        for x, y, width, height in layout.levels.tolist():
            if source.shape[1] >= 2 * width:
                source = cv2.resize(source, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            mosaic[y : y + height, x : x + width] = cv2.resize(source, (width, height))
        sums, squares = cv2.integral2(mosaic, sdepth=cv2.CV_32S, sqdepth=cv2.CV_64F)
        # Kernels are handed their arrays: allocating inside would double the time that they take to compile.
        size = layout.level_of.size
        self._sums = np.zeros(4 * size + WINDOW * layout.level_of.shape[1] + _BLOCK, np.float32)
        self._contrast = np.zeros(size + -size % _BLOCK, np.float32)
        _prepare(sums, squares, layout.level_of, self._sums, self._contrast)
        self._scratch = np.empty(_BLOCK, np.float32), np.empty(_BLOCK, np.uint64)

    def find(self, kind: Kind, spare_stages: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The windows that pass all but the last `spare_stages`, as x, y, w, h in fractions of the image;
        and how many stages each failed."""
        layout, cascade = self._layout, _load(kind[0])
        offsets = _offsets(kind, layout.shape)
        failed = np.full(len(self._contrast), len(cascade.stage_ends), np.uint8)
        _run(self._sums, self._contrast, offsets, *cascade[1:], *self._scratch, failed)
        found = np.flatnonzero(failed <= spare_stages)
        if not len(found):
            return np.empty((0, 4)), found
        rows, columns = np.divmod(found, layout.level_of.shape[1])
        x, y, width, height = layout.levels[layout.level_of[rows, columns]].T
        boxes = [(columns * _STEP - x) / width, (rows * _STEP - y) / height, WINDOW / width, WINDOW / height]
        return np.column_stack(boxes), failed[found]


class _Layout(NamedTuple):
    shape: tuple[int, int]
    levels: np.ndarray  # (levels, 4): x, y, width and height in the mosaic
    level_of: np.ndarray  # for each window, the level that it lies wholly in, or -1


@lru_cache(maxsize=32)
def _layout(shape: tuple[int, int], scales: tuple[float, ...]) -> _Layout:
    sizes = [(_STEP * round(shape[1] * scale / _STEP), _STEP * round(shape[0] * scale / _STEP)) for scale in scales]
    sizes = [size for size in sizes if min(size) >= WINDOW] or [(WINDOW, WINDOW)]
    levels, x, top, bottom = [], 0, 0, 0
    for width, height in sizes:
        if x + width > sizes[0][0]:
            x, top = 0, bottom
        levels.append((x, top, width, height))
        x, bottom = x + width, max(bottom, top + height)
    level_of = np.full((bottom // _STEP + 1, sizes[0][0] // _STEP + 1), -1, np.int8)
    for level, (x, y, width, height) in enumerate(np.array(levels) // _STEP):
        level_of[y : y + height - WINDOW // _STEP + 1, x : x + width - WINDOW // _STEP + 1] = level
    return _Layout((bottom, sizes[0][0]), np.array(levels), level_of)


@cache
def _load(name: str) -> Cascade:
    root = ElementTree.parse(Path(cv2.data.haarcascades) / f"haarcascade_{name}.xml").getroot()  # type: ignore[attr-defined]

    def numbers(node: ElementTree.Element, tag: str) -> list[float]:
        return [float(word) for word in node.findtext(tag, "").split()]

    features = []
    for feature in root.iterfind("cascade/features/_"):
        rectangles = [numbers(rectangle, ".") for rectangle in feature.iterfind("rects/_")]
        features.append(rectangles + [[0.0] * 5] * (3 - len(rectangles)))
    stages = root.findall("cascade/stages/_")
    stumps = np.array(
        [
            numbers(stump, "internalNodes")[2:] + numbers(stump, "leafValues")
            for stage in stages
            for stump in stage.iterfind("weakClassifiers/_")
        ]
    )
    x, y, w, h, weights = np.array(features)[stumps[:, 0].astype(int)].transpose(2, 0, 1)
    corners = np.stack([x, y, x + w, y, x, y + h, x + w, y + h], axis=-1).reshape(-1, 12, 2)
    return Cascade(
        corners.astype(int),
        np.column_stack([weights, stumps[:, 1:]]).astype(np.float32),
        np.cumsum([len(stage.findall("weakClassifiers/_")) for stage in stages]),
        np.array([numbers(stage, "stageThreshold")[0] - 1e-5 for stage in stages], np.float32),
    )


@lru_cache(maxsize=64)
def _offsets(kind: Kind, shape: tuple[int, int]) -> np.ndarray:
    """Where each corner lies in `_prepare`'s sums, from its window's own place."""
    rows, columns = shape[0] // _STEP + 1, shape[1] // _STEP + 1
    name, mirrored = kind
    corners = _load(name).corners
    if mirrored:  # each rectangle's left and right corners change places
        corners = corners[:, np.arange(12) ^ 1] * [-1, 1] + [WINDOW, 0]
    x, y = corners.transpose(2, 0, 1)
    plane = y % _STEP * _STEP + x % _STEP
    return np.ascontiguousarray((plane * rows + y // _STEP) * columns + x // _STEP, np.uint32)


@kernel
def _prepare(
    sums: np.ndarray, squares: np.ndarray, level_of: np.ndarray, planes: np.ndarray, contrast: np.ndarray
) -> None:
    """Fill in the integral image as four planes, so that neighbouring windows read neighbouring numbers; and the
    contrast of each window that is to be tested."""
    rows, columns = level_of.shape
    size = rows * columns
    # The rectangles' weights sum to zero, so the mean can go, which keeps the sums within float32's precision.
    mean = sums[-1, -1] / ((sums.shape[0] - 1) * (sums.shape[1] - 1))
    for y in range(sums.shape[0]):
        for x in range(sums.shape[1]):
            planes[(y % 2 * 2 + x % 2) * size + y // 2 * columns + x // 2] = sums[y, x] - x * y * mean
    far, area = WINDOW - 1, (WINDOW - 2) * (WINDOW - 2)
    for row in range(rows):
        for column in range(columns):
            if level_of[row, column] >= 0:
                y, x = 2 * row, 2 * column
                total = sums[y + far, x + far] - sums[y + 1, x + far] - sums[y + far, x + 1] + sums[y + 1, x + 1]
                energy = squares[y + far, x + far] - squares[y + 1, x + far] - squares[y + far, x + 1]
                spread = area * (energy + squares[y + 1, x + 1]) - float(total) * total
                if spread > _LEAST_VARIANCE * area * area:
                    contrast[row * columns + column] = math.sqrt(spread)


@kernel
def _rectangle(sums: np.ndarray, at: np.uint64, a: np.uint32, b: np.uint32, c: np.uint32, d: np.uint32) -> np.float32:
    return sums[at + a] - sums[at + b] - sums[at + c] + sums[at + d]


@kernel
def _run(
    sums: np.ndarray,
    contrast: np.ndarray,
    offsets: np.ndarray,
    numbers: np.ndarray,
    ends: np.ndarray,
    bars: np.ndarray,
    votes: np.ndarray,
    alive: np.ndarray,
    failed: np.ndarray,
) -> None:
    """Count `failed` down by each stage that a window passes. `votes` and `alive` are room for one block."""
    for block in range(0, len(contrast), _BLOCK):
        first = np.uint64(block)  # unsigned indices need no wrap-around test, which would prevent SIMD
        count = 0
        for window in range(_BLOCK):
            alive[count] = window
            count += contrast[block + window] > 0
        for stage in range(len(ends)):
            if count == 0:
                break
            for window in range(_BLOCK):
                votes[window] = 0
            for stump in range(ends[stage - 1] if stage else 0, ends[stage]):
                a, b, c, d = offsets[stump, 0], offsets[stump, 1], offsets[stump, 2], offsets[stump, 3]
                e, f, g, h = offsets[stump, 4], offsets[stump, 5], offsets[stump, 6], offsets[stump, 7]
                i, j, k, m = offsets[stump, 8], offsets[stump, 9], offsets[stump, 10], offsets[stump, 11]
                one, two, three = numbers[stump, 0], numbers[stump, 1], numbers[stump, 2]
                bar, below, above = numbers[stump, 3], numbers[stump, 4], numbers[stump, 5]
                if count < _DENSE:
                    for place in range(count):
                        at = first + alive[place]
                        value = one * _rectangle(sums, at, a, b, c, d) + two * _rectangle(sums, at, e, f, g, h)
                        if three:
                            value += three * _rectangle(sums, at, i, j, k, m)
                        votes[alive[place]] += below if value < bar * contrast[at] else above
                    continue
                for lane in range(np.uint64(_BLOCK)):
                    at = first + lane
                    value = one * _rectangle(sums, at, a, b, c, d) + two * _rectangle(sums, at, e, f, g, h)
                    if three:
                        value += three * _rectangle(sums, at, i, j, k, m)
                    votes[lane] += below if value < bar * contrast[at] else above
            kept = 0
            for place in range(count):
                lane = alive[place]
                passed = votes[lane] >= bars[stage]
                failed[first + lane] -= passed
                alive[kept] = lane
                kept += passed
            count = kept
