"""A user's numbers, by node id or in node order, as checked arrays."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import as_floats
from hypergraph_ssl.core import ids

BY_ID = Mapping | pd.Series | pd.DataFrame


def by_id(values: Any, nodes: pd.Index, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the nodes in a mapping, Series or DataFrame, and their values."""
    if not isinstance(values, BY_ID):
        raise TypeError(f"The {name} must be a mapping, a Series or a DataFrame by node id.")
    is_mapping = isinstance(values, Mapping)
    rows = ids.locate(nodes, ids.as_index(values if is_mapping else values.index, "node"))
    return rows, finite(list(values.values()) if is_mapping else values, name, nodes[rows])


def per_node(values: Any, nodes: pd.Index, name: str, default: float | None = None) -> np.ndarray:
    """A number or a row for every node. By id, nodes may be left out if there is a default."""
    if not isinstance(values, BY_ID):
        return finite(values, name, nodes)
    rows, given = by_id(values, nodes, name)
    result = np.full((len(nodes), *given.shape[1:]), np.nan if default is None else default)
    result[rows] = given
    return finite(result, name, nodes)


def finite(values: Any, name: str, owners: pd.Index, kind: str = "node") -> np.ndarray:
    """A float array with a finite number or row for each owner."""
    try:
        array = as_floats(values)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The {name} must be numbers, or equally long rows: {error}") from None
    if array.ndim not in (1, 2) or len(array) != len(owners):
        raise ValueError(f"Expected {name} for {len(owners):,} {kind}s, got shape {array.shape}.")
    if not (valid := np.isfinite(array)).all():
        owner = ids.show(owners[np.argwhere(~valid)[0, 0]])
        raise ValueError(
            f"The {name} must be finite, but are missing or infinite at {kind} {owner}."
        )
    return array


def match(nodes: pd.Index, others: pd.Index) -> np.ndarray | None:
    """Where each node stands among the same ``others``, or None if the order is the same too."""
    if nodes is others or nodes.equals(others):
        return None
    places = ids.find(others, nodes)
    odd = nodes[places < 0] if (places < 0).any() else others[ids.find(nodes, others) < 0]
    if len(odd):
        raise ValueError(f"The node sets differ: only one has the node {ids.show(odd[0])}.")
    return places
