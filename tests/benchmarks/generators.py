"""Random hypergraphs.

xgi has no whole shuffle, so it calls `random_edge_shuffle` on given random pairs of hyperedges,
five times for each hyperedge. That deals each membership again ten times, as often as ours swaps
it. Its block model gets the same expected degrees, sizes and memberships between classes.
"""

from math import comb

import numpy as np
import xgi

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from tests.benchmarks.harness import Row, data, timed
from tests.helpers import read_edges

TARGET = 10


def by_probability(n_nodes, probabilities):
    orders = [size - 1 for size in probabilities]
    ours, H = timed(lambda: analysis.erdos_renyi(n_nodes, probabilities, 0))
    theirs, peer = timed(
        lambda: xgi.fast_random_hypergraph(n_nodes, list(probabilities.values()), orders, seed=0)
    )
    expected = sum(p * comb(n_nodes, size) for size, p in probabilities.items())
    assert np.allclose([H.n_edges, peer.num_edges], expected, rtol=0.05)
    work = f"`erdos_renyi({n_nodes}, {probabilities})`, {H.n_edges:,} hyperedges"
    return Row(work, ours, "xgi", theirs, TARGET)


def degree_corrected(n_nodes=20_000, n_edges=50_000, size=4, n_classes=4, purity=0.8):
    degrees = 1 + np.random.default_rng(0).pareto(2.5, n_nodes)
    degrees *= n_edges * size / degrees.sum()
    ours, (H, classes) = timed(
        lambda: analysis.planted_partition(
            n_nodes, n_edges, size, n_classes, purity, 0, propensities=degrees
        )
    )
    mixing = purity * np.eye(n_classes) + (1 - purity) / n_classes
    arguments = (
        dict(enumerate(degrees.tolist())),
        dict.fromkeys(range(n_edges), size),
        classes.to_dict(),
        {edge: edge % n_classes for edge in range(n_edges)},
        mixing * n_edges * size / n_classes,
    )
    theirs, peer = timed(lambda: xgi.dcsbm_hypergraph(*arguments, seed=0))
    assert np.isclose(peer.edges.size.sum(), H.sizes().sum(), rtol=0.05)
    work = f"Degree-corrected planted partition, {n_edges * size:,} memberships"
    return Row(work, ours, "xgi", theirs, TARGET)


def shuffle(name):
    edges = read_edges(data(name))
    H = hs.Hypergraph(edges)
    peer = xgi.Hypergraph(edges)
    rng = np.random.default_rng(0)
    pairs = rng.integers(len(edges), size=(5 * len(edges), 2))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]].tolist()

    def shuffle_in_xgi():
        for first, second in pairs:
            peer.random_edge_shuffle(first, second, seed=rng)

    ours, shuffled = timed(lambda: analysis.shuffle(H, 0))
    theirs, _ = timed(shuffle_in_xgi)
    assert shuffled.sizes().tolist() == peer.edges.size.aslist()
    return Row(f"`shuffle`, {name}", ours, "xgi", theirs, TARGET)


def run():
    for n_nodes in 10, 10**4:  # This loads the kernels.
        analysis.shuffle(analysis.planted_partition(n_nodes, 10**5, propensities=1)[0])
    yield by_probability(300, {2: 0.2, 3: 0.002})
    yield by_probability(60, {4: 1})
    yield degree_corrected()
    for name in "contact-high-school", "senate-bills", "walmart-trips", "mushroom":
        yield shuffle(name)
