"""A thread pool for kernels that release the GIL."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

T = TypeVar("T")


def count() -> int:
    """Threads to use: ``OMP_NUM_THREADS``, which joblib and Dask set in workers, or all cores."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return min(max(int(limit), 1), _cores()) if limit.isdecimal() else _cores()


def run(work: Callable[[int, int], T], bounds: Sequence[int]) -> list[T]:
    """Call ``work(start, stop)`` for each pair of neighbouring bounds, side by side.

    ``work`` must not call `run` itself.
    """
    first, *others = pairwise(bounds)
    futures = [_pool().submit(work, *span) for span in others]
    return [work(*first), *(future.result() for future in futures)]


def even(n: int, parts: int | None = None) -> list[int]:
    """Bounds that cut ``range(n)`` into equal parts, by default one a thread."""
    parts = parts or count()
    return [n * part // parts for part in range(parts + 1)]


def balanced(offsets: np.ndarray, parts: int | None = None) -> list[int]:
    """Bounds that cut CSR rows into parts with equally many entries."""
    targets = np.array(even(int(offsets[-1]), parts)[1:-1], offsets.dtype)
    return [0, *offsets.searchsorted(targets).tolist(), len(offsets) - 1]


@cache
def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(_cores() - 1, 1), thread_name_prefix="hypergraph_ssl")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork
