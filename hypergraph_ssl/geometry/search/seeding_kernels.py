"""The compiled loops that give `descent` its first guesses. Importing this module loads numba."""

import numpy as np
from numba import uintp
from numba.extending import register_jitable

from hypergraph_ssl._sparse.jit import kernel
from hypergraph_ssl.geometry.search.descent_kernels import NO_POINT, estimate_squares, offer
from hypergraph_ssl.geometry.search.layouts import VECTORIZED_SUMS, SparseRows


@kernel
def grow_tree(points: np.ndarray, pivots: np.ndarray, order: np.ndarray) -> None:
    """Rearrange ``order`` into the equal leaves of a random projection tree.

    Each node halves its points along the line through two of them. ``pivots[node]`` picks those
    two, as fractions of the node's size. The root is node 1, and node i has the children 2i and
    2i + 1, so there are as many pivots as leaves.
    """
    n_points = len(points)
    n_leaves = len(pivots)
    projections = np.empty(n_points)
    pending = [(1, 0, n_leaves)]  # each node's number, and the range of its leaves
    while pending:
        node, first_leaf, stop_leaf = pending.pop()
        if stop_leaf - first_leaf == 1:
            continue
        middle_leaf = (first_leaf + stop_leaf) // 2
        start = n_points * first_leaf // n_leaves
        middle = n_points * middle_leaf // n_leaves
        stop = n_points * stop_leaf // n_leaves
        members = order[start:stop]
        origin = members[int(pivots[node, 0] * len(members))]
        target = members[int(pivots[node, 1] * len(members))]
        _project(points, origin, target, members, projections)
        _quickselect(members, projections, middle - start)
        pending.append((2 * node, first_leaf, middle_leaf))
        pending.append((2 * node + 1, middle_leaf, stop_leaf))


@register_jitable(fastmath=VECTORIZED_SUMS)
def _project(
    points: np.ndarray, origin: int, target: int, members: np.ndarray, out: np.ndarray
) -> None:
    """The members' projections on the line from one point to another."""
    for place in range(len(members)):
        member = uintp(members[place])
        total = points.dtype.type(0)
        for column in range(points.shape[1]):
            start = points[uintp(origin), column]
            total += (points[member, column] - start) * (points[uintp(target), column] - start)
        out[place] = total


@kernel
def search_leaves(
    points: np.ndarray,
    order: np.ndarray,
    n_leaves: int,
    neighbors: np.ndarray,
    squares: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Offer each member of the leaves ``start:stop`` all the other members of its leaf."""
    n_points, list_length = neighbors.shape
    for leaf in range(start, stop):
        members = order[n_points * leaf // n_leaves : n_points * (leaf + 1) // n_leaves]
        size = len(members)
        gram = _centered_gram(points, members)
        squared_norms = np.empty(size)
        for row in range(size):
            squared_norms[row] = gram[row, row]
        estimates = np.empty(size)
        for row, point in enumerate(members):
            for other in range(size):
                estimates[other] = squared_norms[row] + squared_norms[other] - 2 * gram[row, other]
            if neighbors[point, -1] == NO_POINT:
                # The products may have overflowed. Estimates of 0 fill the list in any case.
                for step in range(list_length + 1):
                    estimates[(row + step) % size] = 0
            offer(points, point, members, estimates, neighbors, squares)


@kernel
def _centered_gram(points: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The members' inner products, with the first as the origin so that they round little."""
    centered = np.empty((len(members), points.shape[1]), points.dtype)
    for row, member in enumerate(members):
        for column in range(points.shape[1]):
            centered[row, column] = points[member, column] - points[members[0], column]
    return np.dot(centered, centered.T)


@kernel
def search_columns(
    points: SparseRows,
    columns: SparseRows,
    squared_norms: np.ndarray,
    shortest_rows: np.ndarray,
    n_entries: int,
    n_measured: int,
    neighbors: np.ndarray,
    squares: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Offer the sparse rows ``start:stop`` the rows with which they share heavy entries.

    A row reads ``n_entries`` of its columns' entries. The ``n_measured`` rows that look nearest by
    those are its candidates, together with the ``shortest_rows``.
    """
    n_points, list_length = neighbors.shape
    products = np.zeros(n_points, np.float32)
    zeros = np.zeros(len(columns.offsets))
    candidates = np.empty(n_entries + len(shortest_rows), np.int32)
    estimates = np.empty(len(candidates))

    for point in range(start, stop):
        # All is divided by the point's squared norm, to stay in the range of single precision.
        unit = squared_norms[point]
        count = _partial_products(points, columns, point, unit, n_entries, products, candidates)
        for place in range(count):
            candidate = uintp(candidates[place])
            estimates[place] = squared_norms[candidate] / unit - 2 * products[candidate]
            products[candidate] = 0
        if count > n_measured:
            _quickselect(candidates[:count], estimates, n_measured)
            count = n_measured
        for row in shortest_rows:
            candidates[count] = row
            count += 1

        chosen = candidates[:count]
        estimate_squares(points, squared_norms, zeros, point, chosen, estimates)
        _quickselect(chosen, estimates, list_length)  # the best go first, and shut out the others
        offer(points, point, chosen, estimates, neighbors, squares)


@kernel
def _partial_products(
    points: SparseRows,
    columns: SparseRows,
    point: int,
    unit: float,
    n_entries: int,
    products: np.ndarray,
    rows_met: np.ndarray,
) -> int:
    """Add to ``products`` what the first entries of a point's columns give, divided by ``unit``.

    The columns share the ``n_entries`` evenly, and what a rare one leaves goes to the commoner
    ones after it. The rows that were met are listed, and their number is returned.
    """
    offsets, indices, values = columns
    n_met = 0
    n_unread = n_entries
    stop = points.offsets[point + 1]
    for point_entry in range(points.offsets[point], stop):
        column = points.indices[point_entry]
        factor = points.values[point_entry] / unit
        n_columns_left = stop - point_entry
        n_read = min(offsets[column + 1] - offsets[column], n_unread // n_columns_left)
        n_unread -= n_read
        for entry in range(offsets[column], offsets[column] + n_read):
            row = uintp(indices[uintp(entry)])
            rows_met[uintp(n_met)] = row  # it is overwritten unless new, which spares a branch
            n_met += products[row] == 0
            products[row] += factor * values[uintp(entry)]
    return n_met


@kernel
def _quickselect(items: np.ndarray, keys: np.ndarray, count: int) -> None:
    """Move the ``count`` items with the least keys to the front, together with their keys."""
    low = 0
    high = len(items) - 1
    while low < high:
        pivot = keys[(low + high) // 2]
        left = low
        right = high
        while left <= right:
            while keys[left] < pivot:
                left += 1
            while keys[right] > pivot:
                right -= 1
            if left <= right:
                keys[left], keys[right] = keys[right], keys[left]
                items[left], items[right] = items[right], items[left]
                left += 1
                right -= 1
        if count <= right:
            high = right
        elif count >= left:
            low = left
        else:
            return
