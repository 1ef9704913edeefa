"""Weights and attribute tables, checked and aligned with their ids."""

from collections.abc import Callable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import as_floats, is_foreign_array, unwrap
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.foreign import refuse_view


def check_weights(values: Any, count: int, name: str, owner: Callable[[int], str]) -> np.ndarray:
    """A read-only copy of ``count`` weights; ``owner`` names the holder of a bad one."""
    values = unwrap(values)
    try:
        if getattr(getattr(values, "dtype", None), "kind", "f") in "cmM":  # numpy would cast these
            raise TypeError(f"they are {values.dtype} values")
        weights = as_floats(values).copy()
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"The {name} must be numbers: {error}.") from None
    if weights.ndim == 0:
        weights = np.full(count, weights)
    if weights.shape != (count,):
        raise ValueError(f"Expected {count:,} {name}, got an array of shape {weights.shape}.")
    if not (valid := np.isfinite(weights) & (weights >= 0)).all():
        bad = int(valid.argmin())
        raise ValueError(
            f"The {name} must be finite and not negative, but {owner(bad)} has {weights[bad]}."
        )
    weights.flags.writeable = False
    return weights


def as_weights(
    values: Any, index: pd.Index, kind: str, present: np.ndarray | None = None
) -> np.ndarray:
    """One weight an id, from None (ones), a number, a sequence in order, or a mapping by id.

    Where there are ``present`` weights, those stand for whatever is not given.
    """
    if values is None:
        weights = np.ones(len(index)) if present is None else present
        weights.flags.writeable = False
        return weights
    if isinstance(values, Mapping | pd.Series):
        given = ids.as_index(values.keys(), kind)
        places = ids.locate(index, given, kind)
        if present is None and len(places) < len(index):
            missing = np.setdiff1d(np.arange(len(index)), places)[0]
            raise ValueError(f"The {kind} {ids.show(index[missing])} has no weight.")
        listed = values.to_numpy() if isinstance(values, pd.Series) else list(values.values())
        values = np.empty(len(index)) if present is None else present.copy()
        values[places] = as_weights(listed, given, kind)
    return check_weights(
        values, len(index), f"{kind} weights", lambda i: f"{kind} {ids.show(index[i])}"
    )


def as_table(values: Any, index: pd.Index, kind: str) -> pd.DataFrame | None:
    """One row an id, from a DataFrame indexed by id or a mapping of columns.

    A column is a sequence in order, or a mapping or Series by id. No columns give None.
    """
    if values is None:
        return None
    if isinstance(values, pd.DataFrame):
        if not values.columns.is_unique:
            twice = values.columns[values.columns.duplicated()][0]
            raise ValueError(f"The {kind} attribute {twice!r} is listed twice.")
        table = _align(values, index, kind)
    elif isinstance(values, Mapping):
        columns = {name: _column(column, name, index, kind) for name, column in values.items()}
        table = pd.DataFrame(columns)
    else:
        raise TypeError(f"The {kind} attributes must be a DataFrame or a mapping of columns.")
    return table.set_axis(index).copy() if table.shape[1] else None


def overlay(
    index: pd.Index, *layers: tuple[pd.DataFrame | None, np.ndarray]
) -> pd.DataFrame | None:
    """One table from several, each with its rows' positions. A cell takes the first value given."""
    tables = [table.set_axis(places) for table, places in layers if table is not None]
    columns = {}
    for name in dict.fromkeys(name for table in tables for name in table):
        parts = [table[name] for table in tables if name in table]
        parts = [part.dropna() for part in parts if part.notna().any()] or parts[:1]
        if len({part.dtype for part in parts}) > 1:  # concat would round large integers
            parts = [part.astype(object) for part in parts]
        column = pd.concat(parts)
        if pd.api.types.infer_dtype(column, skipna=False) in ("integer", "floating", "boolean"):
            column = column.infer_objects()
        columns[name] = _spread(column[~column.index.duplicated()], len(index))
    return pd.DataFrame(columns).set_axis(index) if columns else None


def same_table(a: pd.DataFrame, b: pd.DataFrame) -> bool:
    """Whether two tables hold equal values under equal names, whatever their dtypes."""

    def cells(column: pd.Series) -> pd.Series:
        return column.astype(object).where(column.notna(), None).reset_index(drop=True)

    return set(a) == set(b) and all(cells(a[name]).equals(cells(b[name])) for name in a)


def _column(values: Any, name: str, index: pd.Index, kind: str) -> pd.Series:
    values = unwrap(values)
    if isinstance(values, Mapping):
        values = _series(list(values.values())).set_axis(ids.as_index(values, kind))
    if isinstance(values, pd.Series):
        return _align(values, index, kind)
    refuse_view(values, f"values of attribute {name!r}")
    if not pd.api.types.is_list_like(values):
        values = [values] * len(index)
    if len(values) != len(index):
        raise ValueError(
            f"Attribute {name!r} has {len(values):,} values for {len(index):,} {kind}s."
        )
    if isinstance(values, Set):
        raise TypeError(
            f"Attribute {name!r} is a set, which has no order; use a list or a mapping."
        )
    return pd.Series(values) if getattr(values, "ndim", 0) == 1 else _series(list(values))


def _series(values: list[Any]) -> pd.Series:
    """A column in which a gap has not turned integers into floats."""
    if any(map(is_foreign_array, set(map(type, values)))):
        values = list(map(unwrap, values))
    has_gaps = pd.api.types.infer_dtype(values, skipna=True) in ("integer", "integer-na") and any(
        map(pd.isna, values)
    )
    return pd.Series(values, dtype=object if has_gaps else None)


def _align(table: Any, index: pd.Index, kind: str) -> Any:
    if table.index.equals(index):
        return table.reset_index(drop=True)
    places = ids.locate(index, ids.as_index(table.index, kind), kind)
    return _spread(table.set_axis(places), len(index))


def _spread(table: Any, count: int) -> Any:
    """A table or column indexed by position, with a row for every position."""
    if len(table) < count:  # gaps must not turn integers into floats
        dtypes = table.dtypes if table.ndim == 2 else {None: table.dtype}
        widened = {name: object for name, dtype in dtypes.items() if dtype.kind in "iu"}
        table = table.astype(widened if table.ndim == 2 else widened.get(None, table.dtype))
    return table.reindex(pd.RangeIndex(count))
