"""The compiled loops of `scan`. Importing this module loads numba.

`bounds` explains scores and tiles. A hit is an entry of a tile whose score is within its row's
limit, so that the pair has to be measured.
"""

from typing import TypeAlias

import numpy as np
from numba import uintp

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl.geometry.points import TIE_TOLERANCE
from hypergraph_ssl.geometry.search.bounds import DistanceBounds, fill_tile
from hypergraph_ssl.geometry.search.layouts import squared_distance
from hypergraph_ssl.geometry.search.neighbor_lists import insert, square_to_beat

Pairs: TypeAlias = tuple[np.ndarray, np.ndarray, np.ndarray]  # queries, points and distances

# A loop over a fixed number of scores compiles to vector code. This one divides a tile's width.
_LANES = 64


@kernel
def nearest(
    bounds: DistanceBounds,
    tile: np.ndarray,
    neighbors: np.ndarray,
    squares: np.ndarray,
    skips_self: bool,
    start: int,
    stop: int,
) -> None:
    """Fill the neighbour lists of the queries ``start:stop``.

    With ``skips_self``, query i is point i, and is not its own neighbour.
    """
    height, width = tile.shape
    n_tiles = (bounds.n_points + width - 1) // width
    k = neighbors.shape[1]
    n_seeds = k + 1 if skips_self else k
    hits = np.empty((tile.size, 2), np.int32)
    limits = np.empty(height, tile.dtype)
    measured_up_to = np.empty(height, tile.dtype)  # lower scores in this tile were dealt with

    for first_query in range(start, stop, height):
        n_rows = min(height, stop - first_query)
        scores = tile[:n_rows]
        # If the rows are sorted in any way, the queries' own tile is likely to hold near points.
        own_tile = first_query // width
        for step in range(n_tiles):
            first_point = (own_tile + step) % n_tiles * width
            corner = first_query, first_point
            fill_tile(bounds.query_factors, bounds.point_factors, first_query, first_point, scores)
            measured_up_to.fill(-np.inf)
            if step == 0:
                # Empty lists rule out nothing, so they are first seeded with the lowest scores.
                for row in range(n_rows):
                    limits[row] = _limit_passed_by(scores[row], n_seeds)
                seeds = _find_hits(scores, limits, hits)
                _offer(
                    bounds, scores, corner, seeds, measured_up_to, skips_self, neighbors, squares
                )
                for row in range(n_rows):
                    measured_up_to[row] = limits[row]
            for row in range(n_rows):
                query = first_query + row
                worst = square_to_beat(neighbors, squares, query, k - 1, first_point)
                limits[row] = worst * bounds.scale - bounds.query_terms[query]
            found = _find_hits(scores, limits, hits)
            _offer(bounds, scores, corner, found, measured_up_to, skips_self, neighbors, squares)


@kernel
def _offer(
    bounds: DistanceBounds,
    scores: np.ndarray,
    corner: tuple[int, int],
    hits: np.ndarray,
    measured_up_to: np.ndarray,
    skips_self: bool,
    neighbors: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Measure a tile's hits, and list those that beat their query's worst neighbour."""
    queries, points, n_points, _, _, query_terms, scale = bounds
    first_query, first_point = corner
    last_place = neighbors.shape[1] - 1
    for hit in range(len(hits)):
        row, column = hits[hit, 0], hits[hit, 1]
        query = first_query + row
        point = first_point + column
        score = scores[uintp(row), uintp(column)]
        is_padding = point >= n_points
        is_self = skips_self and point == query
        if is_padding or is_self or score <= measured_up_to[uintp(row)]:
            continue
        # The earlier hits may have tightened the limit.
        worst = square_to_beat(neighbors, squares, query, last_place, point)
        if score <= worst * scale - query_terms[uintp(query)]:
            square = squared_distance(queries, query, points, point)
            if square <= worst:
                insert(neighbors, squares, query, point, square)


@kernel
def within(
    bounds: DistanceBounds, tile: np.ndarray, eps: float, is_symmetric: bool, start: int, stop: int
) -> Pairs:
    """The pairs within ``eps``, for the queries ``start:stop``.

    With ``is_symmetric``, query i is point i, and is paired with the later points only.
    """
    height, width = tile.shape
    hits = np.empty((tile.size, 2), np.int32)
    largest_bound = eps * eps * bounds.scale * (1 + TIE_TOLERANCE)
    limits = (largest_bound - bounds.query_terms).astype(tile.dtype)
    queries = []
    points = []
    distances = []

    for first_query in range(start, stop, height):
        scores = tile[: min(height, stop - first_query)]
        first_tile = first_query // width if is_symmetric else 0
        for first_point in range(first_tile * width, bounds.n_points, width):
            fill_tile(bounds.query_factors, bounds.point_factors, first_query, first_point, scores)
            found = _find_hits(scores, limits[first_query:], hits)
            for hit in range(len(found)):
                query = first_query + found[hit, 0]
                point = first_point + found[hit, 1]
                is_padding = point >= bounds.n_points
                if is_padding or (is_symmetric and point <= query):
                    continue
                distance = np.sqrt(squared_distance(bounds.queries, query, bounds.points, point))
                if distance <= eps:
                    queries.append(np.int32(query))
                    points.append(np.int32(point))
                    distances.append(distance)
    return np.array(queries), np.array(points), np.array(distances)


@kernel
def _find_hits(scores: np.ndarray, limits: np.ndarray, out: np.ndarray) -> np.ndarray:
    """The row and column of each score that is at most its row's limit, as a view of ``out``."""
    n_hits = 0
    for row in range(len(scores)):
        limit = limits[row]
        for start in range(0, scores.shape[1], _LANES):
            # Most runs of scores hold no hit, and counting shows that without a branch.
            n_left = np.int32(0)
            for lane in range(_LANES):
                n_left = np.int32(n_left + (scores[row, uintp(start + lane)] <= limit))
            column = start
            while n_left:
                if scores[row, uintp(column)] <= limit:
                    out[uintp(n_hits), 0] = row
                    out[uintp(n_hits), 1] = column
                    n_hits += 1
                    n_left = np.int32(n_left - 1)
                column += 1
    return out[:n_hits]


@kernel
def _limit_passed_by(scores: np.ndarray, count: int) -> float:
    """A low limit that at least ``count`` scores meet, found without sorting.

    The scores are dealt into ``count`` groups, and the limit is the greatest of their minima.
    """
    if count > _LANES:
        return np.inf
    lane_minima = scores[:_LANES].copy()
    for start in range(_LANES, len(scores), _LANES):
        for lane in range(_LANES):
            lane_minima[lane] = min(lane_minima[lane], scores[uintp(start + lane)])
    lanes_per_group = _LANES // count
    limit = -np.inf
    for group in range(count):
        group_minimum = lane_minima[group]
        for member in range(1, lanes_per_group):
            group_minimum = min(group_minimum, lane_minima[uintp(member * count + group)])
        limit = max(limit, group_minimum)
    return limit
