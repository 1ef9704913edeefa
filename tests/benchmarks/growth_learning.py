"""Learning on 20,000 and on 200,000 generated nodes

Unless a row says otherwise: hyperedges of 3 nodes, 5 random classes and 1% labels. Ten times
the time would be linear.
"""

import numpy as np
import pandas as pd

import hypergraph_ssl as hs
from tests.benchmarks.growth import SHAPES
from tests.benchmarks.harness import Row, timed


def labels(H, rng, classes=5, share=0.01):
    nodes = rng.permutation(H.nodes)[: max(classes, int(share * H.n_nodes))]
    return pd.Series(np.arange(len(nodes)) % classes, nodes)


def cases(n):
    rng = np.random.default_rng(0)
    for shape, make in SHAPES.items():
        H = hs.Hypergraph(make(n, rng))
        yield f"`label`, {shape}", hs.label, H, labels(H, rng)
    H = hs.analysis.planted_partition(n, 2 * n, 3, 5, random_state=0)[0]
    uneven = H.reweight(10 ** rng.uniform(-6, 6, H.n_edges))
    yield "`label`, weights over twelve orders", hs.label, uneven, labels(H, rng)
    yield "`label`, 2 classes, one label each", hs.label, H, labels(H, rng, 2, 0)
    yield "`label`, 500 classes, one label each", hs.label, H, labels(H, rng, 500, 0)
    yield "`label`, 80% labelled", hs.label, H, labels(H, rng, share=0.8)
    yield "`regress`", hs.regress, H, labels(H, rng)
    yield "`suggest`", hs.suggest, H, labels(H, rng)
    yield "`cluster`", hs.cluster, H, 5


def run():
    for (work, function, *small), (_, _, *large) in zip(cases(20_000), cases(200_000), strict=True):
        first = timed(lambda: function(*small), 2, budget=5)[0]  # noqa: B023
        second = timed(lambda: function(*large), 1)[0]  # noqa: B023
        yield Row(work, second, note=f"{second / first:.0f} times the {first:.2g} s of the smaller")
