"""How well classes of nodes fit the hyperedges."""

from typing import Literal, TypeAlias

import numpy as np
import scipy.sparse as sp
from scipy.special import bdtrc as binomial_tail

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.analysis.classes import NodeClasses, class_codes
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.internal import connecting_by_edge

ModularityKind: TypeAlias = Literal["linear", "majority", "strict"]


def cut(
    hypergraph: Hypergraph, labels: NodeClasses, kind: Literal["whole", "clique"] = "whole"
) -> float:
    """The weight between classes.

    Parameters
    ----------
    hypergraph : Hypergraph
        Its hyperedges count by their weights.
    labels : mapping or Series by node id, or array-like of shape (n_nodes,)
        The class of every node.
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
    codes, _ = class_codes(hypergraph, labels)
    if kind == "clique":
        boundaries, _ = _boundaries_and_volumes(hypergraph, codes)
        return float(boundaries.sum() / 2)
    n_classes = _sum_by_class(connecting_by_edge(hypergraph), codes).lengths()
    return float(hypergraph.weights[n_classes > 1].sum())


def normalized_cut(hypergraph: Hypergraph, labels: NodeClasses) -> float:
    """The sum over classes of the clique weight that leaves a class, over the class's volume.

    This is the cut of Zhou, Huang and Schölkopf: the sum, over classes, of the probability that
    the stationary random walk leaves in one step. A class without volume adds nothing.

    Parameters
    ----------
    hypergraph : Hypergraph
        Its weights and incidence weights count as in the clique expansion.
    labels : mapping or Series by node id, or array-like of shape (n_nodes,)
        The class of every node.

    Returns
    -------
    float
        From 0 to the number of classes. Less is a better fit.

    Examples
    --------
    >>> normalized_cut(Hypergraph([[0, 1], [1, 2], [2, 3]]), [0, 0, 1, 1])
    0.333...
    """
    codes, _ = class_codes(hypergraph, labels)
    boundaries, volumes = _boundaries_and_volumes(hypergraph, codes)
    has_volume = volumes > 0
    return float((boundaries[has_volume] / volumes[has_volume]).sum())


def modularity(
    hypergraph: Hypergraph, labels: NodeClasses, kind: ModularityKind = "linear"
) -> float:
    """The share of hyperedge weight inside classes, less that expected from the degrees alone.

    This is the modularity of Kamiński, Prałat and Théberge, which on a graph is Newman's.

    Parameters
    ----------
    hypergraph : Hypergraph
        Its hyperedges count by their weights, but incidence weights are ignored.
    labels : mapping or Series by node id, or array-like of shape (n_nodes,)
        The class of every node.
    kind : {"linear", "majority", "strict"}, default="linear"
        A hyperedge of d nodes, c of them in its commonest class, counts c/d if c > d/2
        ("linear"), 1 if c > d/2 ("majority"), or 1 if c = d ("strict").

    Returns
    -------
    float
        At most 1. More is a better fit, and chance gives about 0.

    Examples
    --------
    >>> modularity(Hypergraph([[0, 1, 2], [3, 4, 5]]), [0, 0, 0, 1, 1, 1], kind="strict")
    0.75
    """
    check_choice(kind, "kind", "linear", "majority", "strict")
    codes, _ = class_codes(hypergraph, labels)
    sizes = hypergraph.sizes()
    weight_by_size = np.bincount(sizes, hypergraph.weights)
    weight_by_size[:1] = 0  # Empty hyperedges do not count.
    if not weight_by_size.any():
        raise ValueError("Modularity needs a hyperedge with a member and a positive weight.")

    # These arrays have an element for each class in each hyperedge.
    class_counts = _sum_by_class(hypergraph.by_edge.with_values(None), codes)
    edges = class_counts.entry_rows()
    counts = class_counts.entry_values()
    weights = hypergraph.weights[edges]

    observed = weights @ _credit(counts, sizes[edges], kind)
    volumes = np.bincount(class_counts.indices, weights * counts)
    expected = _expected_credit(weight_by_size, volumes, kind)
    return float((observed - expected) / weight_by_size.sum())


def homophily(hypergraph: Hypergraph, labels: NodeClasses) -> float:
    """The share of a hyperedge's pairs that agree, averaged over the hyperedges.

    Parameters
    ----------
    hypergraph : Hypergraph
        A hyperedge counts by its weight, and a pair within it by its incidence weights.
    labels : mapping or Series by node id, or array-like of shape (n_nodes,)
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
    codes, _ = class_codes(hypergraph, labels, partial=True)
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


def _credit(counts: np.ndarray, sizes: np.ndarray, kind: ModularityKind) -> np.ndarray:
    """How far a hyperedge counts as inside a class that has so many of its members."""
    if kind == "strict":
        return counts == sizes
    is_majority = 2 * counts > sizes
    return is_majority if kind == "majority" else np.where(is_majority, counts / sizes, 0)


def _expected_credit(
    weight_by_size: np.ndarray, volumes: np.ndarray, kind: ModularityKind
) -> float:
    """The mean weighted `_credit` if each member's class were drawn in proportion to its volume."""
    # Classes of equal volume are taken together, so that very many small ones cost little.
    distinct_volumes, n_classes = np.unique(volumes, return_counts=True)
    p = np.minimum(distinct_volumes / (distinct_volumes @ n_classes), 1)
    sizes = np.flatnonzero(weight_by_size)
    d = sizes[:, None]
    # A class's count c is binomial, and binomial_tail(k, d, p) is the probability that c > k.
    if kind == "strict":
        credit = p**d
    elif kind == "majority":
        credit = binomial_tail(d // 2, d, p)
    else:
        # This is the mean of c/d over c > d/2, since (c/d) B(c; d, p) = p B(c − 1; d − 1, p).
        credit = p * binomial_tail(d // 2 - 1, d - 1, p)
    return weight_by_size[sizes] @ credit @ n_classes
