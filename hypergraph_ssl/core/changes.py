"""The edits that change ids, weights or attributes, but not the structure."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np
import pandas as pd

from hypergraph_ssl.core import incidence, lookups
from hypergraph_ssl.core.attributes import updated_table
from hypergraph_ssl.core.storage import Storage, copy_metadata
from hypergraph_ssl.core.types import Attributes, Metadata, NewIds, Weights

T = TypeVar("T")


def relabel(storage: Storage, nodes: NewIds | None, edges: NewIds | None) -> Storage:
    """With other ids."""
    return replace(
        storage,
        nodes=storage.nodes.relabelled(nodes, "node"),
        edges=storage.edges.relabelled(edges, "hyperedge"),
    )


def reweight(
    storage: Storage,
    weights: Weights | None,
    node_weights: Weights | None,
    incidence_weights: Weights | None,
) -> Storage:
    """With other weights, where they are given."""
    by_side = storage.by_side
    if incidence_weights is not None:
        entries = _named_entries(storage, incidence_weights)
        if isinstance(incidence_weights, Mapping):
            incidence_weights = list(incidence_weights.values())
        by_side = incidence.reweighted(
            by_side, incidence_weights, entries, storage.nodes.ids, storage.edges.ids
        )
    return replace(
        storage,
        by_side=by_side,
        edges=storage.edges.reweighted(weights, "hyperedge"),
        nodes=storage.nodes.reweighted(node_weights, "node"),
    )


def with_attributes(
    storage: Storage,
    nodes: Attributes | None,
    edges: Attributes | None,
    incidences: Attributes | None,
    metadata: Metadata | None,
) -> Storage:
    """With more attributes or metadata."""
    if isinstance(incidences, Mapping):
        incidences = {name: _by_entry(storage, column) for name, column in incidences.items()}
    else:
        incidences = _by_entry(storage, incidences)
    entries = pd.RangeIndex(storage.by_side.nnz)
    return replace(
        storage,
        nodes=storage.nodes.with_attributes(nodes, "node"),
        edges=storage.edges.with_attributes(edges, "hyperedge"),
        incidence_attributes=updated_table(
            storage.incidence_attributes, incidences, entries, "incidence"
        ),
        metadata=storage.metadata | copy_metadata(metadata),
    )


def _by_entry(storage: Storage, values: T) -> T:
    """A column or table by membership as one by entry. Other forms pass unchanged."""
    entries = _named_entries(storage, values)
    if entries is None:
        return values
    if isinstance(values, Mapping):
        return cast(T, dict(zip(entries.tolist(), values.values(), strict=True)))
    return cast(pd.DataFrame, values).set_axis(entries)


def _named_entries(storage: Storage, values: object) -> np.ndarray | None:
    """The entries of ``by_side`` that a user's values are for, if their keys are memberships."""
    if isinstance(values, Mapping):
        memberships = list(values)
    elif isinstance(values, pd.Series | pd.DataFrame) and _holds_tuples(values.index):
        memberships = values.index.tolist()
    else:
        return None
    entries = lookups.locate_incidences(storage, memberships)
    is_repeat = pd.Index(entries).duplicated()
    if is_repeat.any():
        raise ValueError(f"The membership {memberships[is_repeat.argmax()]!r} is listed twice.")
    return entries


def _holds_tuples(index: pd.Index) -> bool:
    return all(isinstance(key, tuple) for key in index)
