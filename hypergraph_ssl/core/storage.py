"""All that a hypergraph holds, as one immutable value."""

from __future__ import annotations

import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypedDict

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import ids, incidence, tables
from hypergraph_ssl.core.attributes import as_table
from hypergraph_ssl.core.items import Items
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Attributes, Metadata, Weights


class Details(TypedDict, total=False):
    """What may come with a hypergraph's nodes and hyperedges, as `Hypergraph` takes it."""

    weights: Weights | None
    node_weights: Weights | None
    node_attributes: Attributes | None
    edge_attributes: Attributes | None
    metadata: Metadata | None


@dataclass(frozen=True, eq=False)
class Storage:
    """The state of a `Hypergraph` or a `DiHypergraph`.

    An edit is `dataclasses.replace`, which keeps no cached value.

    Attributes
    ----------
    nodes, edges : Items
    by_side : CSR
        The members of each side of each hyperedge, in the form that `incidence` describes.
    incidence_attributes : DataFrame or None
        One row for each entry of ``by_side``.
    ordered : bool
        Whether the user can know the node order. That is always so for the ids 0, 1, 2, ...
    metadata : dict
    directed : bool
        Whether each hyperedge has two sides, its tail and its head.
    """

    nodes: Items
    edges: Items
    by_side: CSR
    incidence_attributes: Table
    ordered: bool
    metadata: dict[str, object]
    directed: bool = False

    def __post_init__(self) -> None:
        if not self.ordered and ids.is_range(self.nodes.ids):
            object.__setattr__(self, "ordered", True)

    @property
    def n_sides(self) -> int:
        """The number of rows that each hyperedge has in ``by_side``."""
        return 2 if self.directed else 1

    @cached_property
    def by_edge(self) -> CSR:
        """The members of each hyperedge, on whichever side."""
        return incidence.joined_sides(self.by_side) if self.directed else self.by_side

    @cached_property
    def by_node(self) -> CSR:
        """The hyperedges of each node: the transpose of ``by_edge``."""
        return self.by_edge.transposed()

    @cached_property
    def connecting_by_edge(self) -> CSR:
        """``by_edge`` without the incidences that weigh 0, or whose hyperedge does."""
        by_edge = self.by_edge
        has_zero_incidence = by_edge.values is not None and not by_edge.values.all()
        if self.edges.weights.all() and not has_zero_incidence:
            return by_edge
        connects = np.repeat(self.edges.weights > 0, by_edge.lengths())
        if by_edge.values is not None:
            connects &= by_edge.values > 0
        return by_edge.where(connects)

    @cached_property
    def connecting_by_node(self) -> CSR:
        """The transpose of `connecting_by_edge`."""
        if self.connecting_by_edge is self.by_edge:
            return self.by_node
        return self.connecting_by_edge.transposed()

    @cached_property
    def tails(self) -> Storage:
        """The undirected hypergraph of a directed one's tails."""
        return self._with_rows(np.arange(0, len(self.by_side), 2), directed=False)

    @cached_property
    def heads(self) -> Storage:
        """The undirected hypergraph of a directed one's heads."""
        return self._with_rows(np.arange(1, len(self.by_side), 2), directed=False)

    def reversed(self) -> Storage:
        """With a directed hypergraph's tails and heads exchanged."""
        rows = np.arange(len(self.by_side)).reshape(-1, 2)
        return self._with_rows(rows[:, ::-1].ravel(), directed=True)

    def undirected(self) -> Storage:
        """With each tail and head joined. The tail's attributes of a node on both come first."""
        attributes = self.incidence_attributes
        if attributes is not None:
            entries = incidence.joined_entries(self.by_side, self.by_edge)
            attributes = tables.overlay(pd.RangeIndex(self.by_edge.nnz), (attributes, entries))
        return replace(self, by_side=self.by_edge, incidence_attributes=attributes, directed=False)

    def _with_rows(self, rows: np.ndarray, directed: bool) -> Storage:
        attributes = self.incidence_attributes
        if attributes is not None:
            attributes = tables.take_rows(attributes, incidence.entries_of(self.by_side, rows))
        by_side = incidence.without_ones(self.by_side.take(rows))
        return replace(self, by_side=by_side, incidence_attributes=attributes, directed=directed)

    def rows_of(self, edges: np.ndarray) -> np.ndarray:
        """The rows of ``by_side`` that belong to the hyperedges at these positions."""
        if not self.directed:
            return edges
        return (2 * edges[:, None].astype(np.int64) + np.arange(2)).ravel()

    def dual(self) -> Storage:
        """With nodes and hyperedges exchanged."""
        attributes = self.incidence_attributes
        if attributes is not None:
            order_by_node = np.argsort(self.by_edge.indices, kind="stable")
            attributes = tables.take_rows(attributes, order_by_node)
        dual = Storage(
            nodes=self.edges,
            edges=self.nodes,
            by_side=self.by_node,
            incidence_attributes=attributes,
            ordered=False,
            metadata=self.metadata,
        )
        vars(dual)["by_node"] = self.by_edge  # This fills the cache, and spares a transposition.
        return dual

    def equals(self, other: Storage) -> bool:
        """Whether ids, members, weights and attributes are equal, in any order."""
        if self.directed != other.directed or self.by_side.nnz != other.by_side.nnz:
            return False
        node_positions = self.nodes.positions_if_equal(other.nodes)
        edge_positions = self.edges.positions_if_equal(other.edges)
        if node_positions is None or edge_positions is None:
            return False
        # Numbered and sorted as here, the other's incidences must be the same.
        owners = self.rows_of(edge_positions)[other.by_side.entry_rows()]
        members = node_positions[other.by_side.indices]
        keys = incidence.pair_keys(owners, members, len(self.nodes))
        order = np.argsort(keys, kind="stable")
        other_attributes = tables.take_rows(other.incidence_attributes, order)
        return (
            np.array_equal(incidence.keys_of(self.by_side), keys[order])
            and np.array_equal(self.by_side.entry_values(), other.by_side.entry_values()[order])
            and tables.same_table(self.incidence_attributes, other_attributes)
        )


def assemble(
    by_side: CSR,
    nodes: pd.Index,
    edges: pd.Index,
    details: Details,
    *,
    ordered: bool = False,
    directed: bool = False,
    incidence_attributes: Attributes | None = None,
) -> Storage:
    """From a checked incidence matrix and ids. All else is checked and copied here."""
    return Storage(
        edges=Items.from_user(
            edges, details.get("weights"), details.get("edge_attributes"), "hyperedge"
        ),
        nodes=Items.from_user(
            nodes, details.get("node_weights"), details.get("node_attributes"), "node"
        ),
        by_side=by_side,
        incidence_attributes=as_table(
            incidence_attributes, pd.RangeIndex(by_side.nnz), "incidence"
        ),
        ordered=ordered,
        metadata=copy_metadata(details.get("metadata")),
        directed=directed,
    )


def copy_metadata(metadata: Metadata | None) -> dict[str, object]:
    """A copy that shares nothing with the original, so that neither can change the other."""
    return copy.deepcopy(dict(metadata or {}))
