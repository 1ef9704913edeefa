"""How well classes of nodes fit the hyperedges."""

from typing import Literal, TypeAlias

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_choice, check_positive
from hypergraph_ssl.analysis.classes import NodeClasses, class_codes
from hypergraph_ssl.analysis.credits import credit, expected_credit, weight_by_size
from hypergraph_ssl.analysis.inputs import as_hypergraph, undirected
from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import connecting_by_edge
from hypergraph_ssl.core.types import GraphOrHypergraph

ModularityKind: TypeAlias = Literal["linear", "majority", "strict", "clique"]


def cut(
    hypergraph: GraphOrHypergraph, labels: NodeClasses, kind: Literal["whole", "clique"] = "whole"
) -> float:
    """The weight between classes.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx graph
        Its hyperedges count by their weights.
    labels : mapping or Series by node id, array-like of shape (n_nodes,), or list of sets
        The class of every node, or the nodes of every class.
    kind : {"whole", "clique"}, default="whole"
        With "whole", a hyperedge that holds several classes costs its weight. With "clique", the
        cost is the weight of the clique expansion's pairs that join different classes.

    Returns
    -------
    float
        The total cost.

    See Also
    --------
    normalized_cut : The clique cut, in proportion to each class's volume.

    Examples
    --------
    >>> H = Hypergraph([[0, 1], [0, 1, 2, 3]], weights=[1, 3])
    >>> cut(H, [0, 0, 0, 1]), cut(H, [0, 0, 0, 1], kind="clique")
    (3.0, 2.25)
    """
    check_choice(kind, "kind", "whole", "clique")
    is_graph = isinstance(undirected(hypergraph), Graph)  # which is its own clique expansion
    hypergraph = as_hypergraph(hypergraph)
    codes, _ = class_codes(hypergraph.nodes, labels)
    if kind == "clique" and not is_graph:
        boundaries, _ = _boundaries_and_volumes(hypergraph, codes)
        return float(boundaries.sum() / 2)
    n_classes = _sum_by_class(connecting_by_edge(hypergraph), codes).lengths()
    return float(hypergraph.weights[n_classes > 1].sum())


def normalized_cut(hypergraph: GraphOrHypergraph, labels: NodeClasses) -> float:
    """The sum over classes of the clique weight that leaves a class, over the class's volume.

    This is the cut of Zhou, Huang and Schölkopf: the sum, over classes, of the probability that
    the stationary random walk leaves in one step. A class without volume adds nothing.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx graph
        Its weights and incidence weights count as in the clique expansion.
    labels : mapping or Series by node id, array-like of shape (n_nodes,), or list of sets
        The class of every node, or the nodes of every class.

    Returns
    -------
    float
        From 0 to the number of classes. Less is a better fit.

    Examples
    --------
    >>> normalized_cut(Hypergraph([[0, 1], [1, 2], [2, 3]]), [0, 0, 1, 1])
    0.333...
    """
    is_graph = isinstance(undirected(hypergraph), Graph)
    hypergraph = as_hypergraph(hypergraph)
    codes, _ = class_codes(hypergraph.nodes, labels)
    boundaries, volumes = _boundaries_and_volumes(hypergraph, codes)
    if is_graph:  # a walk along a hyperedge of two nodes stays put half the time
        boundaries *= 2
    has_volume = volumes > 0
    return float((boundaries[has_volume] / volumes[has_volume]).sum())


def modularity(
    hypergraph: GraphOrHypergraph,
    labels: NodeClasses,
    kind: ModularityKind = "linear",
    *,
    resolution: float = 1.0,
) -> float:
    """The share of hyperedge weight inside classes, less that expected from the degrees alone.

    This is the modularity of Kamiński, Prałat and Théberge, which on a graph is Newman's.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx graph
        Its hyperedges count by their weights. Incidence weights count only for "clique".
    labels : mapping or Series by node id, array-like of shape (n_nodes,), or list of sets
        The class of every node, or the nodes of every class.
    kind : {"linear", "majority", "strict", "clique"}, default="linear"
        A hyperedge of d nodes, c of them in its commonest class, counts c/d if c > d/2
        ("linear"), 1 if c > d/2 ("majority"), or 1 if c = d ("strict"). "clique" is Newman's
        modularity of the clique expansion, which `communities` maximises by default.
    resolution : float, default=1.0
        The factor on the expected share.

    Returns
    -------
    float
        At most 1. More is a better fit, and chance gives about 0.

    See Also
    --------
    hypergraph_ssl.communities : The classes of the highest modularity.

    Examples
    --------
    >>> modularity(Hypergraph([[0, 1, 2], [3, 4, 5]]), [{0, 1, 2}, {3, 4, 5}], kind="strict")
    0.75
    """
    check_choice(kind, "kind", "linear", "majority", "strict", "clique")
    resolution = check_positive(resolution, "resolution")
    data = undirected(hypergraph)
    if isinstance(data, Graph):
        return _newman_modularity(data, labels, resolution)
    if kind == "clique":
        return _newman_modularity(data.clique_expansion(), labels, resolution)

    codes, _ = class_codes(data.nodes, labels)
    totals = weight_by_size(data)
    if not totals.any():
        raise ValueError("Modularity needs a hyperedge with a member and a positive weight.")

    # These arrays have an element for each class in each hyperedge.
    class_counts = _sum_by_class(data.by_edge.with_values(None), codes)
    edges = class_counts.entry_rows()
    counts = class_counts.entry_values()
    weights = data.weights[edges]

    observed = weights @ credit(counts, data.sizes()[edges], kind == "strict", kind == "linear")
    volumes = np.bincount(class_counts.indices, weights * counts)
    # Classes of equal volume are taken together, so that very many small ones cost little.
    distinct_volumes, n_classes = np.unique(volumes, return_counts=True)
    expected = expected_credit(totals, distinct_volumes / volumes.sum(), kind) @ n_classes
    return float((observed - resolution * expected) / totals.sum())


def homophily(hypergraph: GraphOrHypergraph, labels: NodeClasses) -> float:
    """The share of a hyperedge's pairs that agree, averaged over the hyperedges.

    Parameters
    ----------
    hypergraph : Hypergraph, Graph or networkx graph
        A hyperedge counts by its weight, and a pair within it by its incidence weights.
    labels : mapping or Series by node id, array-like of shape (n_nodes,), or list of sets
        The classes of some or all nodes. Only pairs of labelled nodes count.

    Returns
    -------
    float
        From 0 to 1, or NaN without a labelled pair. Chance gives about the sum of the squared
        class shares.

    Examples
    --------
    >>> homophily(Hypergraph([[0, 1], [1, 2, 3]]), {0: "x", 1: "x", 2: "y"})
    0.5
    """
    hypergraph = as_hypergraph(hypergraph)
    codes, _ = class_codes(hypergraph.nodes, labels, partial=True)
    by_edge = connecting_by_edge(hypergraph)
    labelled = by_edge.where((codes >= 0).take(by_edge.indices))
    # The square of a sum counts all ordered pairs, and also each member paired with itself.
    self_pairs = _sum_of_squares(labelled)
    all_pairs = labelled.sums() ** 2 - self_pairs
    agreeing_pairs = _sum_of_squares(_sum_by_class(labelled, codes)) - self_pairs
    has_pairs = all_pairs > 0
    if not has_pairs.any():
        return np.nan
    shares = agreeing_pairs[has_pairs] / all_pairs[has_pairs]
    return float(np.average(shares, weights=hypergraph.weights[has_pairs]))


def _sum_by_class(by_edge: CSR, codes: np.ndarray) -> CSR:
    """The hyperedges x classes matrix of the members' total incidence weights."""
    classes = codes.astype(by_edge.indices.dtype).take(by_edge.indices)
    shape = len(by_edge), codes.max(initial=0) + 1
    matrix = sp.csr_array((by_edge.entry_values().copy(), classes, by_edge.offsets.copy()), shape)
    matrix.sum_duplicates()
    return CSR.from_scipy(matrix)


def _sum_of_squares(matrix: CSR) -> np.ndarray:
    """Of each row's values."""
    return matrix.with_values(matrix.entry_values() ** 2).sums()


def _boundaries_and_volumes(
    hypergraph: Hypergraph, codes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each class, the clique weight from it to the other classes, and to all nodes."""
    by_class = _sum_by_class(hypergraph.by_edge, codes)
    edges = by_class.entry_rows()
    in_class = by_class.entry_values()
    in_edge = by_class.sums()[edges]
    scaled = in_class * hypergraph.weights[edges] / hypergraph.sizes()[edges]
    boundaries = np.bincount(by_class.indices, scaled * (in_edge - in_class))
    volumes = np.bincount(by_class.indices, scaled * in_edge)
    return boundaries, volumes


def _newman_modularity(graph: Graph, labels: NodeClasses, resolution: float) -> float:
    codes, _ = class_codes(graph.nodes, labels)
    degrees = graph.operator.degrees
    if not degrees.any():
        raise ValueError("Modularity needs two nodes that a positive weight joins.")
    pairs, cliques, weights = graph.operator.links()
    is_inside = codes[pairs.entry_rows()] == codes[pairs.indices]
    # The square of a sum counts all ordered pairs, and also each member paired with itself.
    in_cliques = _sum_of_squares(_sum_by_class(cliques, codes)) - _sum_of_squares(cliques)
    inside = pairs.entry_values() @ is_inside + weights @ in_cliques
    shares = np.bincount(codes, degrees) / degrees.sum()
    return float(inside / degrees.sum() - resolution * shares @ shares)
