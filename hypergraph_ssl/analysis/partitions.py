"""How well classes of nodes fit the hyperedges.

Each function takes ``labels`` as a mapping or Series by node id, or as a sequence in node order.
"""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import bdtrc

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.checks import check_choice
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph


def cut(hypergraph: Hypergraph, labels: Any, kind: Literal["whole", "clique"] = "whole") -> float:
    """The weight between classes.

    With "whole", a hyperedge that holds several classes costs its weight. With "clique", the
    cost is the weight of the clique expansion's pairs that join different classes.

    Examples
    --------
    >>> H = Hypergraph([[0, 1], [0, 1, 2, 3]], weights=[1, 3])
    >>> cut(H, [0, 0, 0, 1]), cut(H, [0, 0, 0, 1], kind="clique")
    (3.0, 2.25)
    """
    check_choice(kind, "kind", "whole", "clique")
    if kind == "clique":
        return float(_boundaries(hypergraph, labels)[0].sum() / 2)
    codes = class_codes(hypergraph, labels)[0]
    mixed = _tally(hypergraph._connecting, codes).lengths() > 1
    return float(hypergraph.weights[mixed].sum())


def normalized_cut(hypergraph: Hypergraph, labels: Any) -> float:
    """The sum over classes of the clique weight that leaves a class, over the class's volume.

    This is the cut of Zhou, Huang and Schölkopf: the sum, over classes, of the probability that
    the stationary random walk leaves in one step. A class without volume adds nothing.

    Examples
    --------
    >>> normalized_cut(Hypergraph([[0, 1], [1, 2], [2, 3]]), [0, 0, 1, 1])
    0.333...
    """
    boundaries, volumes = _boundaries(hypergraph, labels)
    return float((boundaries[volumes > 0] / volumes[volumes > 0]).sum())


def modularity(
    hypergraph: Hypergraph, labels: Any, kind: Literal["linear", "majority", "strict"] = "linear"
) -> float:
    """The share of hyperedge weight inside classes, less that expected from the degrees alone.

    This is the modularity of Kamiński, Prałat and Théberge, which on a graph is Newman's. It
    counts members, whatever their incidence weights.

    Parameters
    ----------
    hypergraph, labels
    kind
        A hyperedge of d nodes, c of them in its commonest class, counts c/d if c > d/2
        ("linear"), 1 if c > d/2 ("majority"), or 1 if c = d ("strict").

    Examples
    --------
    >>> modularity(Hypergraph([[0, 1, 2], [3, 4, 5]]), [0, 0, 0, 1, 1, 1], kind="strict")
    0.75
    """
    check_choice(kind, "kind", "linear", "majority", "strict")
    codes = class_codes(hypergraph, labels)[0]
    tally = _tally(hypergraph.by_edge.with_values(None), codes)
    owners, counts, sizes = tally.entry_rows(), tally.entry_values(), hypergraph.sizes()
    weights, d = hypergraph.weights[owners], sizes[owners]
    if not weights.any():
        raise ValueError("Modularity needs a hyperedge with a member and a positive weight.")
    inside = counts == d if kind == "strict" else 2 * counts > d
    observed = weights @ (inside * counts / d if kind == "linear" else inside)

    volumes, repeats = np.unique(np.bincount(tally.indices, weights * counts), return_counts=True)
    p = np.minimum(volumes / (volumes @ repeats), 1)
    by_size = np.bincount(sizes, hypergraph.weights)
    d = np.flatnonzero(by_size[1:])[:, None] + 1
    if kind == "linear":  # the mean of c/d over c > d/2 is a binomial tail again
        chances = p * bdtrc(d // 2 - 1, d - 1, p)
    else:
        chances = p**d if kind == "strict" else bdtrc(d // 2, d, p)
    return float((observed - by_size[d[:, 0]] @ chances @ repeats) / by_size[1:].sum())


def homophily(hypergraph: Hypergraph, labels: Any) -> float:
    """The share of a hyperedge's pairs that agree, averaged over hyperedges by weight.

    ``labels`` may leave nodes out, and only labelled pairs count; without any, the result is NaN.
    A pair counts by its incidence weights. Chance gives about the sum of the squared class shares.

    Examples
    --------
    >>> homophily(Hypergraph([[0, 1], [1, 2, 3]]), {0: "x", 1: "x", 2: "y"})
    0.5
    """
    codes = class_codes(hypergraph, labels, partial=True)[0]
    rows = hypergraph._connecting
    rows = rows.where((codes >= 0).take(rows.indices))
    tally = _tally(rows, codes)
    squares = rows.with_values(rows.entry_values() ** 2).sums()
    pairs = rows.sums() ** 2 - squares
    agreeing = tally.with_values(tally.entry_values() ** 2).sums() - squares
    if not (counted := pairs > 0).any():
        return np.nan
    return float(
        np.average(agreeing[counted] / pairs[counted], weights=hypergraph.weights[counted])
    )


def class_codes(
    hypergraph: Hypergraph, labels: Any, partial: bool = False
) -> tuple[np.ndarray, pd.Index]:
    """Each node's class as a number, or −1 if ``partial`` lets it have none, and the classes."""
    check_hypergraph(hypergraph)
    nodes, labels = hypergraph.nodes, unwrap(labels)
    foreign.refuse_view(labels, "labels")
    if isinstance(labels, Mapping | pd.Series):
        places = ids.locate(nodes, ids.as_index(labels.keys(), "node"))
        if isinstance(labels, pd.Series):  # beside a gap, integer classes would become floats
            places, values = places[labels.notna()], ids.as_array(labels.dropna())
        else:
            values = ids.as_array(labels.values())
    elif np.iterable(labels) and ids.has_order(labels):
        places, values = np.arange(len(nodes)), ids.as_array(labels)
    else:
        raise TypeError(
            f"Expected labels by node id or in node order, not a {type(labels).__name__}."
        )
    if len(values) != len(places):
        raise ValueError(f"Got {len(values):,} labels for {len(nodes):,} nodes.")
    codes = np.full(len(nodes), -1)
    codes[places], classes = ids.factorize(values)
    if not partial and codes.min(initial=0) < 0:
        raise ValueError(
            f"Node {ids.show(nodes[codes.argmin()])} has no label. Label every node, or first "
            "restrict the hypergraph to the labelled ones."
        )
    return codes, classes


def _tally(rows: CSR, codes: np.ndarray) -> CSR:
    """The sum of each row's values in each class."""
    classes = codes.astype(rows.indices.dtype).take(rows.indices)
    shape = len(rows), codes.max(initial=0) + 1
    matrix = sp.csr_array((rows.entry_values().copy(), classes, rows.offsets.copy()), shape)
    matrix.sum_duplicates()
    return CSR.from_scipy(matrix)


def _boundaries(hypergraph: Hypergraph, labels: Any) -> tuple[np.ndarray, np.ndarray]:
    """For each class, the clique weight from it to the others, and to all nodes."""
    codes = class_codes(hypergraph, labels)[0]
    tally = _tally(hypergraph.by_edge, codes)
    owners, inside = tally.entry_rows(), tally.entry_values()
    mass = inside * hypergraph.weights[owners] / hypergraph.sizes()[owners]
    totals = tally.sums()[owners]
    return (
        np.bincount(tally.indices, mass * (totals - inside)),
        np.bincount(tally.indices, mass * totals),
    )
