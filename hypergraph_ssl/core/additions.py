"""Edits that add nodes, hyperedges or memberships."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR, index_type
from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.attributes import overlay
from hypergraph_ssl.core.removals import Removals


class Additions(Removals):
    """`Hypergraph`'s edits that extend it. None of them overwrites anything."""

    def add_nodes(
        self, nodes: Iterable[Hashable], weights: Any = None, attributes: Any = None
    ) -> Self:
        """With new, isolated nodes after the present ones.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([["a", "b"]]).add_nodes(["c"]).degrees()
        array([1, 1, 0])
        """
        new = type(self)(nodes=nodes, node_weights=weights, node_attributes=attributes)
        _check_unused(
            self.nodes, new.nodes, "node", "Use reweight or with_attributes to change it."
        )
        return self._join(new, listed=True)

    def add_edges(
        self,
        hyperedges: Any,
        weights: Any = None,
        attributes: Any = None,
        *,
        incidence_weights: Any = None,
    ) -> Self:
        """With more hyperedges, given as to `Hypergraph`, and any new nodes in them.

        A mapping names the hyperedges. Otherwise they get the integers after the largest in use.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph({7: ["a", "b"]}).add_edges([["b", "c"]]).to_dict()
        {7: ['a', 'b'], 8: ['b', 'c']}
        """
        new = type(self)(
            hyperedges, weights, incidence_weights=incidence_weights, edge_attributes=attributes
        )
        if build.is_named(hyperedges):
            _check_unused(self.edges, new.edges, "hyperedge", "Pass a list to get fresh ids.")
            return self._join(new)
        return self._join(new._replace(edges=ids.fresh(self.edges, new.n_edges)))

    def add_members(self, pairs: Iterable[tuple[Hashable, Hashable]]) -> Self:
        """With these (hyperedge, node) memberships, each of incidence weight 1 if it is new.

        The hyperedges must exist; the nodes need not.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph({"p": ["a"]}).add_members([("p", "b")]).to_dict()
        {'p': ['a', 'b']}
        """
        edges, nodes = build.split_pairs(pairs)
        owners = ids.locate(self.edges, edges, "hyperedge").astype(np.int64)
        members, index = build.number(ids.as_array(nodes), None, "node", "Pair {}".format)
        whole = self._join(type(self)(nodes=index))
        old, n = whole._keys(), whole.n_nodes
        new = owners * n + ids.find(whole.nodes, index)[members]
        keys = np.sort(np.concatenate([old, new]), kind="stable")
        keys = keys[np.diff(keys, prepend=-1) > 0]
        values, table = whole.by_edge.values, whole._incidence_table
        if values is not None or table is not None:
            places = keys.searchsorted(old)
            table = overlay(pd.RangeIndex(len(keys)), (table, places))
            values = np.ones(len(keys))
            values[places] = whole.by_edge.entry_values()
        offsets = keys.searchsorted(np.arange(self.n_edges + 1) * n)
        rows = CSR(offsets, keys % max(n, 1), values, n)
        return whole._replace(by_edge=build.without_ones(rows), _incidence_table=table)

    def union(self, other: Self, *, renumber: bool = False) -> Self:
        """The nodes and hyperedges of both hypergraphs, matched by id.

        A hyperedge whose id is in both must have the same members and weights in both, and counts
        once. With ``renumber``, all of ``other``'s are added under fresh ids instead. Where node
        weights, attributes or metadata differ, this hypergraph's stand.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([[0, 1]]).union(Hypergraph([[1, 2]]), renumber=True).to_dict()
        {0: [0, 1], 1: [1, 2]}
        """
        if not isinstance(other, Additions):
            raise TypeError(f"Expected a Hypergraph, got a {type(other).__name__}; see add_edges.")
        if renumber:
            return self._join(other._replace(edges=ids.fresh(self.edges, other.n_edges)))
        return self._join(other)

    def _join(self, other: Self, listed: bool = False) -> Self:
        """The union. New nodes follow the old, or fall in line with ascending integers."""
        nodes, their_nodes = ids.unite(self.nodes, other.nodes)
        edges, their_edges = ids.unite(self.edges, other.edges)
        mine, my_nodes = self.by_edge, np.arange(self.n_nodes)
        members = mine.indices
        in_line = not listed and nodes.dtype.kind == "i" and self.nodes.is_monotonic_increasing
        if in_line and not nodes.is_monotonic_increasing:
            ranks, nodes = ids.factorize(nodes.to_numpy())
            my_nodes, their_nodes = ranks[my_nodes], ranks[their_nodes]
            members = my_nodes.astype(mine.indices.dtype).take(members)
        mine = CSR(mine.offsets, members, mine.values, len(nodes))
        theirs, their_entries = _moved(other.by_edge, their_nodes, len(nodes))

        new = their_edges >= self.n_edges
        if not new.all():
            twins = their_edges[~new]
            differ = self.weights[twins] != other.weights[~new]
            a, b = mine.take(twins), theirs.take(~new)
            differ |= (a.lengths() != b.lengths()) | (
                np.diff((a.to_scipy() != b.to_scipy()).indptr) > 0
            )
            if differ.any() or not np.array_equal(a.indices, b.indices):
                raise ValueError(
                    f"Hyperedge {ids.show(edges[twins[differ.argmax()]])} has other members or "
                    "weights in the second hypergraph. To keep both, pass renumber=True."
                )
        rows = _stacked(mine, theirs.take(new))

        incidences = None
        if self._incidence_table is not None or other._incidence_table is not None:
            shifts = rows.offsets[their_edges] - theirs.offsets[:-1]
            places = np.repeat(shifts, theirs.lengths()) + np.arange(len(theirs.indices))
            incidences = overlay(
                pd.RangeIndex(len(rows.indices)),
                (self._incidence_table, np.arange(len(members))),
                (other._incidence_table, places[np.argsort(their_entries)]),
            )
        node_weights = np.empty(len(nodes))
        node_weights[their_nodes], node_weights[my_nodes] = other.node_weights, self.node_weights
        return self._replace(
            by_edge=rows,
            nodes=nodes,
            edges=edges,
            ordered=self.ordered and (len(nodes) == self.n_nodes or (listed and other.ordered)),
            weights=np.concatenate([self.weights, other.weights[new]]),
            node_weights=node_weights,
            _node_table=overlay(
                nodes, (self._node_table, my_nodes), (other._node_table, their_nodes)
            ),
            _edge_table=overlay(
                edges, (self._edge_table, np.arange(self.n_edges)), (other._edge_table, their_edges)
            ),
            _incidence_table=incidences,
            _metadata=other._metadata | self._metadata,
        )


def _check_unused(present: pd.Index, new: pd.Index, kind: str, advice: str) -> None:
    if (taken := ids.find(present, new) >= 0).any():
        raise ValueError(f"There is already a {kind} {ids.show(new[taken.argmax()])}. {advice}")


def _moved(rows: CSR, places: np.ndarray, n_columns: int) -> tuple[CSR, np.ndarray]:
    """Sorted rows with their columns at new places, and where each entry came from."""
    indices = places.astype(index_type(n_columns)).take(rows.indices)
    entries = np.arange(len(indices))
    if (np.diff(places) < 0).any():
        matrix = sp.csr_array((entries, indices, rows.offsets.copy()), (len(rows), n_columns))
        matrix.sort_indices()
        indices, entries = matrix.indices, matrix.data
    values = None if rows.values is None else rows.values[entries]
    return CSR(rows.offsets, indices, values, n_columns), entries


def _stacked(top: CSR, bottom: CSR) -> CSR:
    weighted = top.values is not None or bottom.values is not None
    index = index_type(len(top.indices) + len(bottom.indices))
    return CSR(
        np.concatenate([top.offsets, bottom.offsets[1:].astype(index) + len(top.indices)]),
        np.concatenate([top.indices, bottom.indices]),
        np.concatenate([top.entry_values(), bottom.entry_values()]) if weighted else None,
        top.n_columns,
    )
