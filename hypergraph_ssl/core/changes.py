"""Edits of ids, weights and attributes, which leave the structure as it is."""

import copy
from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from hypergraph_ssl.core import build, ids
from hypergraph_ssl.core.attributes import as_table, as_weights, check_weights, overlay
from hypergraph_ssl.core.storage import Storage


class Changes(Storage):
    """`Hypergraph`'s edits that keep every node and hyperedge in its place."""

    def relabel(self, nodes: Any = None, edges: Any = None) -> Self:
        """With other ids, which must stay distinct.

        Each argument is a mapping from some old ids to new ones, a function of the old id, or all
        the new ids in order, such as ``range(H.n_nodes)``.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> Hypergraph([["a", "b"]]).relabel(nodes=str.upper, edges={0: "first"}).to_dict()
        {'first': ['A', 'B']}
        """
        nodes, edges = _renamed(self.nodes, nodes, "node"), _renamed(self.edges, edges, "hyperedge")
        return self._replace(
            nodes=nodes,
            edges=edges,
            _node_table=None if self._node_table is None else self._node_table.set_axis(nodes),
            _edge_table=None if self._edge_table is None else self._edge_table.set_axis(edges),
        )

    def reweight(
        self, weights: Any = None, *, node_weights: Any = None, incidence_weights: Any = None
    ) -> Self:
        """With other weights: one number, a sequence in order, or a mapping for some ids.

        ``incidence_weights`` is one number, or one for each incidence in the order of `to_dict`.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> H = Hypergraph([[0, 1], [0, 1, 2, 3]])
        >>> H.reweight(1 / H.sizes()).weights, H.reweight({1: 5}).weights
        (array([0.5 , 0.25]), array([1., 5.]))
        """
        rows = self.by_edge
        if incidence_weights is not None:
            owner = build.describer(rows.offsets, rows.indices, self.nodes, self.edges)
            values = check_weights(incidence_weights, len(rows.indices), "incidence weights", owner)
            rows = build.without_ones(rows.with_values(values))
        return self._replace(
            by_edge=rows,
            weights=as_weights(weights, self.edges, "hyperedge", self.weights),
            node_weights=as_weights(node_weights, self.nodes, "node", self.node_weights),
        )

    def with_attributes(
        self, nodes: Any = None, edges: Any = None, metadata: Mapping[str, Any] | None = None
    ) -> Self:
        """With more attributes or metadata, given as to `Hypergraph`.

        A column that exists is replaced, except that one given by id changes only those ids.

        Examples
        --------
        >>> from hypergraph_ssl import Hypergraph
        >>> H = Hypergraph([["a", "b"]]).with_attributes(nodes={"age": [30, 40]})
        >>> H.with_attributes(nodes={"age": {"b": 41}}).node_attributes["age"].tolist()
        [30, 41]
        """
        return self._replace(
            _node_table=_updated(self._node_table, nodes, self.nodes, "node"),
            _edge_table=_updated(self._edge_table, edges, self.edges, "hyperedge"),
            _metadata=self._metadata | copy.deepcopy(dict(metadata or {})),
        )


def _renamed(index: pd.Index, names: Any, kind: str) -> pd.Index:
    if names is None:
        return index
    if isinstance(names, Mapping | pd.Series):
        places = ids.locate(index, ids.as_index(names.keys(), kind), kind)
        given = ids.as_array(names if isinstance(names, pd.Series) else names.values())
        names = index.to_numpy(np.result_type(index.dtype, given.dtype), copy=True)
        names[places] = given
    elif callable(names):
        names = map(names, index)
    renamed = ids.as_index(names, kind)
    if len(renamed) != len(index):
        raise ValueError(f"Got {len(renamed):,} new ids for {len(index):,} {kind}s.")
    return renamed


def _updated(table: Any, values: Any, index: pd.Index, kind: str) -> pd.DataFrame | None:
    new = as_table(values, index, kind)
    if table is None or new is None:
        return table if new is None else new
    table, places = table.copy(), np.arange(len(index))
    for name in new:
        column: Any = new[[name]]
        if name in table and isinstance(values[name], Mapping | pd.Series):
            given = ids.find(ids.as_index(values[name].keys(), kind), index) >= 0
            layers = (column[given], places[given]), (table[[name]][~given], places[~given])
            column = overlay(index, *layers)
        table[name] = column[name]
    return table
