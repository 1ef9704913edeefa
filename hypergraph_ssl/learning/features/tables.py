"""Features in any container, read column by column."""

import logging
from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.arrays import unwrap_items
from hypergraph_ssl.core import ids
from hypergraph_ssl.io.tables.cells import as_text
from hypergraph_ssl.learning.features import cells
from hypergraph_ssl.learning.features.blocks import (
    Block,
    Matrix,
    as_one_thing,
    joint_weight,
    side_by_side,
)
from hypergraph_ssl.learning.features.numbers import read_numbers
from hypergraph_ssl.learning.features.texts import read_lists, read_texts
from hypergraph_ssl.learning.types import FeaturesLike

logger = logging.getLogger(__name__)

_MAX_CATEGORY_WORDS = 4  # in a column's mean cell; longer cells are prose


def read_features(features: FeaturesLike, owners: pd.Index) -> Block:
    """One block of all the features. ``owners`` has the node of each row, for the errors."""
    table = _as_matrix_or_table(features)
    if table.ndim != 2:
        raise ValueError(f"Expected features for {len(owners):,} nodes, got shape {table.shape}.")
    if not table.shape[1]:
        raise ValueError("The features have no columns.")
    if not isinstance(table, pd.DataFrame):
        return _read_matrix(table, pd.RangeIndex(table.shape[1]), owners)
    names = table.columns.to_flat_index()
    if all(isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in table.dtypes):
        return _read_matrix(sp.csr_array(table.sparse.to_coo()), names, owners)
    if all(kind.kind in "biuf" for kind in table.dtypes):
        return _read_matrix(table.to_numpy(float, na_value=np.nan), names, owners)
    return _read_table(table, names, owners)


def _read_table(table: pd.DataFrame, names: pd.Index, owners: pd.Index) -> Block:
    measurements = {}
    blocks: list[Block] = []
    prose: list[Block] = []
    for position, (name, column) in enumerate(table.items()):
        if (numbers := cells.as_measurement(column)) is not None:
            measurements[position] = numbers
            n_missing = np.count_nonzero(np.isnan(numbers))
            logger.info("The feature %r is read as numbers, with %d missing.", name, n_missing)
            continue
        values = cells.object_cells(column)
        if cells.holds_lists(values):
            block = _read_sequences(values, name, owners)
            blocks.append(block)
        else:
            block = read_texts(as_text(values), name)
            is_prose = block.weight > joint_weight(_MAX_CATEGORY_WORDS)
            (prose if is_prose else blocks).append(block)
        logger.info("The feature %r is read as %s.", name, block.reading)

    if measurements:
        matrix = np.array(list(measurements.values())).T
        names = names[list(measurements)].map(lambda name: 0 if name is None else name)
        blocks.insert(0, _read_matrix(matrix, names, owners))
    # A title's few words would otherwise count for far more than as many in the abstract.
    return side_by_side(blocks + as_one_thing(prose))


def _as_matrix_or_table(features: FeaturesLike) -> Matrix | pd.DataFrame:
    """Numbers stay a matrix. A lone column of cells becomes a table, under the name None."""
    if isinstance(features, pd.DataFrame):
        return features
    if isinstance(features, sp.sparray | sp.spmatrix):
        matrix = sp.csr_array(features.reshape(features.shape[0], -1))
        matrix.check_format()
        return matrix
    if isinstance(features, np.ma.MaskedArray) and features.dtype.kind in "biuf":
        features = np.ma.filled(features.astype(float), np.nan)
    if isinstance(features, np.ndarray):
        array = np.asarray(features)
        if array.dtype.kind in "biuf" or array.ndim > 2:
            return array[:, None] if array.ndim == 1 else array
        if array.ndim == 2 or array.dtype.names:
            return pd.DataFrame(array)
    if isinstance(features, Mapping):
        features = list(features.values())
    if isinstance(features, Sequence):
        features = unwrap_items(np.fromiter(features, object, len(features)))
        if _are_records(features):
            return pd.DataFrame(list(features))
        features = pd.Series(features, dtype=object)
    return pd.Series(features).to_frame().set_axis(pd.Index([None], object), axis=1)


def _are_records(rows: np.ndarray) -> bool:
    """Whether these are a table's rows: dicts, or equally long lists that are not all numbers."""
    if all(isinstance(row, dict) for row in rows):
        return True
    if not all(isinstance(row, list | tuple) and len(row) == len(rows[0]) for row in rows):
        return False
    return any(issubclass(kind, str) for row in rows for kind in set(map(type, row)))


def _read_sequences(values: np.ndarray, name: Hashable | None, owners: pd.Index) -> Block:
    """A column of vectors, or of lists of items."""
    vectors = cells.as_vectors(values, owners)
    if vectors is None:
        return read_lists(values, name)
    names = pd.RangeIndex(vectors.shape[1])
    if name is not None:
        names = pd.Index([f"{name}[{position}]" for position in names])
    return _read_matrix(vectors, names, owners)


def _read_matrix(matrix: Matrix, names: pd.Index, owners: pd.Index) -> Block:
    if matrix.dtype.kind == "c":
        raise TypeError("The features must be real numbers, not complex ones.")
    if np.isinf(matrix if isinstance(matrix, np.ndarray) else matrix.data).any():
        rows, columns = (abs(matrix) == np.inf).nonzero()
        raise ValueError(
            f"The features are infinite at node {ids.show(owners[rows[0]])}, in the column "
            f"{ids.show(names[columns[0]])}. Write NaN for a missing value."
        )
    block = read_numbers(matrix, names)
    logger.info("The features' columns of numbers are read as %s.", block.reading)
    return block
