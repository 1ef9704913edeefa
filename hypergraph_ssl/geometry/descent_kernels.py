"""The compiled loops of `descent`, on the layout of `search_kernels`."""

from typing import Any

import numpy as np
from numba import types, uintp
from numba.extending import overload

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl._sparse.simd import prefetch
from hypergraph_ssl.geometry.search_kernels import insert, squared_distance

Array = np.ndarray

_FAST = {"fastmath": {"reassoc", "contract"}}
_AHEAD = 4  # candidates between a prefetch and its use
_ONE = (0,)  # lanes: address single numbers


def estimate(points: Any, norms: Array, scratch: Array, i: int, others: Array, out: Array) -> None:
    """Quick squared distances from point i. ``scratch`` is a row of zeros. For kernels only."""
    raise NotImplementedError


@overload(estimate, jit_options=_FAST)
def _estimate(points: Any, norms: Any, scratch: Any, i: Any, others: Any, out: Any) -> Any:
    def dense(points: Any, norms: Any, scratch: Any, i: Any, others: Any, out: Any) -> None:
        width = points.shape[1]
        for c in range(len(others)):
            ahead, j = others[min(c + _AHEAD, len(others) - 1)], uintp(others[c])
            for column in range(0, min(width, 256), 64 // points.itemsize):
                prefetch(points, ahead * width + column, _ONE)
            total = points.dtype.type(0)
            for column in range(width):
                gap = points[uintp(i), column] - points[j, column]
                total += gap * gap
            out[c] = total

    def sparse(points: Any, norms: Any, scratch: Any, i: Any, others: Any, out: Any) -> None:
        offsets, indices, values = points
        for s in range(offsets[i], offsets[i + 1]):
            scratch[indices[s]] = values[s]
        for c in range(len(others)):
            ahead, j = others[min(c + _AHEAD, len(others) - 1)], others[c]
            for s in range(offsets[ahead], offsets[ahead + 1], 8):
                prefetch(indices, s, _ONE)
                prefetch(values, s, _ONE)
            total = 0.0
            for s in range(offsets[j], offsets[j + 1]):
                total += scratch[uintp(indices[uintp(s)])] * values[uintp(s)]
            out[c] = norms[i] + norms[j] - 2 * total
        for s in range(offsets[i], offsets[i + 1]):
            scratch[indices[s]] = 0

    return dense if isinstance(points, types.Array) else sparse


@kernel
def offer(points: Any, i: int, others: Array, guesses: Array, found: Array, squares: Array) -> None:
    """Add to point i's list those of the others that are near enough, given ``guesses``."""
    for c in range(len(others)):
        if guesses[c] < squares[i, -1] and others[c] != i:
            listed = False
            for place in range(found.shape[1]):
                listed |= found[i, place] == others[c]
            if not listed:
                square = squared_distance(points, i, points, others[c])
                if square < squares[i, -1]:
                    insert(found, squares, i, others[c], square)


@kernel
def grow_tree(points: Array, pivots: Array, order: Array) -> None:
    """Rearrange ``order`` into equal leaves, halving each part along a line through two members."""
    n, heights = len(points), np.empty(len(points))
    nodes = [(1, 0, len(pivots))]  # each with its number and its range of leaves
    while nodes:
        node, first, last = nodes.pop()
        if last - first > 1:
            middle = (first + last) // 2
            start, stop = n * first // len(pivots), n * last // len(pivots)
            part = order[start:stop]
            a, b = part[int(pivots[node, 0] * len(part))], part[int(pivots[node, 1] * len(part))]
            _project(points, a, b, part, heights)
            _select(part, heights, n * middle // len(pivots) - start)
            nodes.append((2 * node, first, middle))
            nodes.append((2 * node + 1, middle, last))


def _project(points: Array, a: int, b: int, rows: Array, out: Array) -> None:
    """The rows' heights along the line from point a to point b. For kernels only."""
    raise NotImplementedError


@overload(_project, jit_options=_FAST)
def _overload_project(points: Any, a: Any, b: Any, rows: Any, out: Any) -> Any:
    def project(points: Any, a: Any, b: Any, rows: Any, out: Any) -> None:
        for c in range(len(rows)):
            total, row = points.dtype.type(0), uintp(rows[c])
            for column in range(points.shape[1]):
                origin = points[uintp(a), column]
                total += (points[row, column] - origin) * (points[uintp(b), column] - origin)
            out[c] = total

    return project


@kernel
def _select(items: Array, keys: Array, count: int) -> None:
    """Quickselect: move the ``count`` items with the least keys to the front, with their keys."""
    low, high = 0, len(items) - 1
    while low < high:
        pivot, s, t = keys[(low + high) // 2], low, high
        while s <= t:
            while keys[s] < pivot:
                s += 1
            while keys[t] > pivot:
                t -= 1
            if s <= t:
                keys[s], keys[t], items[s], items[t] = keys[t], keys[s], items[t], items[s]
                s, t = s + 1, t - 1
        low, high = (low, t) if count <= t else (s, high) if count >= s else (0, 0)


@kernel
def search_leaves(
    points: Array, order: Array, leaves: int, found: Array, squares: Array, start: int, stop: int
) -> None:
    for leaf in range(start, stop):
        members = order[len(order) * leaf // leaves : len(order) * (leaf + 1) // leaves]
        rows = np.empty((len(members), points.shape[1]), points.dtype)
        for a, i in enumerate(members):
            for column in range(points.shape[1]):
                rows[a, column] = points[i, column] - points[members[0], column]
        products, guesses = np.dot(rows, rows.T), np.empty(len(members))
        norms = np.empty(len(members))
        for a in range(len(members)):
            norms[a] = products[a, a]
        for a, i in enumerate(members):
            for b in range(len(members)):
                guesses[b] = norms[a] + norms[b] - 2 * products[a, b]
            if found[i, -1] < 0:  # fill the list whatever the products, which may overflow
                for b in range(found.shape[1] + 1):
                    guesses[(a + b) % len(members)] = 0
            offer(points, i, members, guesses, found, squares)


@kernel
def search_columns(
    points: Any,
    columns: Any,
    norms: Array,
    shortest: Array,
    entries: int,
    measured: int,
    found: Array,
    squares: Array,
    start: int,
    stop: int,
) -> None:
    """Score rows by the first ``entries`` of a row's columns, and measure the best."""
    offsets, indices, values = columns
    scores, scratch = np.zeros(len(found), np.float32), np.zeros(len(offsets))
    others, guesses = np.empty(entries + len(shortest), np.int32), np.empty(entries + len(shortest))
    for i in range(start, stop):
        count, left, end = np.int64(0), entries, points[0][i + 1]
        for s in range(points[0][i], end):
            first, factor = offsets[points[1][s]], points[2][s] / norms[i]
            share = min(offsets[points[1][s] + 1] - first, left // (end - s))
            left -= share  # what a rare column leaves goes to the commoner ones
            for t in range(first, first + share):
                j = uintp(indices[uintp(t)])
                others[uintp(count)] = j
                count += scores[j] == 0
                scores[j] += factor * values[uintp(t)]
        for c in range(count):
            j = uintp(others[c])
            guesses[c], scores[j] = norms[j] / norms[i] - 2 * scores[j], 0
        if count > measured:
            _select(others[:count], guesses, measured)
            count = np.int64(measured)
        for j in shortest:
            others[count] = j
            count += 1
        estimate(points, norms, scratch, i, others[:count], guesses)
        _select(others[:count], guesses, found.shape[1])  # the best first, to shut out the rest
        offer(points, i, others[:count], guesses, found, squares)


@kernel
def links(found: Array, previous: Array) -> tuple[Array, Array]:
    """Each point's nearest, then others that chose it (-1 for none); and which of them are new."""
    n, width = previous.shape
    result, fresh = np.empty((n, width), np.int32), np.zeros((n, width), np.bool_)
    counts = np.full(n, width // 2)
    for i in range(n):
        for place in range(width):
            result[i, place] = found[i, place] if place < width // 2 else -1
    for place in range(width // 2):
        for i in range(n):
            j = found[i, place]
            if counts[j] < width and not _holds(result, j, i):
                result[j, counts[j]] = i
                counts[j] += 1
    for i in range(n):
        for place in range(counts[i]):
            fresh[i, place] = not _holds(previous, i, result[i, place])
    return result, fresh


@kernel
def _holds(table: Array, row: int, item: int) -> bool:
    held = False
    for place in range(table.shape[1]):
        held |= table[uintp(row), place] == item
    return held


@kernel
def improve(
    points: Any,
    norms: Array,
    dimension: int,
    links: Array,
    fresh: Array,
    found: Array,
    squares: Array,
    order: Array,
    start: int,
    stop: int,
) -> None:
    """Try the points two links away, unless both links were there in the last round."""
    n, width = links.shape
    seen, scratch = np.full(n + 1, -1, np.int32), np.zeros(dimension)
    others, guesses = np.empty(width * (width + 1) + 1, np.int32), np.empty(width * (width + 1))
    for i in order[start:stop]:
        seen[0] = seen[i + 1] = i  # the first slot stands for the -1 of a missing link
        for j in found[i]:
            seen[j + 1] = i
        count = 0
        for s in range(width):
            via = links[i, s]
            if via < 0:
                break
            for t in range(-1, width):
                j = via if t < 0 else links[uintp(via), uintp(t)]
                if fresh[i, s] or (t >= 0 and fresh[uintp(via), uintp(t)]):
                    others[uintp(count)] = j
                    count += seen[uintp(j + 1)] != i
                    seen[uintp(j + 1)] = i
        estimate(points, norms, scratch, i, others[:count], guesses)
        offer(points, i, others[:count], guesses, found, squares)
