"""A matrix of numbers, parted into the columns that are counts and those that are measurements."""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.core import ids
from hypergraph_ssl.io.tables.votes import is_majority
from hypergraph_ssl.learning.features.blocks import Block, Matrix, side_by_side
from hypergraph_ssl.learning.features.counts import read_counts
from hypergraph_ssl.learning.features.measurements import read_measurements

_SPARSE_BELOW = 0.25  # the share of nonzero entries under which columns are like word counts
_MIN_VOCABULARY = 64  # sparse columns; fewer are flags or amounts, each with a meaning of its own
_NEARLY_ALL = 0.9  # of the entries, so that a few odd ones decide nothing
_OTHER_UNIT = 10.0  # the factor by which a column's entries must differ from the others' in size


def scaled(matrix: Matrix) -> Matrix:
    """Float32 rows about 1 long: tf-idf weights of counts, and robustly scaled measurements."""
    return read_numbers(matrix, pd.RangeIndex(matrix.shape[1])).rows


def read_numbers(matrix: Matrix, names: pd.Index) -> Block:
    """The columns of a matrix, in which NaN is a missing value."""
    if isinstance(matrix, np.ndarray):
        n_filled = np.count_nonzero(matrix, axis=0)
        if not _has_vocabulary(n_filled, len(matrix)):
            return read_measurements(matrix, names)
    entries, used_names = _used_columns(matrix, names)
    is_count, units = _count_columns(entries)
    if not is_count.any():
        if isinstance(matrix, np.ndarray):
            return read_measurements(matrix, names)
        return read_measurements(entries.toarray(), used_names)

    counts = entries[:, is_count]
    counts.data = np.nan_to_num(counts.data / units[is_count][counts.indices], copy=False)
    counts.eliminate_zeros()
    blocks = [read_counts(counts, used_names[is_count], "counts")]
    if not is_count.all():
        blocks.append(read_measurements(entries[:, ~is_count].toarray(), used_names[~is_count]))
    return side_by_side(blocks)


def _has_vocabulary(n_filled: np.ndarray, n_rows: int) -> bool:
    is_rare = (n_filled > 0) & (n_filled < _SPARSE_BELOW * n_rows)
    return int(is_rare.sum()) > _MIN_VOCABULARY


def _used_columns(matrix: Matrix, names: pd.Index) -> tuple[sp.csr_array, pd.Index]:
    """A sparse copy without the empty columns, of which hashed words may have billions."""
    entries = sp.csr_array(matrix, dtype=float, copy=True)
    entries.sum_duplicates()
    entries.eliminate_zeros()
    columns, used = ids.factorize(entries.indices)
    entries = sp.csr_array((entries.data, columns, entries.indptr), (entries.shape[0], len(used)))
    if isinstance(names, pd.RangeIndex):  # pandas 2.2 would write out the whole range to index it
        return entries, names.start + names.step * used.astype(int)
    return entries, names[used.to_numpy(int)]


def _count_columns(entries: sp.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """A mask of the columns that are counts, and what to divide each by to bring it to their unit.

    Many columns that are mostly zeros make a vocabulary. A fuller column is one of its common
    words only if its entries are like theirs.
    """
    n_rows, n_columns = entries.shape
    n_filled = np.bincount(entries.indices, minlength=n_columns)
    none = np.zeros(n_columns, bool), np.ones(n_columns)
    if not _has_vocabulary(n_filled, n_rows):
        return none

    def column_means(values: np.ndarray) -> np.ndarray:
        return np.bincount(entries.indices, values, n_columns) / n_filled

    is_rare = n_filled < _SPARSE_BELOW * n_rows
    values = np.nan_to_num(entries.data, nan=1)
    sizes = np.exp(column_means(np.log(np.abs(values))))
    sizes /= np.median(sizes[is_rare])
    has_other_unit = np.maximum(sizes, 1 / sizes) > _OTHER_UNIT
    is_whole = column_means(values == np.rint(values)) > _NEARLY_ALL
    is_positive = column_means(values > 0) > _NEARLY_ALL
    is_alike = ~has_other_unit
    for trait in is_whole, is_positive:
        is_alike &= trait == is_majority(trait[is_rare].sum(), is_rare.sum())

    # Only long documents have words that are in nearly all of them. Dummy columns have none.
    if not is_majority(n_filled[is_rare].sum(), n_filled.sum()):
        is_alike &= n_filled < _NEARLY_ALL * n_rows
    is_count = is_rare | is_alike
    if n_filled[is_count].mean() >= _SPARSE_BELOW * n_rows:
        return none
    return is_count, np.where(has_other_unit, sizes, 1)
