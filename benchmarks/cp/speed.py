"""Pham's algorithm against pyRiemann's, and all-pairs track distances against KPA, in processor time."""

import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from pyriemann.geometry.ajd import ajd_pham
from threadpoolctl import threadpool_limits

from benchmarks.cp.common import stills
from castviewer.methods import cp
from castviewer.methods.cp import _angles
from castviewer.methods.spectral import spectral_clusters


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[Any, float]:
    """The result, and the least seconds of processor time over all threads."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return result, min(seconds)


def verdict(ratio: float, target: int) -> str:
    return f"{ratio:.2f}x, target {target}x {'met' if ratio >= target else 'MISSED'}"


def pham() -> None:
    print("\nPham's algorithm on ten 40x40 covariances of a face, run until it matches pyRiemann's criterion")
    images, labels = stills("orl_112x92")
    for person in range(3):
        family = cp.region_covariances(images[labels == person], cp.STILLS)[person]
        with warnings.catch_warnings(action="ignore"):  # it warns when it stops at its default 20 sweeps
            (rows, _), theirs = timed(partial(ajd_pham, family))
        goal = cp.diagonality(rows.T, family).sum()
        for sweeps in (5, 10, 15, 20, 30, 50, 100, 200, 500):
            profile, ours = timed(partial(cp.covariance_profile, family, sweeps=sweeps), repeats=3)
            if (reached := cp.diagonality(profile, family).sum()) <= goal:
                break
        outcome = verdict(theirs / ours, 50) if reached <= goal else "criterion NOT reached"
        print(f"pyRiemann {goal:.3f} in {theirs * 1e3:.0f} ms, ours {reached:.3f} in {ours * 1e3:.1f} ms: {outcome}")


def all_pairs(count: int, frames: int, distinct: int) -> None:
    """Describing is slow and linear, so the `count` tracks repeat a number of `distinct` ones."""
    images, _ = stills("yaleb_96x84")
    starts = np.linspace(0, len(images) - frames, distinct).astype(int)
    tracks = [images[start : start + frames] for start in starts]
    described, describing = timed(lambda: [cp.describe_track(track) for track in tracks])
    size = sum(array.nbytes for array in described[0].values())
    print(f"\n{count} tracks of {frames} frames: {describing / distinct * 1e3:.1f} ms and {size / 1e3:.0f} kB a track")
    distances, ours = _time_distances(described, count, "cp")
    print(f"CP, {'pruned' if count > cp.tracks.EXACT_UP_TO else 'exact'}: {ours:.2f} s")
    for side in (_angles.SIZE, cp.TRACKS.size):
        kernelised = [{**_angles.describe(track, True, side), "method": np.array("kpa")} for track in tracks]
        _, theirs = _time_distances(kernelised, count, "kpa")
        whose = "its own" if side == _angles.SIZE else "CP's"
        print(f"KPA on {whose} {side}x{side} pixels: {theirs:.2f} s: {verdict(theirs / ours, 2)}")
    spectral_clusters(distances[:9, :9])  # imports are not the work
    given, chosen = (timed(partial(spectral_clusters, distances, people))[1] for people in (20, None))
    print(f"Clustering: {given:.2f} s for 20 people, {chosen:.2f} s to choose how many")


def _time_distances(described: list[cp.Descriptor], count: int, method: str) -> tuple[np.ndarray, float]:
    cp.track_distances(described[:2], method)  # nor is compiling
    # Separate copies, so that a repeated track is not already in the processor's cache.
    film = [{name: a.copy() for name, a in described[index % len(described)].items()} for index in range(count)]
    return timed(partial(cp.track_distances, film, method))


def main() -> None:
    with threadpool_limits(1):
        pham()
        all_pairs(count=175, frames=180, distinct=10)  # the paper's sitcom: 175 clips of 10 to 350 frames
        all_pairs(count=300, frames=8, distinct=100)
        all_pairs(count=3000, frames=8, distinct=300)
