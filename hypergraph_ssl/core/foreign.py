"""Other libraries' graphs, recognised without importing those libraries."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

import scipy.sparse as sp

from hypergraph_ssl._utils.arrays import PANDAS_TYPES

if TYPE_CHECKING:
    import networkx as nx

_CONVERSIONS = {
    "networkx": "Use Hypergraph(graph.edges), from_cliques or from_networkx.",
    "xgi": "Convert the hypergraph with from_xgi.",
    "hypernetx": "Convert the hypergraph with from_hypernetx.",
    "hypergraphx": "Use Hypergraph(h.get_edges(), h.get_weights(), h.get_nodes()).",
    "torch_geometric": "Convert its hyperedge index with from_hyperedge_index.",
}


def graph_library(value: object) -> str | None:
    """The graph library that defines a value's type or one of its bases. Arrays have none."""
    if hasattr(type(value), "__array__"):
        return None
    packages = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((package for package in packages if package in _CONVERSIONS), None)


def is_networkx(value: object) -> TypeGuard[nx.Graph]:
    """Whether a value is a networkx graph of any class."""
    return graph_library(value) == "networkx" and hasattr(value, "is_directed")


def networkx_matrix(graph: nx.Graph, weight: str | None = "weight") -> sp.csr_array:
    """The adjacency matrix in the graph's own node order. Parallel edges add up."""
    import networkx as nx

    if len(graph) == 0:  # networkx refuses a graph without nodes
        return sp.csr_array((0, 0))
    return nx.to_scipy_sparse_array(graph, dtype=float, weight=weight)


def refuse_graph(value: object, expected: str) -> None:
    """Refuse a whole graph or hypergraph, which may iterate over anything, such as its nodes."""
    if isinstance(value, PANDAS_TYPES):  # their labels are attributes too
        return
    has_both_sides = hasattr(value, "nodes") and hasattr(value, "edges")
    if has_both_sides or graph_library(value) in ("hypergraphx", "torch_geometric"):
        raise wrong_type(value, expected)


def refuse_view(value: object, name: str) -> None:
    """Refuse a view such as ``graph.nodes(data="club")``, whose items are (node, value) pairs."""
    if graph_library(value):
        raise TypeError(
            f"The {name} are a {type(value).__name__}, which would be misread as a sequence. "
            "Pass a dict by node id, such as dict(graph.nodes(data='name'))."
        )


def wrong_type(value: object, expected: str) -> TypeError:
    """The error for a value of the wrong type, with the way to convert it if there is one."""
    package = type(value).__module__.partition(".")[0]
    name = f"{package}.{type(value).__name__}".removeprefix("builtins.")
    advice = _CONVERSIONS.get(graph_library(value) or "", "")
    return TypeError(f"Expected {expected}, not a {name}. {advice}".rstrip())
