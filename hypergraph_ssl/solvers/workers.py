"""Work spread over joblib's workers: processes, threads or a Dask cluster."""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, TypeVar

from hypergraph_ssl.solvers import threads

T = TypeVar("T")


def spread(
    work: Callable[[Sequence[Any]], Iterator[T]], items: Sequence[Any], n_jobs: int | None = None
) -> Iterator[T]:
    """What ``work`` yields for the items, in order.

    Each worker gets one share of the items, so whatever ``work`` holds travels to it once.
    As in scikit-learn, None is one job unless a ``joblib.parallel_config`` says otherwise.
    """
    if len(items) < 2 or (n_jobs is None and "joblib" not in sys.modules):
        return work(items)
    import joblib

    count = min(joblib.effective_n_jobs(n_jobs), len(items))
    if count < 2:
        return work(items)
    shares = [items[start:stop] for start, stop in pairwise(threads.even(len(items), count))]
    tasks = (joblib.delayed(_serially)(work, share) for share in shares)
    return chain.from_iterable(joblib.Parallel(count, batch_size=1)(tasks))


def _serially(work: Callable[[Sequence[Any]], Iterator[T]], share: Sequence[Any]) -> list[T]:
    import joblib

    with joblib.parallel_config("sequential"):
        return list(work(share))
