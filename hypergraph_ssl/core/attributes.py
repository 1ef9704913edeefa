"""Weights and attributes as users give them, checked and aligned with their ids."""

from collections.abc import Hashable, Mapping, Set

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import as_floats, is_foreign_array, unwrap
from hypergraph_ssl._utils.types import IdKey
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.foreign import refuse_view
from hypergraph_ssl.core.tables import Rows, Table, where, with_all_rows
from hypergraph_ssl.core.types import Attributes, Weights

# Complex numbers, durations and dates, which numpy would cast to floats without an error.
_UNREAL_KINDS = ("c", "m", "M")


def check_weights(values: object, count: int, name: str, describe: ids.Describe) -> np.ndarray:
    """A read-only copy of ``count`` weights, from one number or a sequence.

    In an error, ``name`` stands for all the weights and ``describe`` names a bad one's holder.
    """
    try:
        weights = _real_numbers(values)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"The {name} must be numbers: {error}.") from None
    if weights.ndim == 0:
        weights = np.full(count, weights)
    if weights.shape != (count,):
        raise ValueError(f"Expected {count:,} {name}, got an array of shape {weights.shape}.")
    is_valid = np.isfinite(weights) & (weights >= 0)
    if not is_valid.all():
        bad = int(is_valid.argmin())
        raise ValueError(
            f"The {name} must be finite and not negative, but {describe(bad)} has {weights[bad]}."
        )
    weights.flags.writeable = False
    return weights


def as_weights(
    values: Weights | None, index: pd.Index, kind: str, defaults: np.ndarray | None = None
) -> np.ndarray:
    """One weight for each id.

    The ``defaults`` stand for whatever is not given. Without them, None means all ones, and
    weights by id must be complete.
    """
    if values is None:
        return np.ones(len(index)) if defaults is None else defaults
    if isinstance(values, Mapping | pd.Series):
        values = _weights_in_order(values, index, kind, defaults)
    return check_weights(
        values, len(index), f"{kind} weights", lambda i: f"{kind} {ids.show(index[i])}"
    )


def as_table(values: Attributes | None, index: pd.Index, kind: str) -> Table:
    """A copy of the attributes with one row for each id, or None if they have no columns."""
    if values is None:
        return None
    if isinstance(values, pd.DataFrame):
        if not values.columns.is_unique:
            repeated = values.columns[values.columns.duplicated()][0]
            raise ValueError(f"The {kind} attribute {repeated!r} is listed twice.")
        table = _rows_in_order(values, index, kind)
    elif isinstance(values, Mapping):
        columns = {
            name: aligned_column(column, name, index, kind) for name, column in values.items()
        }
        table = pd.DataFrame(columns)
    else:
        raise TypeError(f"The {kind} attributes must be a DataFrame or a mapping of columns.")
    return table.set_axis(index).copy() if len(table.columns) else None


def updated_table(table: Table, values: Attributes | None, index: pd.Index, kind: str) -> Table:
    """A table with a user's columns added or replaced. One given by id changes only those ids."""
    new = as_table(values, index, kind)
    if values is None or new is None:
        return table
    if table is None:
        return new
    table = table.copy()
    for name, column in new.items():
        given = values[name]
        if name in table and isinstance(given, Mapping | pd.Series):
            is_given = ids.find(ids.as_index(given.keys(), kind), index) >= 0
            column = where(is_given, column, table[name])
        table[name] = column
    return table


def aligned_column(column: object, name: Hashable, index: pd.Index, kind: str) -> pd.Series:
    """An attribute by position, from one value, a sequence in order, or values by id."""
    values = unwrap(column)
    if isinstance(values, Mapping):
        values = _as_series(list(values.values())).set_axis(ids.as_index(values, kind))
    if isinstance(values, pd.Series):
        return _rows_in_order(values, index, kind)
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
    is_flat_array = getattr(values, "ndim", None) == 1
    return pd.Series(values) if is_flat_array else _as_series(list(values))


def _real_numbers(values: object) -> np.ndarray:
    """A new array of floats."""
    values = unwrap(values)
    dtype = getattr(values, "dtype", None)
    if getattr(dtype, "kind", None) in _UNREAL_KINDS:
        raise TypeError(f"they are {dtype} values")
    return as_floats(values).copy()


def _weights_in_order(
    by_id: Mapping[IdKey, float] | pd.Series,
    index: pd.Index,
    kind: str,
    defaults: np.ndarray | None,
) -> np.ndarray:
    given_ids = ids.as_index(by_id.keys(), kind)
    positions = ids.locate(index, given_ids, kind)
    if defaults is None and len(positions) < len(index):
        missing = np.setdiff1d(np.arange(len(index)), positions)[0]
        raise ValueError(f"The {kind} {ids.show(index[missing])} has no weight.")
    given = by_id.to_numpy() if isinstance(by_id, pd.Series) else list(by_id.values())
    weights = np.empty(len(index)) if defaults is None else defaults.copy()
    weights[positions] = as_weights(given, given_ids, kind)
    return weights


def _rows_in_order(by_id: Rows, index: pd.Index, kind: str) -> Rows:
    """A table or column by id as one by position, with gaps for the ids that it lacks."""
    if by_id.index.equals(index):
        return by_id.reset_index(drop=True)
    positions = ids.locate(index, ids.as_index(by_id.index, kind), kind)
    return with_all_rows(by_id.set_axis(positions), len(index))


def _as_series(values: list[object]) -> pd.Series:
    """A column in which a gap has not turned integers into floats."""
    if any(map(is_foreign_array, set(map(type, values)))):
        values = list(map(unwrap, values))
    holds_integers = pd.api.types.infer_dtype(values, skipna=True) in ("integer", "integer-na")
    if holds_integers and any(map(pd.isna, values)):
        return pd.Series(values, dtype=object)
    return pd.Series(values)
