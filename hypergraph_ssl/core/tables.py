"""Selecting, combining and comparing tables of attributes.

A stored table has one row for each node, hyperedge or incidence, and is None if it has no columns.
It is never changed in place, so hypergraphs can share it.
"""

from typing import TypeAlias, TypeVar

import numpy as np
import pandas as pd

Table: TypeAlias = pd.DataFrame | None

# A table, with the position that each of its rows is to have in a larger one.
Layer: TypeAlias = tuple[Table, np.ndarray]

Rows = TypeVar("Rows", bound=pd.DataFrame | pd.Series)


def copy_for_user(table: Table, index: pd.Index) -> pd.DataFrame:
    """A DataFrame on this index, which may be changed without harm."""
    return pd.DataFrame(index=index) if table is None else table.set_axis(index).copy()


def take_rows(table: Table, rows: np.ndarray, index: pd.Index | None = None) -> Table:
    """The rows at these positions or under this mask, on a new index: by default 0, 1, 2, ..."""
    if table is None:
        return None
    table = table.iloc[rows]
    return table.set_axis(pd.RangeIndex(len(table)) if index is None else index)


def with_all_rows(rows: Rows, count: int) -> Rows:
    """A table or column that is indexed by some positions, with a row for each of ``count``."""
    if len(rows) < count:
        rows = _integers_as_objects(rows)
    return rows.reindex(pd.RangeIndex(count))


def overlay(index: pd.Index, *layers: Layer) -> Table:
    """One table from several. A cell takes its value from the first layer that has one."""
    placed = [table.set_axis(positions) for table, positions in layers if table is not None]
    names = dict.fromkeys(name for table in placed for name in table)
    if not names:
        return None
    columns = {}
    for name in names:
        column = _first_values([table[name] for table in placed if name in table])
        columns[name] = with_all_rows(column, len(index))
    return pd.DataFrame(columns).set_axis(index)


def where(mask: np.ndarray, inside: pd.Series, outside: pd.Series) -> pd.Series:
    """One column's values under a mask and another's elsewhere. No integer is rounded."""
    parts = [
        inside[mask].set_axis(np.flatnonzero(mask)),
        outside[~mask].set_axis(np.flatnonzero(~mask)),
    ]
    return with_all_rows(_first_values(parts), len(mask)).set_axis(inside.index)


def same_table(first: Table, second: Table) -> bool:
    """Whether two tables hold equal values under equal names, whatever their dtypes."""
    if first is None or second is None:
        return first is second
    if set(first) != set(second):
        return False
    return all(same_column(first[name], second[name]) for name in first)


def same_column(first: pd.Series, second: pd.Series) -> bool:
    """Whether two columns hold equal values in the same order. All missing values are equal."""
    return _plain_cells(first).equals(_plain_cells(second))


def _plain_cells(column: pd.Series) -> pd.Series:
    return column.astype(object).where(column.notna(), None).reset_index(drop=True)


def _first_values(parts: list[pd.Series]) -> pd.Series:
    """For each position in any of these columns' indexes, the first value that is not missing."""
    filled = [part.dropna() for part in parts if part.notna().any()]
    if not filled:
        filled = parts[:1]
    if len({part.dtype for part in filled}) > 1:
        # Joining integers to floats would round the large ones.
        filled = [part.astype(object) for part in filled]
    column = pd.concat(filled)
    if pd.api.types.infer_dtype(column, skipna=False) in ("integer", "floating", "boolean"):
        column = column.infer_objects()
    return column[~column.index.duplicated()]


def _integers_as_objects(rows: Rows) -> Rows:
    """The same values, in a form in which a gap does not turn integers into floats."""
    if rows.ndim == 1:
        return rows.astype(object) if rows.dtype.kind in "iu" else rows
    return rows.astype({name: object for name, dtype in rows.dtypes.items() if dtype.kind in "iu"})
