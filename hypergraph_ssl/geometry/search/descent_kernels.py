"""The compiled loops of a round of `descent`. Importing this module loads numba.

A candidate's distance is first estimated in the quickest way, and is measured exactly only if the
estimate would put it in the list.
"""

from typing import NamedTuple

import numpy as np
from numba import uintp

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl._sparse.simd import prefetch
from hypergraph_ssl.geometry.search.layouts import (
    KernelPoints,
    SparseRows,
    by_layout,
    squared_distance,
)
from hypergraph_ssl.geometry.search.neighbor_lists import insert

NO_POINT = -1  # an empty place among a point's neighbours or links

# Candidates lie all over the memory, so each one's row is fetched some candidates ahead of its use.
_PREFETCH_DISTANCE = 4
_PREFETCHED_COLUMNS = 256  # the processor follows a longer row by itself
_CACHE_LINE_BYTES = 64
_ONE_LANE = (0,)  # with this, `prefetch` counts single numbers and not rows


class Cloud(NamedTuple):
    """The points, with what an estimate of their distances needs."""

    points: KernelPoints
    squared_norms: np.ndarray  # empty for dense points
    dimension: int


def _estimate_dense(
    points: np.ndarray,
    squared_norms: np.ndarray,
    zeros: np.ndarray,
    point: int,
    candidates: np.ndarray,
    out: np.ndarray,
) -> None:
    """Sum the squared differences in the points' own precision."""
    dimension = points.shape[1]
    columns_per_line = _CACHE_LINE_BYTES // points.itemsize
    for place in range(len(candidates)):
        upcoming = candidates[min(place + _PREFETCH_DISTANCE, len(candidates) - 1)]
        for column in range(0, min(dimension, _PREFETCHED_COLUMNS), columns_per_line):
            prefetch(points, upcoming * dimension + column, _ONE_LANE)
        candidate = uintp(candidates[place])
        total = points.dtype.type(0)
        for column in range(dimension):
            gap = points[uintp(point), column] - points[candidate, column]
            total += gap * gap
        out[place] = total


def _estimate_sparse(
    points: SparseRows,
    squared_norms: np.ndarray,
    zeros: np.ndarray,
    point: int,
    candidates: np.ndarray,
    out: np.ndarray,
) -> None:
    """Use inner products with the point's row, which is spread out over ``zeros`` meanwhile."""
    offsets, indices, values = points
    entries_per_line = _CACHE_LINE_BYTES // 8  # a value has 8 bytes
    dense_row = zeros
    for entry in range(offsets[point], offsets[point + 1]):
        dense_row[indices[entry]] = values[entry]
    for place in range(len(candidates)):
        upcoming = candidates[min(place + _PREFETCH_DISTANCE, len(candidates) - 1)]
        for entry in range(offsets[upcoming], offsets[upcoming + 1], entries_per_line):
            prefetch(indices, entry, _ONE_LANE)
            prefetch(values, entry, _ONE_LANE)
        candidate = candidates[place]
        product = 0.0
        for entry in range(offsets[candidate], offsets[candidate + 1]):
            product += dense_row[uintp(indices[uintp(entry)])] * values[uintp(entry)]
        out[place] = squared_norms[point] + squared_norms[candidate] - 2 * product
    for entry in range(offsets[point], offsets[point + 1]):
        dense_row[indices[entry]] = 0


# Quick squared distances from a point to its candidates. ``zeros`` is scratch space for one row.
estimate_squares = by_layout(_estimate_dense, _estimate_sparse)


@kernel
def offer(
    points: KernelPoints,
    point: int,
    candidates: np.ndarray,
    estimates: np.ndarray,
    neighbors: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Add to a point's list the candidates that are nearer than its worst neighbour."""
    for place in range(len(candidates)):
        if estimates[place] < squares[point, -1]:
            candidate = candidates[place]
            if candidate != point and not _row_holds(neighbors, point, candidate):
                square = squared_distance(points, point, points, candidate)
                if square < squares[point, -1]:
                    insert(neighbors, squares, point, candidate, square)


@kernel
def next_links(neighbors: np.ndarray, previous: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The links to follow in a round, and a mask of those that the ``previous`` round lacked.

    The first half of a point's row holds its nearest neighbours. Points that chose it follow, as
    far as there is room.
    """
    n_points, n_links = previous.shape
    n_forward = n_links // 2
    links = np.empty((n_points, n_links), np.int32)
    for point in range(n_points):
        for place in range(n_links):
            links[point, place] = neighbors[point, place] if place < n_forward else NO_POINT

    lengths = np.full(n_points, n_forward)
    for place in range(n_forward):  # those who rank a point highest get its room first
        for point in range(n_points):
            neighbor = neighbors[point, place]
            if lengths[neighbor] < n_links and not _row_holds(links, neighbor, point):
                links[neighbor, lengths[neighbor]] = point
                lengths[neighbor] += 1

    is_new = np.zeros((n_points, n_links), np.bool_)
    for point in range(n_points):
        for place in range(lengths[point]):
            is_new[point, place] = not _row_holds(previous, point, links[point, place])
    return links, is_new


@kernel
def improve(
    cloud: Cloud,
    links: np.ndarray,
    is_new: np.ndarray,
    neighbors: np.ndarray,
    squares: np.ndarray,
    order: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Offer the points ``order[start:stop]`` everything within two links of them.

    A path without a new link was tried in the last round, and is left out.
    """
    points, squared_norms, dimension = cloud
    n_points, n_links = links.shape
    # The last point that had each one as a candidate. It is shifted by one, to fit NO_POINT in.
    seen_by = np.full(n_points + 1, NO_POINT, np.int32)
    zeros = np.zeros(dimension)
    max_candidates = n_links * (n_links + 1)
    candidates = np.empty(max_candidates + 1, np.int32)
    estimates = np.empty(max_candidates)

    for point in order[start:stop]:
        seen_by[NO_POINT + 1] = point
        seen_by[point + 1] = point
        for neighbor in neighbors[point]:
            seen_by[neighbor + 1] = point
        count = np.int64(0)
        for first_link in range(n_links):
            via = links[point, first_link]
            if via == NO_POINT:
                break
            is_via_new = is_new[point, first_link]
            if is_via_new:
                count = _add_unseen(via, point, seen_by, candidates, count)
            for second_link in range(n_links):
                if is_via_new or is_new[uintp(via), second_link]:
                    candidate = links[uintp(via), second_link]
                    count = _add_unseen(candidate, point, seen_by, candidates, count)
        estimate_squares(points, squared_norms, zeros, point, candidates[:count], estimates)
        offer(points, point, candidates[:count], estimates, neighbors, squares)


@kernel
def _add_unseen(
    candidate: int, point: int, seen_by: np.ndarray, candidates: np.ndarray, count: np.int64
) -> np.int64:
    """Append a candidate unless the point has seen it, and return the new count."""
    candidates[uintp(count)] = candidate  # it is overwritten unless unseen, which spares a branch
    is_unseen = seen_by[uintp(candidate + 1)] != point
    seen_by[uintp(candidate + 1)] = point
    return count + is_unseen


@kernel
def _row_holds(table: np.ndarray, row: int, item: int) -> bool:
    is_held = False
    for place in range(table.shape[1]):  # without an early exit, this compiles to vector code
        is_held |= table[uintp(row), place] == item
    return is_held
