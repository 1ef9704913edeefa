"""A thread pool for kernels that release the GIL."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cache
from itertools import pairwise
from threading import Lock
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

T = TypeVar("T")


def count() -> int:
    """Threads to use: the cores that this process may use, less what the user has limited.

    The limits are ``OMP_NUM_THREADS``, which joblib and Dask set in their workers, and those of
    ``threadpoolctl.threadpool_limits``.
    """
    limits = [_cores(), _blas.users_limit()]
    variable = os.environ.get("OMP_NUM_THREADS", "")
    if variable.isdecimal():
        limits.append(int(variable))
    return max(min(limits), 1)


def count_for(work: float, work_per_thread: float) -> int:
    """Threads to use on so much work, of which each should get at least ``work_per_thread``."""
    most = int(work // work_per_thread)
    return min(count(), most) if most > 1 else 1


def one_blas_thread() -> AbstractContextManager[None]:
    """A context for threads of our own that each multiply matrices."""
    return _blas.held_to_one()


def run(work: Callable[[int, int], T], bounds: Sequence[int]) -> list[T]:
    """Call ``work(start, stop)`` for each pair of neighbouring bounds, side by side.

    ``work`` must not call `run` itself.
    """
    first, *others = pairwise(bounds)
    futures = [_pool().submit(work, *span) for span in others]
    return [work(*first), *(future.result() for future in futures)]


def even_bounds(n: int, parts: int | None = None) -> list[int]:
    """Bounds that cut ``range(n)`` into equal parts, by default one a thread."""
    parts = parts or count()
    return [n * part // parts for part in range(parts + 1)]


def balanced_bounds(offsets: np.ndarray, parts: int | None = None) -> list[int]:
    """Bounds that cut CSR rows into parts with equally many entries."""
    targets = np.array(even_bounds(int(offsets[-1]), parts)[1:-1], offsets.dtype)
    return [0, *offsets.searchsorted(targets).tolist(), len(offsets) - 1]


class _BlasThreads:
    """The thread limit of BLAS, which the user sets and which we lower for a while."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.holders = 0
        self.limit_before = 1
        self.restore = ExitStack()

    def users_limit(self) -> int:
        with self.lock:
            return self.limit_before if self.holders else self._current_limit()

    @contextmanager
    def held_to_one(self) -> Iterator[None]:
        """The limit is global, so of several concurrent callers only the last restores it."""
        with self.lock:
            if not self.holders:
                self.limit_before = self._current_limit()
                self.restore.enter_context(_blas_libraries().limit(limits=1))
            self.holders += 1
        try:
            yield
        finally:
            with self.lock:
                self.holders -= 1
                if not self.holders:
                    self.restore.close()

    @staticmethod
    def _current_limit() -> int:
        libraries = _blas_libraries().lib_controllers
        return min((library.num_threads for library in libraries), default=_cores())


_blas = _BlasThreads()


@cache
def _blas_libraries() -> ThreadpoolController:
    import scipy.linalg.cython_blas  # noqa: F401 (the library that numba calls must be loaded)

    return ThreadpoolController().select(user_api="blas")


@cache
def _cores() -> int:
    """The cores that the process's affinity and its container's CPU quota allow."""
    import joblib

    return joblib.cpu_count()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(_cores() - 1, 1), thread_name_prefix="hypergraph_ssl")


def _forget_threads() -> None:
    """Threads do not survive a fork, and so nor do their holds on BLAS."""
    global _blas
    _pool.cache_clear()
    _blas.restore.close()
    _blas = _BlasThreads()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)
