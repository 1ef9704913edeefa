"""Exact searches in many dimensions, by a scan of all pairs. Importing this module loads numba.

Matrix products give a lower bound on every distance (see `bounds`). Only the pairs that this bound
cannot rule out are measured, in double precision and from their differences.
"""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils import threads
from hypergraph_ssl.geometry.points import Points
from hypergraph_ssl.geometry.scheduling import run_interleaved
from hypergraph_ssl.geometry.search import scan_kernels
from hypergraph_ssl.geometry.search.bounds import TILE_QUERIES, distance_bounds, empty_tile

T = TypeVar("T")

# Counting lists the pairs of a block before it drops them, and there may be too many to hold.
_COUNTED_QUERIES_PER_BLOCK = 8


def nearest(points: Points, queries: Points | None, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions and distances of the k nearest points, as `neighbors.nearest` returns them."""
    skips_self = queries is None
    queries = points if queries is None else queries
    bounds = distance_bounds(points, queries)
    n_queries = queries.shape[0]
    neighbors = np.zeros((n_queries, k), np.int32)
    squares = np.full((n_queries, k), np.inf)

    def search_block(start: int, stop: int) -> None:
        tile = empty_tile(bounds)
        scan_kernels.nearest(bounds, tile, neighbors, squares, skips_self, start, stop)

    _map_blocks(search_block, n_queries, TILE_QUERIES)
    # Tied neighbours stand in order of position, so their distances' last digits may not ascend.
    squares.sort()
    return neighbors, np.sqrt(squares, out=squares)


class RadiusSearch:
    """The scan's form of `neighbors.RadiusSearch`."""

    def __init__(self, points: Points, eps: float) -> None:
        self.points = points
        self.eps = eps

    def count(self, queries: Points) -> int:
        bounds = distance_bounds(self.points, queries)

        def count_block(start: int, stop: int) -> int:
            tile = empty_tile(bounds)
            _, _, distances = scan_kernels.within(bounds, tile, self.eps, False, start, stop)
            return len(distances)

        return sum(_map_blocks(count_block, queries.shape[0], _COUNTED_QUERIES_PER_BLOCK))

    def neighbors(self, queries: Points | None) -> CSR:
        is_symmetric = queries is None
        queries = self.points if queries is None else queries
        bounds = distance_bounds(self.points, queries)

        def search_block(start: int, stop: int) -> scan_kernels.Pairs:
            tile = empty_tile(bounds)
            return scan_kernels.within(bounds, tile, self.eps, is_symmetric, start, stop)

        blocks = _map_blocks(search_block, queries.shape[0], TILE_QUERIES)
        rows, columns, distances = map(np.concatenate, zip(*blocks, strict=True))
        if is_symmetric:  # each pair was found once
            rows, columns = np.concatenate([rows, columns]), np.concatenate([columns, rows])
            distances = np.tile(distances, 2)
        shape = queries.shape[0], self.points.shape[0]
        return CSR.from_scipy(sp.coo_array((distances, (rows, columns)), shape).tocsr())


def _map_blocks(work: Callable[[int, int], T], n_queries: int, block_size: int) -> list[T]:
    """``work(start, stop)`` for each block of queries. The blocks do not depend on the threads."""

    def run_block(block: int) -> T:
        start = block * block_size
        return work(start, min(start + block_size, n_queries))

    n_blocks = math.ceil(n_queries / block_size)
    n_threads = threads.count_for(n_blocks, work_per_thread=1)
    with threads.one_blas_thread():
        return run_interleaved(run_block, n_blocks, n_threads)
