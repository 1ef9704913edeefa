"""To and from HyperNetX."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, cast

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.flattening import Memberships
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import (
    Described,
    Dicts,
    edge_dicts,
    hypergraph_from_dicts,
    incidence_dicts,
    node_dicts,
)
from hypergraph_ssl.io.directions import check_any_hypergraph, undirected

if TYPE_CHECKING:
    import hypernetx as hnx

_MISC = "misc_properties"  # In this column, HyperNetX keeps a dict of further properties.


@paused_collector()
def to_hypernetx(hypergraph: Hypergraph | DiHypergraph, *, lossy: bool = False) -> hnx.Hypergraph:
    """Convert a hypergraph to HyperNetX's.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        Its ids must be sortable.
    lossy : bool, default=False
        Whether to leave out directions, isolated nodes and empty hyperedges, which HyperNetX
        cannot hold. By default they are a ValueError.

    Returns
    -------
    hypernetx.Hypergraph
        With the same ids, weights and attributes.

    Examples
    --------
    >>> to_hypernetx(Hypergraph([[0, 1]], weights=2)).edges[0].weight  # doctest: +SKIP
    2.0
    """
    library = require("hypernetx")
    check_any_hypergraph(hypergraph)
    lost = losses.extras_among(hypergraph, "directions", "isolated nodes", "empty hyperedges")
    losses.refuse(lost, "HyperNetX", lossy)
    hypergraph = undirected(hypergraph)
    nodes = hypergraph.nodes
    edges = hypergraph.edges
    _check_sortable(nodes)
    _check_sortable(edges)
    by_edge = hypergraph.by_edge
    pairs = {"edges": edges[by_edge.entry_rows()], "nodes": nodes[by_edge.indices]}
    return library.Hypergraph(
        _property_table(pairs, incidence_dicts(hypergraph)),
        misc_cell_properties_col=_MISC,
        node_properties=_property_table({"uid": nodes}, node_dicts(hypergraph)),
        edge_properties=_property_table({"uid": edges}, edge_dicts(hypergraph)),
        misc_properties_col=_MISC,
        name=hypergraph.metadata.get("name"),
    )


@paused_collector()
def from_hypernetx(hypergraph: hnx.Hypergraph) -> Hypergraph:
    """Convert a hypergraph from HyperNetX's.

    Parameters
    ----------
    hypergraph : hypernetx.Hypergraph
        Its properties become attributes.

    Returns
    -------
    Hypergraph
        With the same ids and weights.

    Examples
    --------
    >>> import hypernetx  # doctest: +SKIP
    >>> from_hypernetx(hypernetx.Hypergraph({"p": [0, 1]}))  # doctest: +SKIP
    <Hypergraph: 2 nodes, 1 hyperedge of 2 nodes>
    """
    if not isinstance(hypergraph, require("hypernetx").Hypergraph):
        raise TypeError(f"Expected a hypergraph of HyperNetX, not a {type(hypergraph).__name__}.")
    pairs = list(hypergraph.incidences)
    edge_column = ids.as_array(edge for edge, _ in pairs)
    node_column = ids.as_array(node for _, node in pairs)
    _, nodes = ids.factorize(node_column)
    _, edges = ids.factorize(edge_column)
    result = hypergraph_from_dicts(
        Memberships(edge_column, node_column),
        nodes,
        edges,
        about_nodes=_properties(hypergraph.nodes, nodes.tolist()),
        about_edges=_properties(hypergraph.edges, edges.tolist()),
        about_pairs=_properties(hypergraph.incidences, pairs),
        metadata={} if hypergraph.name is None else {"name": hypergraph.name},
    )
    return cast(Hypergraph, result)


def _check_sortable(index: pd.Index) -> None:
    try:
        pd.factorize(index, sort=True)
    except TypeError as error:
        raise ValueError(f"HyperNetX needs ids that it can sort, but {error}.") from None


def _property_table(id_columns: dict[str, pd.Index], dicts: Dicts) -> pd.DataFrame:
    """The ids, a column of weights, and a column with the rest of each dict."""
    table = pd.DataFrame(id_columns)
    dicts = dicts or [{} for _ in range(len(table))]
    table["weight"] = np.array([values.pop("weight", 1) for values in dicts], float)
    table[_MISC] = pd.Series(dicts, dtype=object)
    return table


def _properties(view: hnx.HypergraphView, items: list[Hashable]) -> Described:
    """Each item's named and miscellaneous properties in one dict."""
    table = view.user_defined_properties
    stored = dict(zip(table.index, table.to_dict("records"), strict=True))
    defaults = view.property_store.default_properties
    dicts = []
    for item in items:
        named = dict(stored.get(item, defaults))
        misc = named.pop(_MISC, None)
        properties = dict(misc) if isinstance(misc, dict) else {}
        # For a value that is a list, isna gives an array.
        properties |= {name: value for name, value in named.items() if pd.isna(value) is not True}
        properties.pop("_level", None)  # This is HyperNetX's own bookkeeping.
        dicts.append(properties)
    return Described(dicts)
