"""How numeric kernels are compiled and spread over the cores."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
Progress = Callable[[float], None]
"""Called with the fraction done, from 0 to 1. It may raise, which cancels the work."""

# Every fast-math flag except those that assume no NaN or infinity.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz", "afn"}
_BLOCKS = 64


def kernel(function: Function) -> Function:
    """Compile `function` with numba on first use: serial, without the GIL, and cached on disk where possible."""
    options: dict[str, Any] = {"nogil": True, "fastmath": _FAST_MATH, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no cache folder is writable
        return cast(Function, numba.njit(**options)(function))


def in_blocks(work: Callable[[int, int], object], count: int, progress: Progress | None = None) -> None:
    """Call `work(start, stop)` over `range(count)` on all cores, in blocks that depend on `count` alone.

    A thread pool stands in for numba's `parallel=True`, which aborts when two threads use it on macOS.
    """
    blocks = max(1, min(count, _BLOCKS))
    edges = [count * block // blocks for block in range(blocks + 1)]
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        futures = [pool.submit(work, start, stop) for start, stop in pairwise(edges)]
        for done, future in enumerate(futures, 1):
            future.result()
            if progress:
                progress(done / blocks)
    finally:
        pool.shutdown(cancel_futures=True)


def sub_progress(progress: Progress | None, start: float, stop: float) -> Progress | None:
    """The callback for a step that moves `progress` from `start` to `stop`."""
    return (lambda share: progress(start + share * (stop - start))) if progress else None
