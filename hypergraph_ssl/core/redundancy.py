"""Rows of a sparse matrix that repeat another row, or lie inside one. Rows must be sorted."""

from collections.abc import Callable
from itertools import count

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._sparse.csr import CSR

_SIGNATURE_BITS = 63  # all those of an int64 but its sign


def row_hashes(matrix: CSR, seed: int) -> np.ndarray:
    """For each row, the sum of a random 64-bit number for each of its entries."""
    rng = np.random.default_rng(seed)
    terms = rng.integers(2**64, size=matrix.n_columns, dtype=np.uint64).take(matrix.indices)
    if matrix.values is not None:
        value_bits = (matrix.values + 0.0).view(np.uint64)  # Adding 0 turns −0 into 0.
        terms = pd.util.hash_array(terms ^ value_bits)
    running_sum = np.zeros(len(terms) + 1, np.uint64)
    np.cumsum(terms, out=running_sum[1:])
    return np.diff(running_sum.take(matrix.offsets))


def first_equal(matrix: CSR, hashes: Callable[[CSR, int], np.ndarray] = row_hashes) -> np.ndarray:
    """For each row, the first one with the same indices and values."""
    # Rows with equal hashes are compared. If any differ, all are hashed again with another seed.
    for seed in count():
        codes, _ = pd.factorize(hashes(matrix, seed))
        # Codes are given in order, so each code's first row raises the largest code so far.
        is_first = np.diff(np.maximum.accumulate(codes), prepend=-1) > 0
        originals = np.flatnonzero(is_first)[codes]
        repeats = np.flatnonzero(~is_first)
        if _are_equal(matrix.take(repeats), matrix.take(originals[repeats])):
            break
    return originals


def edges_differ(first: CSR, second: CSR, n_sides: int) -> np.ndarray:
    """For each run of ``n_sides`` rows, whether two matrices differ in its indices or values."""
    differs = first.lengths() != second.lengths()
    # The other rows have equal lengths, so they can be compared entry by entry.
    undecided = np.flatnonzero(~differs)
    first = first.take(~differs)
    second = second.take(~differs)
    entry_differs = first.indices != second.indices
    entry_differs |= first.entry_values() != second.entry_values()
    differs[undecided[first.entry_rows()[entry_differs]]] = True
    return differs.reshape(-1, n_sides).any(axis=1)


def is_maximal(matrix: CSR) -> np.ndarray:
    """Which rows lie inside no longer row. Values do not count."""
    pattern = matrix.with_values(None)
    originals = first_equal(pattern)
    distinct = np.flatnonzero(originals == np.arange(len(pattern)))
    by_row = pattern.take(distinct)
    by_column = by_row.transposed()
    signatures = _signatures(by_row)
    find_contained = compiled(_find_contained, np.square(by_column.lengths()).sum())
    is_contained = np.zeros(len(pattern), bool)
    is_contained[distinct] = find_contained(
        by_row.offsets,
        by_row.indices,
        by_column.offsets,
        by_column.indices,
        signatures,
        signatures[by_column.indices],
    )
    return ~is_contained[originals]


def _are_equal(first: CSR, second: CSR) -> bool:
    return (
        np.array_equal(first.offsets, second.offsets)
        and np.array_equal(first.indices, second.indices)
        and np.array_equal(first.entry_values(), second.entry_values())
    )


def _signatures(matrix: CSR) -> np.ndarray:
    """For each row that is not empty, a word with one bit set for each of its columns.

    Many columns share a bit. Still, a row can only lie inside one that has all its bits.
    """
    column_bits = 1 << (np.arange(matrix.n_columns) % _SIGNATURE_BITS)
    # reduceat needs an element at each row's start, also for empty rows at the end.
    entry_bits = np.append(column_bits[matrix.indices], 0)
    return np.bitwise_or.reduceat(entry_bits, matrix.offsets[:-1])


def _find_contained(
    row_offsets: np.ndarray,
    row_columns: np.ndarray,
    column_offsets: np.ndarray,
    column_rows: np.ndarray,
    signatures: np.ndarray,
    column_signatures: np.ndarray,
) -> np.ndarray:
    """Which of some distinct rows lie inside another.

    A row is tried only against those that hold its rarest column. ``column_signatures`` is
    ``signatures[column_rows]``, so that the innermost loop reads memory in order.
    """
    n_rows = len(signatures)
    is_contained = np.zeros(n_rows, np.bool_)
    for row in range(n_rows):
        start = row_offsets[row]
        stop = row_offsets[row + 1]
        if start == stop:
            is_contained[row] = n_rows > 1
            continue

        rarest = row_columns[start]
        for column in row_columns[start:stop]:
            frequency = column_offsets[column + 1] - column_offsets[column]
            if frequency < column_offsets[rarest + 1] - column_offsets[rarest]:
                rarest = column

        signature = signatures[row]
        first = column_offsets[rarest]
        for k, other_signature in enumerate(column_signatures[first : column_offsets[rarest + 1]]):
            if signature & other_signature != signature:
                continue
            other = column_rows[first + k]
            if other == row:
                continue
            other_columns = row_columns[row_offsets[other] : row_offsets[other + 1]]
            for column in row_columns[start:stop]:
                place = np.searchsorted(other_columns, column)
                if place == len(other_columns) or other_columns[place] != column:
                    break
            else:  # No column was missing.
                is_contained[row] = True
                break
    return is_contained
