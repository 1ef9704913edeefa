"""The product of a sparse matrix with its transpose, off the diagonal, on several threads."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy import uintp

from hypergraph_ssl.solvers import threads
from hypergraph_ssl.solvers.compiled import compiled
from hypergraph_ssl.solvers.rows import MAX_ENTRIES, Rows

_STEPS_A_THREAD = 300_000
_UNCOUNTED = 20_000_000  # entries for which room is simply reserved
_MAX_THREADS = 8  # each holds a few numbers for every row


def steps(columns: Rows) -> float:
    """The work of `gram`, and a bound on its entries."""
    return float(np.square(columns.lengths(), dtype=float).sum())


def gram(
    rows: Rows, columns: Rows, weights: np.ndarray | None, least: int = 1
) -> sp.csr_array | None:
    """B diag(weights) Bᵀ, at the pairs of rows of B that share at least ``least`` columns.

    ``columns`` is ``rows`` transposed. Without weights the result is Boolean. It is None if it
    would have too many entries, which is found out before any memory is spent on them.
    As in scipy's own products, a row's indices are in no order.
    """
    n, work, longest = len(rows), steps(columns), columns.lengths().max(initial=0)
    if least == 1 and longest * (longest - 1) > MAX_ENTRIES:
        return None
    loop = compiled(_meet, work + n)
    parts = max(min(threads.count(), _MAX_THREADS, int(work // _STEPS_A_THREAD)), 1)
    bounds, lengths = threads.balanced(rows.offsets, parts), np.empty(n, np.int32)
    pattern = rows.offsets, rows.indices, columns.offsets, columns.indices, least, lengths
    factors = (None, None, None) if weights is None else (weights, rows.values, columns.values)
    if (room := int(work // least)) > _UNCOUNTED:
        counts = threads.run(lambda a, b: loop(*pattern, a, b, *[None] * 5), bounds)
        if (room := sum(counts)) > MAX_ENTRIES:
            return None

    def part(start: int, stop: int) -> tuple[int, np.ndarray, Any]:
        indices, values = np.empty(room, np.int32), None if weights is None else np.empty(room)
        return loop(*pattern, start, stop, indices, values, *factors), indices, values

    # Room costs nothing until it is written to, so the first part has enough for all.
    (total, indices, values), *others = threads.run(part, bounds)
    for count, more_indices, more_values in others:
        indices[total : total + count] = more_indices[:count]
        if values is not None:
            values[total : total + count] = more_values[:count]
        total += count
    offsets = np.zeros(n + 1, np.int32)
    np.cumsum(lengths, out=offsets[1:])
    data = np.ones(total, bool) if values is None else values[:total]
    return sp.csr_array((data, indices[:total], offsets), (n, n))


def _meet(
    offsets: np.ndarray,
    members: np.ndarray,
    starts: np.ndarray,
    holders: np.ndarray,
    least: int,
    lengths: np.ndarray,
    start: int,
    stop: int,
    indices: np.ndarray | None,
    values: np.ndarray | None,
    weights: Any,
    own: np.ndarray | None,
    theirs: Any,
) -> int:
    """Count the rows that each row meets, and list them if there is a place for that."""
    n, total = len(lengths), 0
    shared, met, sums = np.zeros(n, np.int32), np.empty(n + 1, np.int32), np.zeros(n)
    for row in range(start, stop):
        shared[row], count = 1, 0  # a row does not meet itself
        for i in range(offsets[row], offsets[row + 1]):
            column = uintp(members[uintp(i)])
            for k in range(starts[column], starts[column + uintp(1)]):
                other = uintp(holders[uintp(k)])
                met[uintp(count)] = other
                count += shared[other] == 0
                shared[other] += 1
                if values is not None:
                    factor = 1.0 if own is None else own[uintp(i)] * theirs[uintp(k)]
                    sums[other] += weights[column] * factor
        before = total
        for k in range(count):
            other = uintp(met[uintp(k)])
            if shared[other] >= least:
                if indices is not None:
                    indices[uintp(total)] = other
                if values is not None:
                    values[uintp(total)] = sums[other]
                total += 1
            shared[other] = 0
            if values is not None:
                sums[other] = 0
        shared[row], sums[row], lengths[row] = 0, 0, total - before
        if total > MAX_ENTRIES:
            break
    return total
