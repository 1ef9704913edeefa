"""Edits that take nodes, hyperedges or memberships away."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.attributes import as_weights
from hypergraph_ssl.core.redundancy import first_equal, is_maximal
from hypergraph_ssl.core.storage import Storage

Sizes = int | tuple[int, int | None]


class Removals(Storage):
    """`Hypergraph`'s edits that leave a part of it. What remains keeps its order."""

    def restrict(
        self, nodes: Any = None, edges: Any = None, size: Sizes | None = None, *, trim: bool = False
    ) -> Self:
        """The sub-hypergraph on some nodes, hyperedges or sizes.

        Parameters
        ----------
        nodes, edges
            Ids, a Boolean mask in order, or a Boolean Series by id. The default is all.
        size
            A number of nodes, or an inclusive range ``(smallest, largest)``; None is no limit.
            It applies after trimming.
        trim
            By default a hyperedge stays only if all its members do. With ``trim`` it stays if
            any does, and loses the others.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> H = Hypergraph([[0, 1], [1, 2, 3]])
        >>> H.restrict(nodes=[0, 1, 2]).to_dict()
        {0: [0, 1]}
        >>> H.restrict(nodes=[0, 1, 2], trim=True).to_dict()
        {0: [0, 1], 1: [1, 2]}
        """
        keep = np.ones(self.n_edges, bool)
        if edges is not None:
            keep = ids.select(self.edges, edges, "hyperedge")[0]
        inside, in_order, sizes = None, True, self.sizes()
        if nodes is not None:
            inside, in_order = ids.select(self.nodes, nodes, "node")
            left = self._count(inside)
            keep, sizes = keep & ((left == sizes) | (trim & (left > 0))), left
        if size is not None:
            keep = keep & in_range(sizes, size)
        # Rows of features would follow the order of the user's list, which is not ours.
        return self._part(inside, keep)._replace(ordered=self.ordered and in_order)

    def remove_nodes(self, nodes: Any, *, with_edges: bool = False) -> Self:
        """Without these nodes, given as for `restrict`.

        Their hyperedges stay, even if empty, unless ``with_edges`` removes those too.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([[0, 1], [1, 2, 3]]).remove_nodes([3]).to_dict()
        {0: [0, 1], 1: [1, 2]}
        """
        gone = ids.select(self.nodes, nodes, "node")[0]
        return self._part(~gone, self._count(gone) == 0 if with_edges else None)

    def remove_edges(self, edges: Any) -> Self:
        """Without these hyperedges, given as for `restrict`. Their nodes stay."""
        return self._part(None, ~ids.select(self.edges, edges, "hyperedge")[0])

    def remove_members(self, pairs: Iterable[tuple[Hashable, Hashable]]) -> Self:
        """Without these (hyperedge, node) memberships. The hyperedges and nodes stay."""
        edges, nodes = build.split_pairs(pairs)
        owners = ids.locate(self.edges, edges, "hyperedge").astype(np.int64)
        keys = owners * self.n_nodes + ids.locate(self.nodes, nodes)
        if (entries := pd.Index(self._keys()).get_indexer(keys)).min(initial=0) < 0:
            edge, node = (ids.show(column[entries.argmin()]) for column in (edges, nodes))
            raise ValueError(f"Node {node} is not in hyperedge {edge}.")
        keep = np.ones(len(self.by_edge.indices), bool)
        keep[entries] = False
        return self._replace(
            by_edge=self.by_edge.where(keep), _incidence_table=_rows(self._incidence_table, keep)
        )

    def largest_component(self) -> Self:
        """The connected component with the most nodes; of several, the first."""
        labels = column_components(self._connecting)
        inside = labels == np.bincount(labels, minlength=1).argmax()
        return self._part(inside, self._count(inside) > 0)

    def merge_duplicates(self) -> Self:
        """With one hyperedge for all that have the same members and incidence weights.

        It has the id and attributes of the first, and the sum of their weights, so the clique
        expansion does not change.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([[1, 2], [2, 3], [2, 1]]).merge_duplicates().weights
        array([2., 1.])
        """
        first = first_equal(self.by_edge)
        sums = as_weights(np.bincount(first, self.weights, self.n_edges), self.edges, "hyperedge")
        return self._replace(weights=sums)._part(None, first == np.arange(self.n_edges))

    def maximal(self) -> Self:
        """Without the hyperedges that lie inside a larger one, whatever their weights.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([[0, 1], [0, 1, 2], [2, 3]]).maximal().edges.tolist()
        [1, 2]
        """
        return self._part(None, is_maximal(self.by_edge))

    def _count(self, nodes: np.ndarray) -> np.ndarray:
        """How many members of each hyperedge lie under a mask."""
        totals = np.zeros(len(self.by_edge.indices) + 1, self.by_edge.offsets.dtype)
        np.cumsum(nodes.take(self.by_edge.indices), out=totals[1:])
        return np.diff(totals.take(self.by_edge.offsets))

    def _part(self, nodes: np.ndarray | None, edges: np.ndarray | None) -> Self:
        """The nodes and hyperedges under two masks; None keeps all."""
        rows, table, fields = self.by_edge, self._incidence_table, {}
        if edges is not None and not edges.all():
            if table is not None:
                table = _rows(table, np.repeat(edges, rows.lengths()))
            kept = np.flatnonzero(edges)
            rows = rows.take(kept)
            fields["edges"], fields["weights"] = ids.take(self.edges, kept), self.weights[kept]
            fields["_edge_table"] = _rows(self._edge_table, kept, fields["edges"])
        if nodes is not None and not nodes.all():
            kept = np.flatnonzero(nodes)
            places = np.full(self.n_nodes, -1, rows.indices.dtype)
            places[kept] = np.arange(len(kept))
            rows = CSR(rows.offsets, places.take(rows.indices), rows.values, len(kept))
            if not (inside := rows.indices >= 0).all():
                rows, table = rows.where(inside), _rows(table, inside)
            fields["nodes"] = ids.take(self.nodes, kept)
            fields["node_weights"] = self.node_weights[kept]
            fields["_node_table"] = _rows(self._node_table, kept, fields["nodes"])
        return self._replace(by_edge=rows, _incidence_table=table, **fields)


def in_range(sizes: np.ndarray, size: Sizes) -> np.ndarray:
    """Which sizes equal a number, or lie in an inclusive range."""
    size = unwrap(size)
    bounds = size if isinstance(size, tuple | list | np.ndarray) else (size, size)
    match tuple(map(unwrap, bounds)):
        case (int() | np.integer() as smallest, None) if smallest >= 0:
            return sizes >= smallest
        case (int() | np.integer() as smallest, int() | np.integer() | float() as largest):
            if 0 <= smallest <= largest:
                return (sizes >= smallest) & (sizes <= largest)
    raise ValueError(f"size must be a number of nodes or (smallest, largest), not {size!r}.")


def _rows(table: Any, rows: np.ndarray, index: pd.Index | None = None) -> pd.DataFrame | None:
    if table is None:
        return None
    table = table.iloc[rows]
    return table.set_axis(pd.RangeIndex(len(table)) if index is None else index)
