"""Approximate nearest neighbours in near-linear time. Importing this module loads numba.

First guesses come from the leaves of random projection trees or, for sparse rows, from the
heaviest entries of their columns. Rounds of trying the neighbours' neighbours then improve them,
after Dong, Charikar and Li's NN-descent. A round reads a copy of the lists and each point writes
only its own, so the result does not depend on the number of threads.
"""

from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._utils import threads
from hypergraph_ssl.geometry import descent_kernels as kernels
from hypergraph_ssl.geometry.points import Points
from hypergraph_ssl.geometry.scan import arrays

_LINKS = 20  # neighbours followed from a point, and as many of those that chose it
_TREES, _LEAF = 8, 400
_ENTRIES, _MEASURED = 4_000, 150  # column entries that a sparse row reads, and rows it measures
_ROUNDS, _TRIAL = 12, 1_000  # a round is first tried on a sample of points,
_SETTLED = 0.01  # and run only if it replaces this share of their neighbours


def nearest(points: Points, k: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    n, width = points.shape[0], max(k, _LINKS)
    found, squares = np.full((n, width), -1, np.int32), np.full((n, width), np.inf)
    if sp.issparse(points):
        rarest_first = np.bincount(points.indices, minlength=1).argsort(kind="stable")
        points = points[:, rarest_first]
        points.sort_indices()
        rows, norms = arrays(points), (points**2).sum(axis=1)
        order = _from_columns(points, rows, norms, found, squares)
    else:
        rows, norms = arrays(points), np.empty(0)
        order = _from_trees(rows, found, squares, rng)
    links = np.full((n, 2 * _LINKS), -1, np.int32)
    for _ in range(_ROUNDS):
        links, fresh = kernels.links(found, links)
        improve = partial(
            kernels.improve, rows, norms, points.shape[1], links, fresh, found, squares
        )
        trial = rng.choice(order, min(n, _TRIAL), replace=False)
        before = squares[trial, :k]
        improve(trial, 0, len(trial))
        if (before > squares[trial, k - 1 : k]).mean() < _SETTLED:
            break
        threads.run(partial(improve, order), threads.even_bounds(n))
    return found[:, :k].copy(), np.sqrt(np.sort(squares[:, :k]))


def _from_trees(
    points: np.ndarray, found: np.ndarray, squares: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Search the leaves of several trees. Return an order in which near points come together."""
    n = len(points)
    depth = max(0, int(np.ceil(np.log2(n / max(_LEAF, 4 * found.shape[1])))))
    pivots = rng.random((_TREES, 2**depth, 2))
    orders = np.tile(np.arange(n, dtype=np.int32), (_TREES, 1))

    def grow(start: int, stop: int) -> None:
        for tree in range(start, stop):
            kernels.grow_tree(points, pivots[tree], orders[tree])

    threads.run(grow, threads.even_bounds(_TREES))
    with threads.one_blas_thread():
        for order in orders:
            work = partial(kernels.search_leaves, points, order, 2**depth, found, squares)
            threads.run(work, threads.even_bounds(2**depth))
    return orders[0]


def _from_columns(
    points: sp.csr_array, rows: Any, norms: np.ndarray, found: np.ndarray, squares: np.ndarray
) -> np.ndarray:
    """Search the rows that share heavy entries. Return an order in which near rows cluster."""
    n, width = found.shape
    offsets, indices, values = arrays(points.T.tocsr())
    keys = abs(values) / (-2 * abs(values).max(initial=0))
    keys += np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    heaviest = keys.argsort()
    columns = offsets, indices[heaviest], values[heaviest]
    del keys, heaviest, indices, values
    shortest = np.argsort(norms, kind="stable")[: width + 1]  # the nearest, of rows that share none
    limits = _ENTRIES, max(_MEASURED, 3 * width)
    work = partial(kernels.search_columns, rows, columns, norms, shortest, *limits)
    threads.run(partial(work, found, squares), threads.even_bounds(n))
    return np.argsort(found[:, :_LINKS].min(axis=1), kind="stable").astype(np.int32)
