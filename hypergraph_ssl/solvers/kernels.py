"""The compiled loops behind `blocks`. Importing this module loads numba.

numba drops the branches on arguments that are None, so each use gets a loop of its own.
Indices are cast to unsigned, which spares the test for negative ones.
"""

from typing import Any

import numpy as np
from numpy import intp, uintp

from hypergraph_ssl.solvers.jit import kernel
from hypergraph_ssl.solvers.vectors import fma, load, prefetch, store, zeros

Array = np.ndarray
Lanes = tuple[int, ...]

_AHEAD = 128  # entries between a prefetch and its use
_CHUNK = 256  # rows summed in the block's own precision


@kernel
def product(
    offsets: Array,
    indices: Array,
    values: Array | None,
    y: Array,
    factors: Array | None,
    x: Array | None,
    out: Array,
    order: Array,
    far: bool,
    lanes: Lanes,
    start: int,
    stop: int,
) -> None:
    """Visit the rows in ``order``, unless it is empty. If y is ``far``, fetch its rows ahead."""
    last = len(indices) - 1
    for turn in range(start, stop):
        i = order[uintp(turn)] if len(order) else turn
        total, other = zeros(y, lanes), zeros(y, lanes)  # two sums, which need not wait in line
        for k in range(intp(offsets[uintp(i)]), intp(offsets[uintp(i + 1)])):
            if far:
                prefetch(y, indices[uintp(min(k + _AHEAD, last))], lanes)
            row = load(y, indices[uintp(k)], lanes)
            row = fma(1, row, other) if values is None else fma(values[uintp(k)], row, other)
            total, other = row, total
        total = fma(1, total, other)
        if factors is not None:
            if x is None:
                total = fma(factors[uintp(i)], total, 0)
            else:
                total = fma(factors[uintp(i)], load(x, i, lanes), fma(-1, total, 0))
        store(out, i, total)


@kernel
def combine(
    factors: Array | None,
    x: Array,
    b: Array,
    y: Array,
    out: Array,
    lanes: Lanes,
    start: int,
    stop: int,
) -> None:
    columns = load(b, 0, lanes)
    for i in range(start, stop):
        row = load(x, i, lanes)
        if factors is not None:
            row = fma(factors[uintp(i)], row, 0)
        store(out, i, fma(columns, load(y, i, lanes), row))


@kernel
def dots(factors: Array | None, x: Array, y: Array, lanes: Lanes, start: int, stop: int) -> Array:
    sums = np.zeros(((stop - start) // _CHUNK + 1, len(lanes)), x.dtype)
    for first in range(start, stop, _CHUNK):
        total = zeros(x, lanes)
        for i in range(first, min(first + _CHUNK, stop)):
            row = load(x, i, lanes)
            if factors is not None:
                row = fma(factors[uintp(i)], row, 0)
            total = fma(row, load(y, i, lanes), total)
        store(sums, (first - start) // _CHUNK, total)
    return sums


@kernel
def descend(
    x: Array,
    p: Array,
    r: Array,
    q: Array,
    alpha: Array,
    factors: Array,
    lanes: Lanes,
    start: int,
    stop: int,
) -> Array:
    sums = np.zeros(((stop - start) // _CHUNK + 1, len(lanes)), x.dtype)
    forward = load(alpha, 0, lanes)
    backward = fma(-1, forward, 0)
    for first in range(start, stop, _CHUNK):
        total = zeros(x, lanes)
        for i in range(first, min(first + _CHUNK, stop)):
            store(x, i, fma(forward, load(p, i, lanes), load(x, i, lanes)))
            row = fma(backward, load(q, i, lanes), load(r, i, lanes))
            store(r, i, row)
            total = fma(fma(factors[uintp(i)], row, 0), row, total)
        store(sums, (first - start) // _CHUNK, total)
    return sums


@kernel
def squares(factors: Array, x: Array, groups: Array, out: Array, lanes: Lanes) -> None:
    total, group = zeros(x, lanes), groups[0]
    for i in range(len(groups)):
        if groups[i] != group:  # a run of one group stays in the register
            store(out, group, total)
            group = groups[i]
            total = load(out, group, lanes)
        row = fma(factors[i], load(x, i, lanes), 0)
        total = fma(row, row, total)
    store(out, group, total)


@kernel
def rescale(x: Array, factors: Array, groups: Array, lanes: Lanes) -> None:
    for i in range(len(groups)):
        store(x, i, fma(load(factors, groups[i], lanes), load(x, i, lanes), 0))


@kernel
def components(offsets: Array, indices: Array, parents: Any, square: bool) -> None:
    """Union-find with path halving. ``parents`` starts as 0, 1, 2, ... and ends as the labels."""
    for i in range(len(offsets) - 1):
        root = -1
        for k in range(offsets[i] - square, offsets[i + 1]):
            node = i if k < offsets[i] else indices[uintp(k)]
            while parents[uintp(node)] != node:
                parents[uintp(node)] = parents[uintp(parents[uintp(node)])]
                node = parents[uintp(node)]
            if root < 0:
                root = node
            elif root != node:
                parents[uintp(max(root, node))] = min(root, node)
                root = min(root, node)
    count = 0
    for i in range(len(parents)):  # a parent precedes its child, so it has its label already
        if parents[i] == i:
            parents[i] = count
            count += 1
        else:
            parents[i] = parents[uintp(parents[i])]
