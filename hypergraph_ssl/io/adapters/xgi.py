"""To and from xgi."""

from itertools import chain
from typing import Any

import numpy as np

from hypergraph_ssl._utils.optional import require
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.collector import paused_collector
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.io import losses
from hypergraph_ssl.io.adapters.attribute_dicts import assemble, to_dicts


@paused_collector()
def to_xgi(hypergraph: Hypergraph, *, lossy: bool = False) -> Any:
    """An ``xgi.Hypergraph`` with the same ids and attributes; weights are the attribute "weight".

    xgi has no incidence weights or attributes: they are an error unless ``lossy``.

    Examples
    --------
    >>> to_xgi(Hypergraph([[0, 1]], weights=2)).edges[0]  # doctest: +SKIP
    {'weight': 2.0}
    """
    xgi = require("xgi")
    lost = [part for part in losses.parts(hypergraph) if part.startswith("incidence")]
    losses.refuse(lost, "xgi", lossy)
    nodes, edges = hypergraph.nodes.tolist(), hypergraph.edges.tolist()
    result = xgi.Hypergraph()
    result.add_nodes_from(nodes)
    result.add_edges_from(hypergraph.to_dict())
    node_dicts = to_dicts(hypergraph._node_table, hypergraph.node_weights)
    edge_dicts = to_dicts(hypergraph._edge_table, hypergraph.weights)
    result.set_node_attributes(dict(zip(nodes, node_dicts, strict=False)))
    result.set_edge_attributes(dict(zip(edges, edge_dicts, strict=False)))
    for name, value in hypergraph.metadata.items():
        result[name] = value
    return result


@paused_collector()
def from_xgi(hypergraph: Any) -> Hypergraph:
    """Our hypergraph from any of xgi's, whose attribute "weight" gives the weights.

    A directed hypergraph's "head" or "tail" becomes the incidence attribute "direction".

    Examples
    --------
    >>> import xgi  # doctest: +SKIP
    >>> from_xgi(xgi.Hypergraph([[0, 1], [1, 2]]))  # doctest: +SKIP
    <Hypergraph: 3 nodes, 2 hyperedges of 2 nodes>
    """
    xgi = require("xgi")
    if not isinstance(hypergraph, xgi.Hypergraph | xgi.DiHypergraph):
        raise TypeError(f"Expected a hypergraph of xgi, not a {type(hypergraph).__name__}.")
    nodes, edges = list(hypergraph.nodes), list(hypergraph.edges)
    groups = list(map(hypergraph.edges.members, edges))
    pairs: list[dict[str, Any]] = []
    if isinstance(hypergraph, xgi.DiHypergraph):
        for (tail, head), group in zip(map(hypergraph.edges.dimembers, edges), groups, strict=True):
            pairs += [_direction(node in tail, node in head) for node in group]
    return assemble(
        np.repeat(ids.as_array(edges), list(map(len, groups))),
        ids.as_array(chain.from_iterable(groups)),
        nodes,
        edges,
        ([hypergraph.nodes[id] for id in nodes], [hypergraph.edges[id] for id in edges], pairs),
        dict(getattr(hypergraph, "_net_attr", {})),  # xgi has no public way to list these
    )


def _direction(tail: bool, head: bool) -> dict[str, Any]:
    """A node on both sides is kept as the HIF reader keeps it."""
    from hypergraph_ssl.io.formats.hif.schema import REPEATS

    also = {REPEATS: [{"direction": "head"}]} if tail and head else {}
    return {"direction": "tail" if tail else "head", **also}
