"""Weights and attributes as other libraries keep them: one dict for each item.

An item is a node, a hyperedge or an incidence. In its dict, the key "weight" is its weight, and a
library may reserve further keys. An attribute with such a name travels with an underscore added.
A negative weight, which a hypergraph cannot have, is kept as the attribute "negative_weight".
"""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Sequence
from functools import partial
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl.core import ids
from hypergraph_ssl.core.flattening import Memberships
from hypergraph_ssl.core.internal import (
    dihypergraph_from_columns,
    hypergraph_from_columns,
    stored_edge_attributes,
    stored_incidence_attributes,
    stored_node_attributes,
)
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Ids, Metadata
from hypergraph_ssl.io.directions import AnyHypergraph, incidence_weights

# A dict for each item, of a user's names and values; or none at all, if all would be empty.
Dicts: TypeAlias = Sequence[dict[Any, Any]]

_NEGATIVE_WEIGHT = "negative_weight"

# Items that each have other attributes would make a huge, nearly empty table. So a table may have
# only so many columns, and beyond so many cells, only so many for each value or row.
_MAX_COLUMNS = 20_000
_FREE_CELLS = 10_000_000
_MAX_CELLS_PER_VALUE = 100


class Described(NamedTuple):
    """What another library says about all nodes, all hyperedges or all incidences."""

    dicts: Dicts
    weights: np.ndarray | None = None  # These take precedence over the dicts', except where NaN.


def node_dicts(hypergraph: AnyHypergraph, reserved: Collection[str] = ()) -> Dicts:
    """`to_dicts` for the nodes."""
    return to_dicts(stored_node_attributes(hypergraph), hypergraph.node_weights, reserved)


def edge_dicts(hypergraph: AnyHypergraph, reserved: Collection[str] = ()) -> Dicts:
    """`to_dicts` for the hyperedges."""
    return to_dicts(stored_edge_attributes(hypergraph), hypergraph.weights, reserved)


def incidence_dicts(hypergraph: AnyHypergraph, reserved: Collection[str] = ()) -> Dicts:
    """`to_dicts` for the `stored_incidences`."""
    return to_dicts(
        stored_incidence_attributes(hypergraph), incidence_weights(hypergraph), reserved
    )


def to_dicts(table: Table, weights: np.ndarray | None, reserved: Collection[str] = ()) -> Dicts:
    """New dicts without missing values, and without weights if all are 1."""
    columns = {} if table is None else dict(table.items())
    if weights is None:
        weights = np.ones(0 if table is None else len(table))
    if _NEGATIVE_WEIGHT in columns and _stands_for_weights(columns[_NEGATIVE_WEIGHT], weights):
        negative = columns.pop(_NEGATIVE_WEIGHT).to_numpy(float, na_value=np.nan)
        weights = np.where(negative < 0, negative, weights)

    dicts: list[dict[Hashable, object]] = []
    if (weights != 1).any():
        dicts = [{"weight": weight} for weight in weights.tolist()]
    elif columns:
        dicts = [{} for _ in range(len(weights))]
    for name, column in columns.items():
        key = f"{name}_" if _is_reserved(name, reserved) else name
        filled = np.flatnonzero(column.notna())
        for row, value in zip(filled.tolist(), column.iloc[filled].tolist(), strict=True):
            dicts[row][key] = value
        if dicts and len(filled) == 0:
            dicts[0][key] = None  # Otherwise the column would not come back.
    return dicts


def from_dicts(
    described: Described, index: pd.Index, reserved: Collection[str] = ()
) -> tuple[np.ndarray | None, Table]:
    """The reverse of `to_dicts`: the weights, or None if all are 1, and the attributes."""
    cells_by_key = _cells_by_key(described.dicts, len(index))
    weights = np.full(len(index), np.nan) if described.weights is None else described.weights
    if "weight" in cells_by_key:
        cells = cells_by_key.pop("weight")
        numbers = np.fromiter(map(_finite_or_nan, cells), float, len(cells))
        weights = np.where(np.isnan(weights), numbers, weights)
        # What did not become a weight, as text does not, stays an attribute.
        cells[numbers == weights] = None
        if pd.notna(cells).any():
            cells_by_key["weight"] = cells

    columns = _columns_by_name(cells_by_key, reserved)
    is_negative = weights < 0
    if is_negative.any():
        name = _NEGATIVE_WEIGHT
        while name in columns:
            name += "_"
        columns[name] = pd.Series(np.where(is_negative, weights, np.nan))
    weights = np.where(weights >= 0, weights, 1)
    table = pd.DataFrame(columns).set_axis(index) if columns else None
    return (weights if (weights != 1).any() else None), table


def as_column(cells: np.ndarray) -> pd.Series:
    """Objects as a Series, of numbers where that changes none of them."""
    column = pd.Series(cells, dtype=object)
    inferred = pd.api.types.infer_dtype(cells, skipna=True)
    if inferred == "floating":
        return column.astype(float)
    if inferred in ("integer", "boolean") and not column.hasnans:
        return column.infer_objects()
    return column


def are_equal(first: object, second: object) -> bool:
    """Whether two attribute values are equal, even if they are arrays."""
    if first is second:
        return True
    if isinstance(first, np.ndarray):
        return np.array_equal(first, np.asarray(second, object))
    return bool(first == second)


def hypergraph_from_dicts(
    memberships: Memberships,
    nodes: Ids,
    edges: Ids,
    *,
    about_nodes: Described,
    about_edges: Described,
    about_pairs: Described,
    metadata: Metadata,
    reserved: Collection[str] = (),
) -> AnyHypergraph:
    """A hypergraph from its memberships, all its ids, and what is said about them."""
    edge_column, node_column, is_head = memberships
    node_column = ids.as_array(node_column)
    node_index = ids.as_index(nodes, "node")
    edge_index = ids.as_index(edges, "hyperedge")
    node_weights, node_table = from_dicts(about_nodes, node_index, reserved)
    edge_weights, edge_table = from_dicts(about_edges, edge_index, reserved)
    pair_weights, pair_table = from_dicts(about_pairs, pd.RangeIndex(len(node_column)), reserved)
    build = (
        hypergraph_from_columns
        if is_head is None
        else partial(dihypergraph_from_columns, is_head=is_head)
    )
    return build(
        edge_column,
        node_column,
        nodes=node_index,
        edges=edge_index,
        ordered=False,  # Another library's order is often that of a set.
        node_weights=node_weights,
        node_attributes=node_table,
        weights=edge_weights,
        edge_attributes=edge_table,
        incidence_weights=pair_weights,
        incidence_attributes=pair_table,
        metadata=metadata,
    )


def _is_reserved(name: Hashable, reserved: Collection[str]) -> bool:
    """Whether a name is a reserved key, or one with underscores added."""
    return isinstance(name, str) and name.rstrip("_") in ("weight", *reserved)


def _stands_for_weights(column: pd.Series, weights: np.ndarray) -> bool:
    """Whether a column is as `from_dicts` makes it of negative weights."""
    if column.dtype.kind != "f":
        return False
    values = column.to_numpy(float, na_value=np.nan)
    filled = ~np.isnan(values)
    return bool(filled.any() and (values[filled] < 0).all() and (weights[filled] == 1).all())


def _finite_or_nan(value: object) -> float:
    # float is listed first, since the test for an abstract class is slow.
    if isinstance(value, bool) or not isinstance(value, (float, Real)):
        return math.nan
    try:
        number = float(value)
    except OverflowError:
        return math.nan
    return number if math.isfinite(number) else math.nan


def _cells_by_key(dicts: Dicts, count: int) -> dict[Hashable, np.ndarray]:
    """For each key in any dict, an array of its values, with None where it is absent."""
    if not any(dicts):
        return {}
    values_by_key: dict[Hashable, dict[int, object]] = defaultdict(dict)
    for row, values in enumerate(dicts):
        for key, value in values.items():
            values_by_key[key][row] = value

    n_columns = len(values_by_key)
    n_values = sum(map(len, values_by_key.values()))
    max_cells = max(_FREE_CELLS, _MAX_CELLS_PER_VALUE * (count + n_values))
    if n_columns > _MAX_COLUMNS or n_columns * count > max_cells:
        raise ValueError(
            f"{count:,} items have {n_columns:,} different attribute names between them, too "
            "many for a table. Nest the rare ones under one name."
        )
    columns = {key: np.full(count, None) for key in values_by_key}
    for key, by_row in values_by_key.items():
        columns[key][list(by_row)] = np.fromiter(by_row.values(), object, len(by_row))
    return columns


def _columns_by_name(
    cells_by_key: dict[Hashable, np.ndarray], reserved: Collection[str]
) -> dict[Hashable, pd.Series]:
    """Typed columns, without the underscore that `to_dicts` adds, unless that name is taken."""
    plain_keys = [key for key in cells_by_key if not _is_reserved(key, reserved)]
    columns = {key: as_column(cells_by_key[key]) for key in plain_keys}
    reserved_keys = [str(key) for key in cells_by_key if _is_reserved(key, reserved)]
    for key in sorted(reserved_keys, key=len):  # A shorter key has the first claim to a name.
        name = key.removesuffix("_")
        columns[key if name in columns else name] = as_column(cells_by_key[key])
    return columns
