"""A user's numbers, by node id or in node order, as checked arrays."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import as_floats
from hypergraph_ssl._utils.types import ValuesById
from hypergraph_ssl.core import ids

BY_ID = Mapping | pd.Series | pd.DataFrame  # `ValuesById`, in the form that `isinstance` takes


def rows_of_ids(values: ValuesById, nodes: pd.Index) -> np.ndarray:
    """Where each key of a mapping, or each label of a table's index, stands among the nodes."""
    keys = values if isinstance(values, Mapping) else values.index
    return ids.locate(nodes, ids.as_index(keys, "node"))


def by_id(values: object, nodes: pd.Index, name: str) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the nodes in a mapping, Series or DataFrame, and their values.

    Here and below, ``name`` is what an error calls the values.
    """
    if not isinstance(values, BY_ID):
        raise TypeError(f"The {name} must be a mapping, a Series or a DataFrame by node id.")
    rows = rows_of_ids(values, nodes)
    numbers = list(values.values()) if isinstance(values, Mapping) else values
    return rows, finite(numbers, name, nodes[rows])


def per_node(
    values: object, nodes: pd.Index, name: str, default: float | None = None
) -> np.ndarray:
    """A number or a row for every node. By id, nodes may be left out if there is a default."""
    if not isinstance(values, BY_ID):
        return finite(values, name, nodes)
    rows, given = by_id(values, nodes, name)
    result = np.full((len(nodes), *given.shape[1:]), np.nan if default is None else default)
    result[rows] = given
    return finite(result, name, nodes)


def finite(values: object, name: str, owners: pd.Index, kind: str = "node") -> np.ndarray:
    """A float array with a finite number or row for each owner, which errors call a ``kind``."""
    try:
        array = as_floats(values)
    except (TypeError, ValueError) as error:
        raise ValueError(f"The {name} must be numbers, or equally long rows: {error}") from None
    if array.ndim not in (1, 2) or len(array) != len(owners):
        raise ValueError(f"Expected {name} for {len(owners):,} {kind}s, got shape {array.shape}.")
    is_finite = np.isfinite(array)
    if not is_finite.all():
        first_bad_row = np.nonzero(~is_finite)[0][0]
        owner = ids.show(owners[first_bad_row])
        raise ValueError(
            f"The {name} must be finite, but are missing or infinite at {kind} {owner}."
        )
    return array


def match(nodes: pd.Index, others: pd.Index) -> np.ndarray | None:
    """Where each node stands among the same ``others``, or None if the order is the same too."""
    if nodes is others or nodes.equals(others):
        return None
    positions = ids.find(others, nodes)
    unmatched = nodes[positions < 0]
    if not len(unmatched):
        unmatched = others[ids.find(nodes, others) < 0]
    if len(unmatched):
        raise ValueError(f"The node sets differ: only one has the node {ids.show(unmatched[0])}.")
    return positions


def with_ids(values: np.ndarray, nodes: pd.Index, like: object) -> pd.Series | pd.DataFrame:
    """A vector as a Series or columns as a DataFrame, named like the user's own if they were."""
    if values.ndim == 1:
        return pd.Series(values, nodes, name=like.name if isinstance(like, pd.Series) else None)
    return pd.DataFrame(values, nodes, like.columns if isinstance(like, pd.DataFrame) else None)
