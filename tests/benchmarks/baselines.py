"""The baselines, and many label draws on one graph

Both sides get the finished graph and use their default tolerances.
"""

import numpy as np
import scipy.sparse as sp
from sklearn.datasets import load_digits

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, timed
from tests.benchmarks.labelling import agreement
from tests.helpers import draw_labels

RATES = 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8


def clusters(n=20_000):
    """Ten clusters in 8 dimensions. They overlap, since the peer needs a connected graph."""
    rng = np.random.default_rng(0)
    classes = rng.integers(0, 10, n)
    return rng.normal(size=(n, 8)) + 2 * rng.normal(size=(10, 8))[classes], classes


def baselines():
    import graphlearning as gl

    points, classes = clusters()
    graph, labels = hs.knn_graph(points, 10), draw_labels(classes, 0.02)
    G, known, ssl = gl.graph(sp.csr_matrix(graph.adjacency())), np.array(list(labels)), gl.ssl
    for title, method, peer in [
        ("Fractional Laplace, s=2", "fractional_laplace", ssl.laplace(G, order=2)),
        ("Poisson", "poisson", ssl.poisson(G)),
        ("WNLL", "wnll", ssl.laplace(G, reweighting="wnll")),
        (
            "Properly weighted",
            hs.methods.ProperlyWeighted(points=points),
            ssl.laplace(G, X=points, reweighting="properly"),
        ),
        ("p-Laplace", "p_laplace", ssl.plaplace(G)),
        ("Random walk", "random_walk", ssl.randomwalk(G)),
        ("Centred kernel", "centered_kernel", ssl.centered_kernel(G)),
        ("Sparse label propagation", "sparse_label_propagation", ssl.sparse_label_propagation(G)),
    ]:
        hs.label(graph, labels, method=method)
        ours, result = timed(lambda method=method: hs.label(graph, labels, method=method), budget=1)
        theirs, scores = timed(lambda peer=peer: peer.fit(known, classes[known]), budget=1)
        work = f"{title}, 20,000 generated points, k=10, 10 classes, 2% labels"
        yield Row(work, ours, "graphlearning", theirs, 3, note=agreement(result, scores))


def digits_column():
    """The column IP-QC with q=3."""
    import graphlearning as gl

    points, classes = load_digits(return_X_y=True)
    graphs = hs.epsilon_graphs(points, [100, 50, 25])
    energy, truth = hs.HOHLEnergy(graphs), dict(enumerate(classes.tolist()))
    draws = [draw_labels(classes, rate) for rate in RATES]

    def column():
        return hs.evaluate(graphs[0], truth, methods=energy, rates=RATES, trials=100)

    def afresh(labels):
        return hs.label(graphs[0], labels, method=energy)

    matrix = sp.csr_matrix(energy.operator.dense())

    def graphlearning(labels):
        scores, free = np.zeros((len(classes), 10)), np.ones(len(classes), bool)
        scores[list(labels), list(labels.values())], free[list(labels)] = 1, False
        b, A = -(matrix @ scores)[free], matrix[free][:, free]
        M = sp.diags(A.diagonal() ** -0.5, format="csr")
        scores[free] = M @ gl.utils.conjgrad(M @ A @ M, M @ b, tol=1e-5)
        return scores

    afresh(draws[0])
    ours, _ = timed(column, repeats=2, budget=6)
    work = "One column of the digits table (IP-QC, q=3), 7 rates x 100 trials"
    note = "peer timed on one trial a rate, times 100"
    for peer, solve in [
        ("graphlearning's CG on the finished matrix, for each trial", graphlearning),
        ("our own `label`, for each trial", afresh),
    ]:
        theirs, _ = timed(lambda solve=solve: list(map(solve, draws)), repeats=1)
        yield Row(work, ours, peer, 100 * theirs, 20, note=note)


def run():
    yield from baselines()
    yield from digits_column()
