"""To and from xgi."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.dihypergraph import DiHypergraph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import (
    Described,
    edge_dicts,
    hypergraph_from_dicts,
    node_dicts,
)
from hypergraph_ssl.io.directions import check_any_hypergraph, memberships_of

if TYPE_CHECKING:
    import xgi


@paused_collector()
def to_xgi(
    hypergraph: Hypergraph | DiHypergraph, *, lossy: bool = False
) -> xgi.Hypergraph | xgi.DiHypergraph:
    """Convert a hypergraph to xgi's.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        Its weights become the attribute "weight".
    lossy : bool, default=False
        Whether to leave out incidence weights and incidence attributes, which xgi cannot hold.
        By default they are a ValueError.

    Returns
    -------
    xgi.Hypergraph or xgi.DiHypergraph
        With the same ids, attributes and metadata.

    Examples
    --------
    >>> to_xgi(Hypergraph([[0, 1]], weights=2)).edges[0]  # doctest: +SKIP
    {'weight': 2.0}
    """
    library = require("xgi")
    check_any_hypergraph(hypergraph)
    lost = losses.extras_among(hypergraph, "incidence weights", "incidence attributes")
    losses.refuse(lost, "xgi", lossy)
    nodes = hypergraph.nodes.tolist()
    edges = hypergraph.edges.tolist()
    result = (
        library.DiHypergraph() if isinstance(hypergraph, DiHypergraph) else library.Hypergraph()
    )
    result.add_nodes_from(nodes)
    result.add_edges_from(hypergraph.to_dict())
    # There are no dicts where there is nothing to say.
    result.set_node_attributes(dict(zip(nodes, node_dicts(hypergraph), strict=False)))
    result.set_edge_attributes(dict(zip(edges, edge_dicts(hypergraph), strict=False)))
    for name, value in hypergraph.metadata.items():
        result[name] = value
    return result


@paused_collector()
def from_xgi(hypergraph: xgi.Hypergraph | xgi.DiHypergraph) -> Hypergraph | DiHypergraph:
    """Convert a hypergraph from any of xgi's.

    Parameters
    ----------
    hypergraph : xgi.Hypergraph, xgi.SimplicialComplex or xgi.DiHypergraph
        Its attribute "weight" gives the weights.

    Returns
    -------
    Hypergraph or DiHypergraph
        With the same directions, ids, attributes and metadata.

    Examples
    --------
    >>> import xgi  # doctest: +SKIP
    >>> from_xgi(xgi.Hypergraph([[0, 1], [1, 2]]))  # doctest: +SKIP
    <Hypergraph: 3 nodes, 2 hyperedges of 2 nodes>
    """
    library = require("xgi")
    if not isinstance(hypergraph, library.Hypergraph | library.DiHypergraph):
        raise TypeError(f"Expected a hypergraph of xgi, not a {type(hypergraph).__name__}.")
    nodes = list(hypergraph.nodes)
    edges = list(hypergraph.edges)
    directed = isinstance(hypergraph, library.DiHypergraph)
    if directed:
        sides = list(chain.from_iterable(hypergraph.edges.dimembers()))
    else:
        sides = hypergraph.edges.members()
    return hypergraph_from_dicts(
        memberships_of(edges, sides, directed),
        nodes,
        edges,
        about_nodes=Described([hypergraph.nodes[node] for node in nodes]),
        about_edges=Described([hypergraph.edges[edge] for edge in edges]),
        about_pairs=Described([]),
        metadata=getattr(hypergraph, "_net_attr", {}),  # xgi has no public way to list these.
    )
