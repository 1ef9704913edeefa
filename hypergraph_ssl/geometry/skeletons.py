"""The skeletons of a geometric hypergraph, without its hyperedges."""

from typing import Any, Literal

from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.geometry import cliques
from hypergraph_ssl.geometry.graphs import as_graph, epsilon_graph, pair_weights
from hypergraph_ssl.geometry.neighbors import Metric
from hypergraph_ssl.geometry.weights import Kernel


def geometric_skeletons(
    points: Any,
    eps: float,
    max_size: int = 3,
    kernel: Kernel = "gaussian",
    *,
    weights: Literal["binary", "sum", "clique"] = "binary",
    metric: Metric = "euclidean",
    box: Any = None,
) -> list[Graph]:
    """The skeletons of sizes 2 to ``max_size`` of `geometric_hypergraph`, listing no hyperedge.

    Each takes at most the memory of the ε-graph. `HOHLEnergy` accepts the list.

    Parameters
    ----------
    weights
        As for `Hypergraph.skeleton`. With "binary" the kernel's values play no part, and from
        about 30 neighbours a point nearly every pair is in every small skeleton. With "sum" a
        pair has the total product weight of its hyperedges.

    Examples
    --------
    >>> geometric_skeletons([[0], [1], [2], [4]], eps=2)
    [<Graph: 4 nodes, 4 edges>, <Graph: 4 nodes, 3 edges>]
    """
    if weights not in ("binary", "sum", "clique"):
        raise ValueError(f"weights must be 'binary', 'sum' or 'clique', not {weights!r}.")
    max_size = check_count(max_size, "max_size", 2)
    graph = epsilon_graph(points, eps, kernel=kernel, metric=metric, box=box)
    pairs, skeletons = pair_weights(graph), []
    for size in range(max_size, 1, -1):  # the costliest first, in case it is refused
        rows = (cliques.covered_pairs if weights == "binary" else cliques.pair_sums)(pairs, size)
        if weights == "clique":
            rows = rows.with_values(rows.entry_values() / size)
        skeletons.append(as_graph(rows, graph.nodes))
    return skeletons[::-1]
