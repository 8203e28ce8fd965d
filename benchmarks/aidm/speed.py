"""Speed: a pair against OpenCV, PAM against the kmedoids package, and the paper's whole job."""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import cv2
import kmedoids
import numpy as np

from benchmarks.aidm.report import table
from benchmarks.aidm.stills import lfw, lfw_crop, lfw_photos
from castviewer.methods.aidm import GENERIC_PRIOR, Sightings, list_cast
from castviewer.methods.aidm._preprocessing import LEVEL_SIZES, pyramids, unit_vectors
from castviewer.methods.aidm.alignment import ITERATIONS, align
from castviewer.methods.medoids import pam

_PAPER_FACES = 2899
_TRACK_LENGTH = 4


def run() -> None:
    _pair()
    _medoids()
    _jobs([_PAPER_FACES])


def growth() -> None:
    _jobs([_PAPER_FACES, 10 * _PAPER_FACES])


def _best_time(work: Callable[[], object]) -> float:
    """The least CPU time of five runs, summed over threads."""
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def _ecc(first: list[np.ndarray], second: list[np.ndarray]) -> bool:
    """Coarse to fine, with our cap and tolerance. Returns whether it failed on the finest level.

    It often fails on the coarsest, and then goes on to the next with the warp that it had.
    """
    warp, failed = np.eye(2, 3, dtype=np.float32), False
    criteria = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, ITERATIONS, 1e-3
    for template, image in zip(first, second, strict=True):
        warp[:, 2] *= 2
        try:
            warp = cv2.findTransformECC(template, image, warp.copy(), cv2.MOTION_AFFINE, criteria, None, 1)[1]
            failed = False
        except cv2.error:
            failed = True
    return failed


def _pair() -> None:
    cv2.setNumThreads(1)
    crops, people = lfw()
    faces = pyramids(crops)
    edges = np.cumsum(np.square(LEVEL_SIZES))[:-1]
    levels = [
        [level.reshape(size, size) for level, size in zip(np.split(face, edges), LEVEL_SIZES, strict=True)]
        for face in faces
    ]
    rows = []
    for name, wanted in (("one person", True), ("two people", False)):
        candidates = np.argwhere(np.triu((people[:, None] == people) == wanted, 1))
        pairs = np.random.default_rng(0).choice(candidates, 256, replace=False)  # one task, so one thread

        def theirs(pairs: np.ndarray = pairs) -> int:
            return sum(_ecc(levels[first], levels[second]) for first, second in pairs)

        ours = partial(align, faces, pairs, precision=0.1 * np.eye(6), robust=True)
        our_time, their_time = (1e6 * _best_time(work) / len(pairs) for work in (ours, theirs))
        rows.append((name, our_time, their_time, their_time / our_time, f"{theirs()} of {len(pairs)}"))
    table("One pair, on one thread", ["pairs", "aidm, µs", "findTransformECC, µs", "ratio", "ECC failed"], rows)


def _medoids() -> None:
    vectors = unit_vectors(pyramids(_film(_PAPER_FACES)[0]), np.arange(_PAPER_FACES))
    matrix = np.sqrt(np.maximum(2 - 2 * vectors @ vectors.T, 0))
    np.fill_diagonal(matrix, 0)
    rows = []
    for k in (4, 40, 600):

        def ours(k: int = k) -> float:
            return sum(pam(matrix, k, seed=seed).cost for seed in range(3))

        def theirs(k: int = k) -> float:
            return sum(kmedoids.fasterpam(matrix, k, random_state=seed, n_cpu=1).loss for seed in range(3))

        our_time, their_time = (1e3 * _best_time(work) / 3 for work in (ours, theirs))
        rows.append((k, our_time, their_time, their_time / our_time, f"{ours() / theirs():.4f}"))
    columns = ["k", "pam, ms", "kmedoids, ms", "ratio", "our cost over theirs"]
    table(f"FasterPAM on {len(matrix):,} faces, on one thread", columns, rows)


def _film(count: int) -> tuple[np.ndarray, Sightings]:
    """Tracks made of differently warped views of one photograph each."""
    photos, random = lfw_photos()[0], np.random.default_rng(0)
    tracks = np.arange(count) // _TRACK_LENGTH
    warps = GENERIC_PRIOR.sample_warps(count)
    crops = np.array([lfw_crop(photos[t % len(photos)], warp) for t, warp in zip(tracks, warps, strict=True)])
    centres = random.uniform(size=(count, 2))[tracks] + random.normal(0, 0.01, (count, 2))
    return crops, Sightings(np.zeros(count), np.arange(count) / 2, centres, tracks, tracks)


def _jobs(counts: list[int]) -> None:
    list_cast(*_film(40), exemplars=20)  # compiles the kernels
    rows = []
    for count in counts:
        film = _film(count)
        tracemalloc.start()
        wall, cpu = time.perf_counter(), time.process_time()
        list_cast(*film, people=40)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        rows.append((f"{count:,}", wall, cpu, round(tracemalloc.get_traced_memory()[1] / 1e6)))
        tracemalloc.stop()
    table("Crops to a cast of 40, on all cores", ["faces", "seconds", "CPU seconds", "peak MB"], rows)
