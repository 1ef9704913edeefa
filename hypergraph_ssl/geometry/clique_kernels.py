"""Depth-first searches through a weighted graph's cliques.

These are plain functions, which `cliques` compiles for large graphs and runs as they are on small
ones. So they can call no helper of their own, and each keeps its stack in arrays, by level:

``chosen[level]``
    The member that was chosen at this level. Members are chosen in ascending order.
``candidates[level, :n_candidates[level]]``
    The nodes that are joined to all members chosen before this level.
``cursors[level]``
    How many of those candidates have been tried.
``factors[level, node]``
    The product of a candidate's weights to those members, by which it would multiply the clique's
    weight. It is zero for any other node.
"""

from typing import NamedTuple

import numpy as np
from numpy import uintp

_STEPS_PER_VISIT = 8  # choosing a member takes about as long as reading so many neighbours


class Adjacency(NamedTuple):
    """A symmetric CSR matrix with sorted indices and an empty diagonal."""

    offsets: np.ndarray
    indices: np.ndarray
    weights: np.ndarray
    upper_starts: np.ndarray  # each row's first entry to the right of the diagonal


def enumerate_cliques(
    graph: Adjacency,
    start: int,
    stop: int,
    max_members: int,
    clique_cursors: np.ndarray,
    member_cursors: np.ndarray,
    out_members: np.ndarray,
    out_weights: np.ndarray,
) -> None:
    """Visit the cliques whose least member is in ``start:stop``.

    A clique of size s is written to ``out_weights[clique_cursors[s]]`` and, from
    ``member_cursors[s]`` on, to ``out_members``, and both cursors move on. With empty outputs only
    ``clique_cursors`` moves, and so counts the cliques. Its last index is the largest size. The
    search gives up once the cliques have more than ``max_members`` members in all.
    """
    offsets, indices, weights, upper_starts = graph
    n_nodes = len(upper_starts)
    max_size = len(clique_cursors) - 1
    chosen = np.empty(max_size, np.int32)
    candidates = np.empty((max_size, n_nodes + 1), np.int32)
    n_candidates = np.zeros(max_size, np.int64)
    cursors = np.zeros(max_size, np.int64)
    factors = np.zeros((max_size, n_nodes))
    clique_weights = np.ones(max_size)  # of the members up to and including each level
    n_members = 0

    for root in range(start, stop):
        level = 0
        candidates[0, 0] = root
        n_candidates[0] = 1
        cursors[0] = 0
        while level >= 0 and n_members <= max_members:
            if cursors[level] == n_candidates[level]:  # backtrack
                for place in range(n_candidates[level]):
                    factors[level, uintp(candidates[level, place])] = 0
                level -= 1
                continue
            node = candidates[level, cursors[level]]
            cursors[level] += 1
            chosen[level] = node
            if level > 0:
                clique_weights[level] = clique_weights[level - 1] * factors[level, node]

            # The next candidates are the node's later neighbours that are candidates now.
            count = 0
            for entry in range(upper_starts[node], offsets[node + 1]):
                neighbor = uintp(indices[uintp(entry)])
                factor = weights[uintp(entry)] * (factors[level, neighbor] if level > 0 else 1.0)
                factors[level + 1, neighbor] = factor
                # It is overwritten unless it counts, which spares a branch.
                candidates[level + 1, uintp(count)] = neighbor
                count += int(factor > 0)

            # Each of them completes a clique with the chosen members.
            size = level + 2
            if len(out_weights) > 0:
                first_clique = clique_cursors[size]
                first_member = member_cursors[size]
                for place in range(count):
                    last = candidates[level + 1, place]
                    for member in range(size - 1):
                        out_members[uintp(first_member + member)] = chosen[member]
                    out_members[uintp(first_member + size - 1)] = last
                    weight = clique_weights[level] * factors[level + 1, uintp(last)]
                    out_weights[uintp(first_clique + place)] = weight
                    first_member += size
                member_cursors[size] = first_member
            clique_cursors[size] += count
            n_members += size * count

            # The last level is not entered. Its stale factors are harmless, as none is read again.
            if size < max_size:
                level += 1
                n_candidates[level] = count
                cursors[level] = 0


def sum_extensions(
    graph: Adjacency,
    rows: np.ndarray,
    columns: np.ndarray,
    n_added: int,
    diagonal: float,
    stops_at_first: bool,
    max_steps: int,
    out: np.ndarray,
) -> int:
    """For each pair of a row and a column, sum over the ways to add ``n_added`` more members.

    Each way gives the product of the weights that it adds to the pair's own. With a positive
    ``diagonal``, the weight of a node to itself, members may repeat; a way then counts as its
    number of distinct orderings over ``n_added``!. With ``stops_at_first``, a sum only tells
    whether it is positive.

    Returns the number of steps taken, and gives up once that passes ``max_steps``.
    """
    offsets, indices, weights, upper_starts = graph
    n_nodes = len(upper_starts)
    chosen = np.empty(n_added, np.int32)
    candidates = np.empty((n_added, n_nodes + 1), np.int32)
    n_candidates = np.zeros(n_added, np.int64)
    cursors = np.zeros(n_added, np.int64)
    factors = np.zeros((n_added, n_nodes))
    added_weights = np.ones(n_added)  # by the members up to and including each level
    repeats = np.ones(n_added)  # how often each level's member has been added so far
    n_steps = 0

    for pair in range(len(rows)):
        # The row is the member before level 0, and its factors serve all its pairs.
        row = rows[pair]
        previous_row = rows[max(pair - 1, 0)]
        if pair == 0 or row != previous_row:
            for entry in range(offsets[previous_row], offsets[previous_row + 1]):
                factors[0, indices[entry]] = 0
            factors[0, previous_row] = 0
            for entry in range(offsets[row], offsets[row + 1]):
                factors[0, indices[entry]] = weights[entry]
            factors[0, row] = diagonal

        # The column is the only candidate at level 0. The added members follow from level 1.
        level = 0
        candidates[0, 0] = columns[pair]
        n_candidates[0] = 1
        cursors[0] = 0
        total = 0.0
        while level >= 0:
            if cursors[level] == n_candidates[level] or (stops_at_first and total > 0):  # backtrack
                if level > 0:
                    for place in range(n_candidates[level]):
                        factors[level, uintp(candidates[level, place])] = 0
                level -= 1
                continue
            node = candidates[level, cursors[level]]
            cursors[level] += 1
            chosen[level] = node
            if level > 0:
                is_repeat = level > 1 and node == chosen[level - 1]
                repeats[level] = repeats[level - 1] + 1 if is_repeat else 1
                added_weight = added_weights[level - 1] * factors[level, node]
                added_weights[level] = added_weight / repeats[level]

            # The added members ascend among themselves, but may lie on either side of the column.
            first_entry = upper_starts[node] if level > 0 else offsets[node]
            stop_entry = offsets[node + 1]
            n_steps += int(stop_entry - first_entry) + _STEPS_PER_VISIT
            if n_steps > max_steps:
                return n_steps

            repeat_factor = factors[level, node] * diagonal
            if level == n_added - 1:  # the last member is summed over, and not chosen
                last_factors = repeat_factor / (repeats[level] + 1 if level > 0 else 1)
                for entry in range(first_entry, stop_entry):
                    neighbor = uintp(indices[uintp(entry)])
                    last_factors += factors[level, neighbor] * weights[uintp(entry)]
                total += added_weights[level] * last_factors
                continue

            # The next candidates are the node, if it may repeat, and its neighbours among these.
            factors[level + 1, node] = repeat_factor
            candidates[level + 1, 0] = node
            count = int(diagonal > 0)
            for entry in range(first_entry, stop_entry):
                neighbor = uintp(indices[uintp(entry)])
                factor = factors[level, neighbor] * weights[uintp(entry)]
                factors[level + 1, neighbor] = factor
                # It is overwritten unless it counts, which spares a branch.
                candidates[level + 1, uintp(count)] = neighbor
                count += int(factor > 0)
            level += 1
            n_candidates[level] = count
            n_missing = n_added - level + 1
            is_dead_end = diagonal == 0 and count < n_missing
            cursors[level] = count if is_dead_end else 0
        out[pair] = total
    return n_steps
