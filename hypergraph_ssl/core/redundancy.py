"""Rows that repeat another row, or lie inside one."""

from itertools import count

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.compilation import compiled
from hypergraph_ssl._sparse.csr import CSR


def first_equal(rows: CSR) -> np.ndarray:
    """For each row, the first one with the same indices and values."""
    lengths = rows.lengths()
    for salt in count():  # equal hashes are checked, and a collision draws new ones
        codes = pd.factorize(_hashes(rows, salt))[0]
        is_first = np.diff(np.maximum.accumulate(codes), prepend=-1) > 0
        first, later = np.flatnonzero(is_first)[codes], np.flatnonzero(~is_first)
        if (lengths[later] == lengths[first[later]]).all():
            a, b = rows.take(later), rows.take(first[later])
            if np.array_equal(a.indices, b.indices) and np.array_equal(a.values, b.values):  # type: ignore[arg-type]
                break
    return first


def is_maximal(rows: CSR) -> np.ndarray:
    """Which rows lie inside no longer row."""
    rows = rows.with_values(None)
    first = first_equal(rows)
    distinct = np.flatnonzero(first == np.arange(len(rows)))
    rows = rows.take(distinct)
    columns = rows.transposed()
    # One of 63 bits for each column: a row can only lie inside one that has all its bits.
    bits = np.append(1 << np.arange(rows.n_columns) % 63, 0)
    marks = np.bitwise_or.reduceat(bits[np.append(rows.indices, -1)], rows.offsets[:-1])
    inside = np.zeros(len(first), bool)
    inside[distinct] = compiled(_inside_another, np.square(columns.lengths()).sum())(
        rows.offsets, rows.indices, columns.offsets, columns.indices, marks, marks[columns.indices]
    )
    return ~inside[first]


def _hashes(rows: CSR, salt: int) -> np.ndarray:
    keys = np.random.default_rng(salt).integers(2**64, size=rows.n_columns, dtype=np.uint64)
    terms = keys.take(rows.indices)
    if rows.values is not None:  # adding 0 turns −0 into 0
        terms = pd.util.hash_array(terms ^ (rows.values + 0.0).view(np.uint64))
    totals = np.zeros(len(terms) + 1, np.uint64)
    np.cumsum(terms, out=totals[1:])
    return np.diff(totals.take(rows.offsets))


def _inside_another(
    offsets: np.ndarray,
    members: np.ndarray,
    starts: np.ndarray,
    holders: np.ndarray,
    marks: np.ndarray,
    holder_marks: np.ndarray,
) -> np.ndarray:
    """Try each of the distinct rows against those that hold its rarest member."""
    inside = np.zeros(len(marks), np.bool_)
    for row in range(len(marks)):
        if offsets[row] == offsets[row + 1]:
            inside[row] = len(marks) > 1
            continue
        rarest, mark = members[offsets[row]], marks[row]
        for member in members[offsets[row] : offsets[row + 1]]:
            if starts[member + 1] - starts[member] < starts[rarest + 1] - starts[rarest]:
                rarest = member
        for k, held in enumerate(holder_marks[starts[rarest] : starts[rarest + 1]]):
            if mark & held != mark or holders[starts[rarest] + k] == row:
                continue
            other = holders[starts[rarest] + k]
            theirs = members[offsets[other] : offsets[other + 1]]
            for member in members[offsets[row] : offsets[row + 1]]:
                place = np.searchsorted(theirs, member)
                if place == len(theirs) or theirs[place] != member:
                    break
            else:
                inside[row] = True
                break
    return inside
