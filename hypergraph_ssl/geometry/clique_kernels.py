"""Depth-first searches through a weighted graph's cliques.

These are plain functions: `cliques` compiles them for large graphs and runs them as they are on
small ones. ``graph`` is CSR offsets, indices and weights, and where each row passes the diagonal.
With t members chosen, ``ties[t, v]`` is the product of v's weights to them: zero, unless v is one
of the ``counts[t]`` candidates in ``lists[t]``. Members are chosen in ascending order.
"""

from typing import Any

import numpy as np
from numpy import uintp

Array = np.ndarray


def walk(
    graph: Any,
    tally: Array,
    places: Array,
    members: Array,
    weights: Array,
    limit: int,
    start: int,
    stop: int,
) -> None:
    """Visit the cliques whose least member is in ``start:stop``, and ``tally`` them by size.

    If ``weights`` is empty, only count, until there are ``limit`` incidences. Otherwise write a
    clique of size s to ``weights[tally[s]]`` and from ``members[places[s]]`` on.
    """
    offsets, indices, values, above = graph
    n, depth, incidences = len(above), len(tally) - 1, 0
    ties, lists = np.zeros((depth, n)), np.empty((depth, n + 1), np.int32)
    counts, cursors = np.zeros(depth, np.int64), np.zeros(depth, np.int64)
    chosen, products = np.empty(depth, np.int32), np.ones(depth + 1)
    for root in range(start, stop):
        t, lists[0, 0], counts[0], cursors[0] = 0, root, 1, 0
        while t >= 0 and incidences <= limit:
            if cursors[t] == counts[t]:
                for c in range(counts[t]):
                    ties[t, uintp(lists[t, c])] = 0
                t -= 1
                continue
            v = chosen[t] = lists[t, cursors[t]]
            cursors[t] += 1
            products[t + 1] = products[t] * ties[t, v] if t else 1.0
            count, size = 0, t + 2
            for k in range(above[v], offsets[v + 1]):
                u = uintp(indices[uintp(k)])
                tie = values[uintp(k)] * (ties[t, u] if t else 1.0)
                ties[t + 1, u], lists[t + 1, uintp(count)] = tie, u
                count += int(tie > 0)
            if len(weights):
                at = places[size]
                for c in range(count):
                    for m in range(size - 1):
                        members[uintp(at + m)] = chosen[m]
                    members[uintp(at + size - 1)] = last = lists[t + 1, c]
                    weights[uintp(tally[size] + c)] = products[t + 1] * ties[t + 1, uintp(last)]
                    at += size
                places[size] = at
            tally[size] += count
            incidences += size * count
            if size < depth:  # the last level is never read again, so it need not be cleared
                t += 1
                counts[t], cursors[t] = count, 0


def extend(
    graph: Any,
    entries: Array,
    owners: Array,
    more: int,
    own: float,
    first_hit: bool,
    budget: int,
    out: Array,
) -> int:
    """For each pair, sum over the sets of ``more`` further members the weights that they add.

    With a diagonal weight ``own``, members may repeat, and a set counts as its number of
    orderings over ``more``!. Returns the steps taken, and gives up after ``budget`` of them.
    """
    offsets, indices, values, above = graph
    n, steps, i = len(above), 0, owners[0]
    ties, lists = np.zeros((more, n)), np.empty((more, n + 1), np.int32)
    counts, cursors = np.zeros(more, np.int64), np.zeros(more, np.int64)
    chosen, repeats, products = np.empty(more, np.int32), np.ones(more), np.ones(more)
    for e in range(len(entries)):
        if e == 0 or owners[e] != i:  # level 0 holds the row of the pair's first member
            for k in range(offsets[i], offsets[i + 1]):
                ties[0, indices[k]] = 0
            ties[0, i], i = 0, owners[e]
            for k in range(offsets[i], offsets[i + 1]):
                ties[0, indices[k]] = values[k]
            ties[0, i] = own
        t, total = 0, 0.0
        lists[0, 0], counts[0], cursors[0] = indices[entries[e]], 1, 0
        while t >= 0:
            if cursors[t] == counts[t] or (first_hit and total > 0):
                for c in range(counts[t] if t else 0):
                    ties[t, uintp(lists[t, c])] = 0
                t -= 1
                continue
            v = chosen[t] = lists[t, cursors[t]]
            cursors[t] += 1
            if t:
                repeats[t] = repeats[t - 1] + 1 if t > 1 and v == chosen[t - 1] else 1
                products[t] = products[t - 1] * ties[t, v] / repeats[t]
            begin, end = above[v] if t else offsets[v], offsets[v + 1]
            steps += int(end - begin) + 8
            if steps > budget:
                return steps
            if t == more - 1:
                last = ties[t, v] * own / (repeats[t] + 1 if t else 1)
                for k in range(begin, end):
                    last += ties[t, uintp(indices[uintp(k)])] * values[uintp(k)]
                total += products[t] * last
                continue
            ties[t + 1, v], lists[t + 1, 0] = ties[t, v] * own, v
            count = int(own > 0)
            for k in range(begin, end):
                u = uintp(indices[uintp(k)])
                tie = ties[t, u] * values[uintp(k)]
                ties[t + 1, u], lists[t + 1, uintp(count)] = tie, u
                count += int(tie > 0)
            t += 1
            too_few = own == 0 and count <= more - t
            counts[t], cursors[t] = count, count if too_few else 0
        out[e] = total
    return steps
