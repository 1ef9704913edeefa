"""Weights and attributes as other libraries keep them: one dict for each node or hyperedge.

There the key "weight" is the weight. An attribute whose name is reserved like this travels with
an underscore added, and a negative weight arrives as the attribute "negative_weight".
"""

import math
import sys
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import hypergraph_from_columns

NEGATIVE = "negative_weight"
# A table of attributes may have this many cells, or this many for each value and row if more.
MAX_CELLS, MAX_BLANKS = 10_000_000, 100
MAX_NAMES = 20_000

Dicts = Sequence[dict[Any, Any]]


def to_dicts(
    table: pd.DataFrame | None, weights: np.ndarray | None, reserved: Collection[str] = ()
) -> Dicts:
    """A dict for each row, without its missing values; none if there is nothing to say."""
    columns = {} if table is None else dict(table.items())
    count = len(table) if table is not None else 0 if weights is None else len(weights)
    weights = np.ones(count) if weights is None else weights
    if NEGATIVE in columns and columns[NEGATIVE].dtype.kind == "f":
        negative = columns[NEGATIVE].to_numpy(float, na_value=np.nan)
        if (np.isnan(negative) | (negative < 0) & (weights == 1)).all() and (negative < 0).any():
            weights = np.where(negative < 0, negative, weights)
            del columns[NEGATIVE]
    if (weights != 1).any():
        dicts = [{"weight": weight} for weight in weights.tolist()]
    else:
        dicts = [{} for _ in range(count if columns else 0)]
    for name, column in columns.items():
        key = f"{name}_" if _clashes(name, reserved) else name
        present = np.flatnonzero(column.notna())
        for row, value in zip(present.tolist(), column.iloc[present].tolist(), strict=True):
            dicts[row][key] = value
        if count and len(present) == 0:
            dicts[0][key] = None
    return dicts


def from_dicts(
    dicts: Dicts, index: pd.Index, reserved: Collection[str] = (), weights: Any = None
) -> tuple[np.ndarray | None, pd.DataFrame | None]:
    """The weights and the table of `to_dicts`. Given ``weights`` come first, unless NaN."""
    weights = np.full(len(index), np.nan) if weights is None else np.array(weights, float)
    columns = _columns(dicts, len(index))
    if "weight" in columns:
        cells = columns.pop("weight")
        numbers = np.fromiter(map(_number, cells), float, len(cells))
        weights = np.where(np.isnan(weights), numbers, weights)
        cells[numbers == weights] = None
        if pd.notna(cells).any():  # text, or at odds with a given weight
            columns["weight"] = cells
    table: dict[Hashable, Any] = {}
    for name in sorted(columns, key=lambda name: len(name) if _clashes(name, reserved) else 0):
        escaped = _clashes(name, reserved) and name.endswith("_") and name[:-1] not in table
        table[name[:-1] if escaped else name] = as_column(columns[name])
    if (weights < 0).any():
        table[_unused(NEGATIVE, table)] = np.where(weights < 0, weights, np.nan)
    weights[~(weights >= 0)] = 1
    return (
        weights if (weights != 1).any() else None,
        pd.DataFrame(table).set_axis(index) if table else None,
    )


def as_column(cells: np.ndarray) -> pd.Series:
    """Objects as a Series, of numbers where that changes none of them."""
    column = pd.Series(cells, dtype=object)
    kind = pd.api.types.infer_dtype(cells, skipna=True)
    if kind == "floating":
        return column.astype(float)
    return (
        column.infer_objects() if kind in ("integer", "boolean") and not column.hasnans else column
    )


def assemble(
    edge_column: Any,
    node_column: Any,
    nodes: Iterable[Hashable],
    edges: Iterable[Hashable],
    dicts: Sequence[Dicts],
    metadata: dict[str, Any],
    reserved: Collection[str] = (),
    weights: Sequence[Any] = (None, None, None),
) -> Hypergraph:
    """A hypergraph from its pairs, and the dicts of its nodes, hyperedges and pairs."""
    indexes = ids.as_index(nodes, "node"), ids.as_index(edges, "hyperedge")
    node, edge, pair = (
        from_dicts(part, index, reserved, given)
        for part, index, given in zip(
            dicts, [*indexes, pd.RangeIndex(len(node_column))], weights, strict=True
        )
    )
    return hypergraph_from_columns(
        edge_column,
        node_column,
        *indexes,
        ordered=False,  # another library's order is often that of a set
        node_weights=node[0],
        node_attributes=node[1],
        weights=edge[0],
        edge_attributes=edge[1],
        incidence_weights=pair[0],
        incidence_attributes=pair[1],
        metadata=metadata,
    )


def _clashes(name: Hashable, reserved: Collection[str]) -> bool:
    return isinstance(name, str) and name.rstrip("_") in ("weight", *reserved)


def _unused(name: str, taken: Collection[Hashable]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name


def _number(value: Any) -> float:
    if type(value) is not float and (isinstance(value, bool) or not isinstance(value, Real)):
        return math.nan
    return float(value) if abs(value) <= sys.float_info.max else math.nan  # type: ignore[operator]


def _columns(dicts: Dicts, count: int) -> dict[Any, np.ndarray]:
    found: dict[Hashable, dict[int, Any]] = defaultdict(dict)
    for row, values in enumerate(dicts if any(dicts) else ()):
        for name, value in values.items():
            found[name][row] = value
    allowed = max(MAX_CELLS, MAX_BLANKS * (count + sum(map(len, found.values()))))
    if len(found) > MAX_NAMES or len(found) * count > allowed:
        raise ValueError(
            f"{count:,} items have {len(found):,} different attribute names between them, too "
            "many for a table. Nest the rare ones under one name."
        )
    columns = {name: np.full(count, None) for name in found}
    for name, cells in found.items():
        columns[name][list(cells)] = np.fromiter(cells.values(), object, len(cells))
    return columns
