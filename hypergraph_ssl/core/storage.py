"""What a hypergraph holds, and how to look things up in it."""

import copy
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.attributes import as_table, as_weights, same_table
from hypergraph_ssl.core.collector import paused_collector

# The whole state of a hypergraph; all else is cached. A table without columns is None.
_FIELDS = (
    *("by_edge", "nodes", "edges", "ordered", "weights", "node_weights"),
    *("_node_table", "_edge_table", "_incidence_table", "_metadata"),
)


class Storage:
    """The arrays under `Hypergraph`, with its lookups and its equality."""

    by_edge: CSR
    nodes: pd.Index
    edges: pd.Index
    ordered: bool
    weights: np.ndarray
    node_weights: np.ndarray
    _node_table: pd.DataFrame | None
    _edge_table: pd.DataFrame | None
    _incidence_table: pd.DataFrame | None
    _metadata: dict[str, Any]

    def __init__(
        self,
        hyperedges: Any = (),
        weights: Any = None,
        nodes: Iterable[Hashable] | None = None,
        *,
        incidence_weights: Any = None,
        node_weights: Any = None,
        node_attributes: Any = None,
        edge_attributes: Any = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        self._assemble(
            *build.from_groups(hyperedges, nodes, incidence_weights),
            ordered=ids.has_order(nodes),
            weights=weights,
            node_weights=node_weights,
            node_attributes=node_attributes,
            edge_attributes=edge_attributes,
            metadata=metadata,
        )

    def _assemble(
        self,
        by_edge: CSR,
        nodes: pd.Index,
        edges: pd.Index,
        *,
        ordered: bool = False,
        weights: Any = None,
        node_weights: Any = None,
        node_attributes: Any = None,
        edge_attributes: Any = None,
        incidence_attributes: pd.DataFrame | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        incidences = pd.RangeIndex(len(by_edge.indices))
        vars(self).update(
            by_edge=by_edge,
            nodes=nodes,
            edges=edges,
            ordered=ordered or ids.is_range(nodes),
            weights=as_weights(weights, edges, "hyperedge"),
            node_weights=as_weights(node_weights, nodes, "node"),
            _node_table=as_table(node_attributes, nodes, "node"),
            _edge_table=as_table(edge_attributes, edges, "hyperedge"),
            _incidence_table=as_table(incidence_attributes, incidences, "incidence"),
            _metadata=copy.deepcopy(dict(metadata or {})),
        )

    @classmethod
    def _from_rows(cls, by_edge: CSR, nodes: pd.Index, edges: pd.Index, **rest: Any) -> Self:
        """For the library's own builders, whose rows and ids are already checked."""
        self = cls.__new__(cls)
        self._assemble(by_edge, nodes, edges, **rest)
        return self

    def _replace(self, **fields: Any) -> Self:
        """The same hypergraph but for these fields, which are neither checked nor copied."""
        state = self.__getstate__() | fields
        state["ordered"] = state["ordered"] or ids.is_range(state["nodes"])
        result = type(self).__new__(type(self))
        result.__setstate__(state)
        return result

    @property
    def n_nodes(self) -> int:
        """The number of nodes."""
        return len(self.nodes)

    @property
    def n_edges(self) -> int:
        """The number of hyperedges."""
        return len(self.edges)

    @cached_property
    def by_node(self) -> CSR:
        return self.by_edge.transposed()

    @property
    def node_attributes(self) -> pd.DataFrame:
        """A copy of the nodes' attributes, indexed by id."""
        return _copy(self._node_table, self.nodes)

    @property
    def edge_attributes(self) -> pd.DataFrame:
        """A copy of the hyperedges' attributes, indexed by id."""
        return _copy(self._edge_table, self.edges)

    @property
    def incidence_attributes(self) -> pd.DataFrame:
        """A copy of the incidences' attributes, by hyperedge and then by node."""
        return _copy(self._incidence_table, pd.RangeIndex(len(self.by_edge.indices)))

    @property
    def metadata(self) -> dict[str, Any]:
        """A copy of the facts about the whole hypergraph."""
        return copy.deepcopy(self._metadata)

    def incidence(self) -> sp.csr_array:
        """The nodes x hyperedges matrix of incidence weights."""
        return self.by_node.to_scipy().copy()

    def sizes(self) -> np.ndarray:
        """The number of nodes in each hyperedge."""
        return self.by_edge.lengths()

    def degrees(self, *, weighted: bool = False) -> np.ndarray:
        """The number of hyperedges at each node, or the sum of weight times incidence weight."""
        if weighted:
            return self.by_edge.to_scipy().T @ self.weights
        return np.bincount(self.by_edge.indices, minlength=self.n_nodes)

    def members(self, edge: Hashable) -> pd.Index:
        """The nodes of one hyperedge, in node order."""
        return self.nodes.take(self.by_edge[ids.position(self.edges, edge, "hyperedge")])

    def edges_of(self, node: Hashable) -> pd.Index:
        """The hyperedges that hold one node."""
        return self.edges.take(self.by_node[ids.position(self.nodes, node)])

    def neighbors(self, node: Hashable) -> pd.Index:
        """The other nodes that share a hyperedge of positive weight with one node."""
        own = ids.position(self.nodes, node)
        by_edge, by_node = self._connecting, self._connecting_by_node
        starts, stops = by_edge.offsets[by_node[own]], by_edge.offsets[by_node[own] + 1]
        lengths = stops - starts
        entries = np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
        found = np.sort(by_edge.indices[entries])
        return self.nodes.take(found[(np.diff(found, prepend=-1) != 0) & (found != own)])

    @cached_property
    def _connecting(self) -> CSR:
        """`by_edge` without the incidences that a weight of 0 cuts off."""
        rows = self.by_edge
        if self.weights.all() and (rows.values is None or rows.values.all()):
            return rows
        keep = np.repeat(self.weights > 0, rows.lengths())
        return rows.where(keep if rows.values is None else keep & (rows.values > 0))

    @cached_property
    def _connecting_by_node(self) -> CSR:
        return self.by_node if self._connecting is self.by_edge else self._connecting.transposed()

    @paused_collector()
    def to_dict(self) -> dict[Hashable, list[Hashable]]:
        """Each hyperedge's members, by its id."""
        members = self.nodes.to_numpy()[self.by_edge.indices].tolist()
        groups = (members[start:stop] for start, stop in pairwise(self.by_edge.offsets.tolist()))
        return dict(zip(self.edges.tolist(), groups, strict=True))

    def node_table(self) -> pd.DataFrame:
        """Each node's ``degree``, ``weighted_degree``, ``weight`` and attributes.

        An attribute with one of those names gets the suffix ``_attribute``.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([["a", "b"], ["b"]], weights=[2, 3]).node_table()
           degree  weighted_degree  weight
        a       1              2.0     1.0
        b       2              5.0     1.0
        """
        degrees = {"degree": self.degrees(), "weighted_degree": self.degrees(weighted=True)}
        return _beside(degrees | {"weight": self.node_weights}, self.node_attributes)

    def edge_table(self) -> pd.DataFrame:
        """Each hyperedge's ``size``, ``weight`` and attributes, as in `node_table`."""
        return _beside({"size": self.sizes(), "weight": self.weights}, self.edge_attributes)

    def _keys(self) -> np.ndarray:
        """One ascending number for each incidence."""
        return self.by_edge.entry_rows().astype(np.int64) * self.n_nodes + self.by_edge.indices

    def __eq__(self, other: object) -> bool:
        """Equal ids, members, weights and attributes, in any order. Metadata does not count."""
        if not isinstance(other, Storage):
            return NotImplemented
        counts = [(h.n_nodes, h.n_edges, len(h.by_edge.indices)) for h in (self, other)]
        if counts[0] != counts[1]:
            return False
        nodes, edges = ids.find(self.nodes, other.nodes), ids.find(self.edges, other.edges)
        if (nodes < 0).any() or (edges < 0).any():
            return False
        theirs = other.by_edge
        keys = edges.astype(np.int64)[theirs.entry_rows()] * self.n_nodes + nodes[theirs.indices]
        order = np.argsort(keys, kind="stable")
        return (
            np.array_equal(keys[order], self._keys())
            and np.array_equal(self.by_edge.entry_values(), theirs.entry_values()[order])
            and np.array_equal(self.weights[edges], other.weights)
            and np.array_equal(self.node_weights[nodes], other.node_weights)
            and same_table(self.node_attributes.iloc[nodes], other.node_attributes)
            and same_table(self.edge_attributes.iloc[edges], other.edge_attributes)
            and same_table(self.incidence_attributes, other.incidence_attributes.iloc[order])
        )

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in _FIELDS}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.weights.flags.writeable = self.node_weights.flags.writeable = False

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("by_edge", "nodes", "edges", "weights", "node_weights"):
            raise AttributeError(
                f"A Hypergraph is immutable, so {name} cannot be set. Edits such as reweight and "
                "relabel return a new one."
            )
        super().__setattr__(name, value)


def _copy(table: pd.DataFrame | None, index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(index=index) if table is None else table.set_axis(index).copy()


def _beside(columns: dict[str, np.ndarray], attributes: pd.DataFrame) -> pd.DataFrame:
    renamed = attributes.rename(columns={name: f"{name}_attribute" for name in columns})
    return pd.concat([pd.DataFrame(columns, attributes.index), renamed], axis=1)
