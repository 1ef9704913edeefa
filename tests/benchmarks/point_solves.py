"""Laplace and multiscale learning on generated point clouds

The graphs are given to both sides, and their search is not timed.
"""

import numpy as np
import scipy.sparse as sp

import hypergraph_ssl as hs
from hypergraph_ssl.geometry.graphs import knn_graphs
from tests.benchmarks.harness import Row, peak_memory, timed
from tests.benchmarks.labelling import agreement
from tests.helpers import draw_labels


def clusters(n=70_000):
    """Ten touching clusters in 20 dimensions, each long in a few directions of its own."""
    rng = np.random.default_rng(0)
    classes = rng.integers(0, 10, n)
    points = rng.normal(size=(n, 20)) * 0.8 ** np.arange(20)
    for c in range(10):
        turn = np.linalg.qr(rng.normal(size=(20, 20)))[0]
        points[classes == c] = points[classes == c] @ turn + 0.3 * rng.normal(size=20)
    return points.astype(np.float32), classes


def graphlearning_multiscale(matrices, labels):
    """Explicit powers, then the steps of graphlearning's Laplace learning."""
    import graphlearning as gl

    L1, L2, L3 = matrices
    A = L1 + 4 * (L2 @ L2) + 9 * (L3 @ L3 @ L3)
    known, scores = np.array(list(labels)), np.zeros((A.shape[0], 10))
    scores[known, list(labels.values())] = 1
    free = np.setdiff1d(np.arange(A.shape[0]), known)
    b, A = -(A @ scores)[free], A[free][:, free]
    M = sp.diags_array(A.diagonal() ** -0.5)
    scores[free] = M @ gl.utils.conjgrad(M @ A @ M, M @ b, tol=1e-5)
    return scores


def scipy_matrix_free(matrices, fixed):
    L1, L2, L3 = matrices
    start, free = np.zeros(L1.shape[0]), np.ones(L1.shape[0])
    start[list(fixed)], free[list(fixed)] = list(fixed.values()), 0

    def product(v):
        return free * (L1 @ v + 4 * (L2 @ (L2 @ v)) + 9 * (L3 @ (L3 @ (L3 @ v))))

    jacobi = sp.diags_array(1 / (L1.diagonal() + 4 * L2.diagonal() ** 2 + 9 * L3.diagonal() ** 3))
    A = sp.linalg.LinearOperator(L1.shape, product, dtype=float)
    return start + sp.linalg.cg(A, -product(start), rtol=1e-8, M=jacobi)[0]


def run():
    import graphlearning as gl

    points, classes = clusters()
    graphs, labels = knn_graphs(points, [30, 20, 10]), draw_labels(classes, 0.02)
    W, known = graphs[0].adjacency(), np.array(list(labels))
    ours, result = timed(lambda: hs.label(graphs[0], labels, method="laplace"), budget=9)
    theirs, scores = timed(lambda: gl.ssl.laplace(W).fit(known, classes[known]), budget=4)
    work = "Laplace, 70,000 points, k=30, 10 classes, 2% labels"
    yield Row(work, ours, "graphlearning", theirs, 8, note=agreement(result, scores))

    def multiscale():
        return hs.label(graphs[0], labels, method=hs.HOHLEnergy(graphs))

    matrices, run = [graph.laplacian() for graph in graphs], []
    ours, result = timed(multiscale, budget=4)
    memory = peak_memory(
        lambda: run.extend(timed(lambda: graphlearning_multiscale(matrices, labels), 1))
    )
    peer, note = "explicit powers + graphlearning's CG", agreement(result, run[1])
    yield Row("Multiscale, k = 30, 20, 10, on the same", ours, peer, run[0], 40, note=note)
    held = sum(L.data.nbytes + L.indices.nbytes for L in matrices) / 1e6
    ours = held * 4 / 3 + peak_memory(multiscale)  # we keep the weights in two precisions
    yield Row("Its memory, graphs included", ours, peer, held + memory, 5, "MB")

    points = np.random.default_rng(0).random((50_000, 2))
    graphs, fixed = knn_graphs(points, [30, 20, 10]), {i: float(i % 2) for i in range(10)}
    ours, found = timed(lambda: hs.minimize(hs.HOHLEnergy(graphs), fixed, tol=1e-8), budget=5)
    matrices = [graph.laplacian() for graph in graphs]
    theirs, values = timed(lambda: scipy_matrix_free(matrices, fixed))
    work = "Multiscale, 50,000 points in 2-D, 10 labels, one column, to 1e-8"
    note = f"values differ by {np.abs(values - found.values).max():.0e}"
    yield Row(work, ours, "matrix-free Jacobi CG in scipy", theirs, 10, note=note)
