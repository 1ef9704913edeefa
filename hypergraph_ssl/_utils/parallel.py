"""A map over joblib's workers: processes, threads or a Dask cluster."""

import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from typing import TypeVar

from hypergraph_ssl._utils import threads

Item = TypeVar("Item")
Result = TypeVar("Result")


def parallel_map(
    work: Callable[[Sequence[Item]], Iterator[Result]],
    items: Sequence[Item],
    n_jobs: int | None = None,
) -> Iterator[Result]:
    """The results for the items, in order; ``work`` takes a batch and yields one for each.

    Each worker gets a single batch, so it receives ``work``, and sets it up, only once.
    As in scikit-learn, None is one job unless a ``joblib.parallel_config`` says otherwise.
    """
    # No such configuration can be in force before joblib is imported, which takes a while.
    is_serial = n_jobs is None and "joblib" not in sys.modules
    if is_serial or len(items) < 2:
        return work(items)
    import joblib

    n_workers = min(joblib.effective_n_jobs(n_jobs), len(items))
    if n_workers < 2:
        return work(items)
    bounds = threads.even_bounds(len(items), n_workers)
    batches = [items[start:stop] for start, stop in pairwise(bounds)]
    tasks = (joblib.delayed(_without_nested_workers)(work, batch) for batch in batches)
    return chain.from_iterable(joblib.Parallel(n_workers, batch_size=1)(tasks))


def _without_nested_workers(
    work: Callable[[Sequence[Item]], Iterator[Result]], batch: Sequence[Item]
) -> list[Result]:
    import joblib

    with joblib.parallel_config("sequential"):
        return list(work(batch))
