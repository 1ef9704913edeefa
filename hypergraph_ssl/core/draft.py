"""A hypergraph as dictionaries, in which one change takes time that does not grow with the rest.

Each node has an even number, which is never used again. A hyperedge is a dictionary by *key*: its
member's number, plus 1 in a directed hyperedge's head.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import IdKey
from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.flattening import Memberships
from hypergraph_ssl.core.items import Items
from hypergraph_ssl.core.storage import Details, Storage
from hypergraph_ssl.core.tables import Table
from hypergraph_ssl.core.types import Id


class Detail(NamedTuple):
    """What one node, hyperedge or incidence carries."""

    weight: float = 1.0
    attributes: Mapping[Hashable, object] = {}


PLAIN = Detail()

# By key. None stands for `PLAIN`, and keeps the garbage collector from tracking the dictionary.
Members: TypeAlias = dict[int, Detail | None]


class Draft:
    """The state of a `HypergraphBuilder`. Its methods trust all but the ids of new nodes."""

    def __init__(self, directed: bool) -> None:
        self.directed = directed
        self.numbers: dict[Id, int] = {}
        self.edges: dict[Id, Members] = {}
        self.node_details: dict[Id, Detail] = {}
        self.edge_details: dict[Id, Detail] = {}
        self.metadata: dict[str, object] = {}
        self.ordered = True  # until a node arrives as a member
        self.may_sort_nodes = True
        self._next_number = 0
        self._edges_of: defaultdict[int, set[Id]] | None = None  # built when a node first goes

    @classmethod
    @paused_collector()
    def from_storage(cls, storage: Storage) -> Draft:
        """With all that a hypergraph holds."""
        draft = cls(storage.directed)
        nodes, edges, by_side = storage.nodes, storage.edges, storage.by_side
        draft._next_number = 2 * len(nodes)
        draft.numbers = dict(zip(nodes.ids, range(0, draft._next_number, 2), strict=True))
        draft.node_details = _details_by_id(nodes)
        draft.edge_details = _details_by_id(edges)
        draft.metadata = storage.metadata
        draft.ordered = storage.ordered
        draft.may_sort_nodes = nodes.ids.is_monotonic_increasing

        keys = 2 * by_side.indices.astype(np.int64) + by_side.entry_rows() % storage.n_sides
        details = _details(by_side.entry_values(), storage.incidence_attributes)
        entries = zip(keys.tolist(), details, strict=True)
        sizes = np.diff(by_side.offsets[:: storage.n_sides]).tolist()
        for edge, size in zip(edges.ids, sizes, strict=True):
            draft.edges[edge] = dict(islice(entries, size))
        return draft

    def number(self, node: Id) -> int:
        """A node's number. A new node is added."""
        node = checked_id(node, "node")
        number = self.numbers.get(node)
        if number is None:
            number = self.numbers[node] = self._next_number
            self._next_number += 2
        return number

    def forget_nodes_after(self, count: int) -> None:
        """Undo the additions of nodes since there were so many."""
        while len(self.numbers) > count:
            self.numbers.popitem()

    def add_members(self, edge: Id, members: Members) -> None:
        """Add or replace some members of a hyperedge, which may be new."""
        present = self.edges.setdefault(edge, members)
        if present is not members:
            present.update(members)
        if self._edges_of is not None:
            for key in members:
                self._edges_of[key].add(edge)

    def remove_member(self, edge: Id, key: int) -> None:
        """Take a node out of one side of a hyperedge."""
        del self.edges[edge][key]
        if self._edges_of is not None:
            self._edges_of[key].remove(edge)

    def remove_edge(self, edge: Id) -> None:
        """Remove a hyperedge, but not its nodes."""
        for key in list(self.edges[edge]):
            self.remove_member(edge, key)
        del self.edges[edge]
        self.edge_details.pop(edge, None)

    def remove_node(self, node: Id, with_edges: bool) -> None:
        """Remove a node, and perhaps its hyperedges."""
        if self._edges_of is None:
            self._edges_of = defaultdict(set)
            for edge, members in self.edges.items():
                self.add_members(edge, members)
        number = self.numbers.pop(node)
        self.node_details.pop(node, None)
        for key in number, number + 1:
            for edge in list(self._edges_of[key]):
                if with_edges:
                    self.remove_edge(edge)
                else:
                    self.remove_member(edge, key)
            del self._edges_of[key]

    def to_storage(self) -> Storage:
        """The hypergraph as it stands now."""
        node_ids = ids.as_array(self.numbers)
        positions = np.arange(len(node_ids))
        if node_ids.dtype.kind == "i" and self.may_sort_nodes and not self.ordered:
            positions, nodes = ids.factorize(node_ids)
        else:
            nodes = ids.wrap(node_ids)
        # Half a key is the same for both sides, and so can look up the node's position.
        positions_by_half_key = np.zeros(self._next_number // 2, np.int64)
        positions_by_half_key[np.fromiter(self.numbers.values(), np.int64) // 2] = positions

        groups = self.edges.values()
        owners = np.arange(len(groups)).repeat(np.fromiter(map(len, groups), np.int64))
        keys = np.fromiter(chain.from_iterable(groups), np.int64, len(owners))
        is_head = keys % 2 == 1 if self.directed else None
        weights = attributes = None
        details = list(chain.from_iterable(map(dict.values, groups)))
        if any(details):
            entries = pd.RangeIndex(len(keys))
            given = {entry: detail for entry, detail in enumerate(details) if detail}
            incidences = _items(entries, given, "incidence")
            weights, attributes = incidences.weights, incidences.attributes

        by_position = build.from_columns(
            Memberships(owners, positions_by_half_key[keys // 2], is_head),
            range(len(nodes)),
            range(len(groups)),
            Details(metadata=self.metadata),
            ordered=True,
            incidence_weights=weights,
            incidence_attributes=attributes,
        )
        return replace(
            by_position,
            nodes=_items(nodes, self.node_details, "node"),
            edges=_items(ids.wrap(ids.as_array(self.edges)), self.edge_details, "hyperedge"),
            ordered=self.ordered,
        )


def checked_id(id: object, kind: str) -> Id:
    """One valid id from a user."""
    if type(id) in (int, str):
        return id
    id = unwrap(id)
    if not pd.api.types.is_hashable(id):
        raise TypeError(f"The {kind} id {id!r:.60} is unhashable.")
    if pd.isna(id) is True:
        raise ValueError(f"A {kind} cannot have None or NaN as its id.")
    return id


def _details(weights: np.ndarray, table: Table) -> Iterable[Detail | None]:
    """For each row, its weight and attributes, or None if it has none to speak of."""
    if table is None:
        return (None if weight == 1 else Detail(weight) for weight in weights.tolist())
    return map(Detail, weights.tolist(), table.to_dict("records"))


def _details_by_id(items: Items) -> dict[Id, Detail]:
    details = zip(items.ids, _details(items.weights, items.attributes), strict=True)
    return {id: detail for id, detail in details if detail}


def _items(index: pd.Index, details: Mapping[IdKey, Detail], kind: str) -> Items:
    """Ids with the weights and attributes that some of them were given."""
    weights = np.ones(len(index))
    if details:
        weights[ids.locate(index, details, kind)] = [detail.weight for detail in details.values()]
    columns: defaultdict[Hashable, dict[Id, object]] = defaultdict(dict)
    for id, detail in details.items():
        for name, value in detail.attributes.items():
            columns[name][id] = value
    return Items.from_user(index, weights, columns, kind)
