"""Weights and attribute tables, checked and aligned with their ids."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids


def check_count(value: Any, name: str, least: int = 0) -> int:
    """An argument that must be a whole number of at least ``least``."""
    if not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return int(value)


def check_choice(value: Any, name: str, *choices: str) -> None:
    """Refuse an argument that is none of its choices."""
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(map(repr, choices[:-1]))
        raise ValueError(f"{name} must be {listed} or {choices[-1]!r}, not {value!r}.")


def check_weights(values: Any, count: int, name: str, owner: Callable[[int], str]) -> np.ndarray:
    """A read-only copy of ``count`` weights; ``owner`` names the holder of a bad one."""
    try:
        weights = np.array(values, float)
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


def as_weights(values: Any, index: pd.Index, kind: str) -> np.ndarray:
    """One weight an id, from None (ones), a number, a sequence in order, or a mapping by id."""
    if isinstance(values, Mapping | pd.Series):
        given = ids.locate(index, ids.as_index(values.keys(), kind), kind)
        if len(given) < len(index):
            missing = np.setdiff1d(np.arange(len(index)), given)[0]
            raise ValueError(f"The {kind} {ids.show(index[missing])} has no weight.")
        listed = values if isinstance(values, pd.Series) else list(values.values())
        values = np.asarray(listed)[np.argsort(given)]
    return check_weights(
        1.0 if values is None else values,
        len(index),
        f"{kind} weights",
        lambda i: f"{kind} {ids.show(index[i])}",
    )


def as_table(values: Any, index: pd.Index, kind: str) -> pd.DataFrame | None:
    """One row an id, from a DataFrame indexed by id or a mapping of columns.

    A column is a sequence in order, or a mapping or Series by id. No columns give None.
    """
    if values is None:
        return None
    if isinstance(values, pd.DataFrame):
        table = _align(values, index, kind)
    elif isinstance(values, Mapping):
        columns = {name: _column(column, name, index, kind) for name, column in values.items()}
        table = pd.DataFrame(columns)
    else:
        raise TypeError(f"The {kind} attributes must be a DataFrame or a mapping of columns.")
    return table.set_axis(index).copy() if table.shape[1] else None


def same_table(a: pd.DataFrame, b: pd.DataFrame) -> bool:
    """Whether two tables hold equal values under equal names, whatever their dtypes."""

    def cells(column: pd.Series) -> pd.Series:
        return column.astype(object).where(column.notna(), None).reset_index(drop=True)

    return set(a) == set(b) and all(cells(a[name]).equals(cells(b[name])) for name in a)


def _column(values: Any, name: str, index: pd.Index, kind: str) -> pd.Series:
    if isinstance(values, Mapping):
        values = pd.Series(list(values.values()), ids.as_index(values, kind))
    if isinstance(values, pd.Series):
        return _align(values, index, kind)
    if not pd.api.types.is_list_like(values):
        values = [values] * len(index)
    if len(values) != len(index):
        raise ValueError(
            f"Attribute {name!r} has {len(values):,} values for {len(index):,} {kind}s."
        )
    return pd.Series(list(values) if getattr(values, "ndim", 1) > 1 else values)


def _align(table: Any, index: pd.Index, kind: str) -> Any:
    if table.index.equals(index):
        return table.reset_index(drop=True)
    table = table.set_axis(ids.locate(index, ids.as_index(table.index, kind), kind))
    if len(table) < len(index):  # gaps must not turn integers into floats
        dtypes = table.dtypes if table.ndim == 2 else {None: table.dtype}
        widened = {name: object for name, dtype in dtypes.items() if dtype.kind in "iu"}
        table = table.astype(widened if table.ndim == 2 else widened.get(None, table.dtype))
    return table.reindex(pd.RangeIndex(len(index)))
