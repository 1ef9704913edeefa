"""The compiled loops of the searches in many dimensions. Importing this module loads numba.

Points are a 2-D array, or the three arrays of a CSR matrix. Each query keeps its best
candidates in a row of ``found`` and their squared distances in a row of ``squares``, ascending.
"""

from typing import Any

import numpy as np
from numba import types, uintp
from numba.extending import overload

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl.geometry.points import TIE

Array = np.ndarray

_RUN = 64  # products tested at once


def squared_distance(a: Any, i: int, b: Any, j: int) -> float:
    """Between row i of ``a`` and row j of ``b``, from their differences. For kernels only."""
    raise NotImplementedError


@overload(squared_distance, jit_options={"fastmath": {"reassoc", "contract"}})
def _squared_distance(a: Any, i: Any, b: Any, j: Any) -> Any:
    def dense(a: Any, i: Any, b: Any, j: Any) -> float:
        total = 0.0
        for column in range(a.shape[1]):
            total += (np.float64(a[uintp(i), column]) - b[uintp(j), column]) ** 2
        return total

    def sparse(a: Any, i: Any, b: Any, j: Any) -> float:
        s, s_stop, t, t_stop, total = a[0][i], a[0][i + 1], b[0][j], b[0][j + 1], 0.0
        while s < s_stop or t < t_stop:
            left = t == t_stop or (s < s_stop and a[1][uintp(s)] <= b[1][uintp(t)])
            right = s == s_stop or (t < t_stop and b[1][uintp(t)] <= a[1][uintp(s)])
            total += ((a[2][uintp(s)] if left else 0.0) - (b[2][uintp(t)] if right else 0.0)) ** 2
            s, t = s + left, t + right
        return total

    return dense if isinstance(a, types.Array) else sparse


@kernel
def _to_beat(found: Array, squares: Array, i: int, at: int, j: int) -> float:
    """The squared distance up to which j precedes the neighbour at this place in row i.

    The earlier point wins a tie, so a later one cannot beat a distance of zero.
    """
    square = squares[uintp(i), uintp(at)]
    if j < found[uintp(i), uintp(at)]:
        return square * (1 + 2 * TIE)
    return square * (1 - 2 * TIE) if square > 0 else -np.inf


@kernel
def insert(found: Array, squares: Array, i: int, j: int, square: float) -> None:
    """Put j in its place in row i, pushing out the last."""
    at = found.shape[1] - 1
    while at > 0 and square <= _to_beat(found, squares, i, at - 1, j):
        found[uintp(i), uintp(at)] = found[uintp(i), uintp(at - 1)]
        squares[uintp(i), uintp(at)] = squares[uintp(i), uintp(at - 1)]
        at -= 1
    found[uintp(i), uintp(at)], squares[uintp(i), uintp(at)] = j, square


@kernel
def below(tile: Array, limits: Array, hits: Array) -> int:
    """List the entries that are at most their row's limit, each as ``row << 32 | column``."""
    count, width = 0, tile.shape[1]
    for row in range(len(limits)):
        limit = limits[row]
        for start in range(0, width, _RUN):
            low = np.int32(0)
            for lane in range(_RUN):  # a fixed length, so that it compiles to vector code
                low = np.int32(low + (tile[row, uintp(start + lane)] <= limit))
            at = start
            while low:
                if tile[row, uintp(at)] <= limit:
                    hits[uintp(count)] = row << 32 | at
                    count, low = count + 1, np.int32(low - 1)
                at += 1
    return count


@kernel
def _passing(row: Array, count: int) -> float:
    """A low limit that at least ``count`` entries meet: the greatest of so many groups' minima."""
    if count > _RUN:
        return np.inf
    minima = row[:_RUN].copy()
    for start in range(_RUN, len(row), _RUN):
        for lane in range(_RUN):
            minima[lane] = min(minima[lane], row[uintp(start + lane)])
    limit, size = -np.inf, _RUN // count
    for group in range(count):
        least = minima[group]
        for member in range(1, size):
            least = min(least, minima[uintp(member * count + group)])
        limit = max(limit, least)
    return limit


def fill(tile: Array, left: Any, right: Any, query: int, point: int) -> None:
    """The tile of `scan.Screen`'s products from this query and point on. For kernels only."""
    raise NotImplementedError


@overload(fill)
def _fill(tile: Any, left: Any, right: Any, query: Any, point: Any) -> Any:
    def dense(tile: Any, left: Any, right: Any, query: Any, point: Any) -> None:
        np.dot(left[query : query + len(tile)], right[point : point + tile.shape[1]].T, tile)

    def sparse(tile: Any, left: Any, right: Any, query: Any, point: Any) -> None:
        offsets, indices, values, norms = right
        for j in range(len(norms)):
            tile[0, j] = norms[j]
        for s in range(left[0][query], left[0][query + 1]):
            column, factor = left[1][s], left[2][s]
            for t in range(offsets[column], offsets[column + 1]):
                tile[0, uintp(indices[uintp(t)])] += factor * values[uintp(t)]

    return dense if isinstance(left, types.Array) else sparse


@kernel
def nearest(
    screen: Any, tile: Array, found: Array, squares: Array, others: bool, start: int, stop: int
) -> None:
    """Fill the rows of queries ``start:stop``. If ``others``, query i is point i, and skips it."""
    queries, points, left, right, own, scale, n = screen
    height, width = tile.shape
    hits, limits = np.empty(tile.size, np.int64), np.empty(height, tile.dtype)
    seeds, n_tiles = np.empty(height, tile.dtype), (n + width - 1) // width
    last = found.shape[1] - 1
    for first in range(start, stop, height):
        rows = min(height, stop - first)
        # Begin at the queries' own tile, in case the rows are sorted. Go over that one twice, its
        # least entries first, so that the limits are tight from the start.
        for step in range(-1, n_tiles):
            base = (first // width + max(step, 0)) % n_tiles * width
            if step:
                fill(tile[:rows], left, right, first, base)
            for row in range(rows):
                i = first + row
                if step < 0:
                    limits[row] = seeds[row] = _passing(tile[row], found.shape[1] + others)
                else:
                    limits[row] = _to_beat(found, squares, i, last, base) * scale - own[i]
            for hit in hits[: below(tile, limits[:rows], hits)]:
                row, column = hit >> 32, hit & 0xFFFFFFFF
                i, j, product = first + row, base + column, tile[row, column]
                seen = step == 0 and product <= seeds[row]
                if seen or j >= n or (others and i == j):
                    continue
                worst = _to_beat(found, squares, i, last, j)
                if product <= worst * scale - own[i]:
                    square = squared_distance(queries, i, points, j)
                    if square <= worst:
                        insert(found, squares, i, j, square)


@kernel
def within(
    screen: Any, tile: Array, eps: float, others: bool, start: int, stop: int
) -> tuple[Array, Array, Array]:
    """The queries, points and distances of the near pairs; if ``others``, of those with i < j."""
    queries, points, left, right, own, scale, n = screen
    height, width = tile.shape
    hits = np.empty(tile.size, np.int64)
    limits = (eps * eps * scale * (1 + 1e-12) - own).astype(tile.dtype)
    sources, targets, distances = [], [], []
    for first in range(start, stop, height):
        rows = min(height, stop - first)
        for base in range(first // width * width if others else 0, n, width):
            fill(tile[:rows], left, right, first, base)
            for hit in hits[: below(tile, limits[first : first + rows], hits)]:
                i, j = first + (hit >> 32), base + (hit & 0xFFFFFFFF)
                if j < n and (i < j or not others):
                    distance = np.sqrt(squared_distance(queries, i, points, j))
                    if distance <= eps:
                        sources.append(np.int32(i))
                        targets.append(np.int32(j))
                        distances.append(distance)
    return np.array(sources), np.array(targets), np.array(distances)
