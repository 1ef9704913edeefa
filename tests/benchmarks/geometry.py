"""Point clouds: neighbours, equation 4 and true HOHL

All points are generated.
"""

import gc
from functools import partial
from itertools import combinations
from math import prod

import numpy as np
import scipy.sparse as sp

import hypergraph_ssl as hs
from hypergraph_ssl.geometry.neighbors import nearest
from tests.benchmarks.harness import Row, isolated, process_memory, timed


def cube(n, neighbours):
    """Uniform points in 3-D, and the radius that holds so many others on average."""
    points = np.random.default_rng(0).random((n, 3))
    return points, (neighbours / n * 3 / (4 * np.pi)) ** (1 / 3)


def blobs(n, dimension, intrinsic):
    """Ten clusters near a subspace of the intrinsic dimension."""
    rng = np.random.default_rng(0)
    latent = rng.normal(size=(10, intrinsic))[rng.integers(10, size=n)]
    latent += rng.normal(size=(n, intrinsic))
    points = latent @ rng.normal(size=(intrinsic, dimension)) + rng.normal(size=(n, dimension))
    return points.astype(np.float32)


def documents(n, length, words=50_000, topics=500):
    """Tf-idf rows: half of the words follow Zipf's law, half that of the document's topic."""
    from sklearn.feature_extraction.text import TfidfTransformer

    rng = np.random.default_rng(0)
    common, rank = ((top ** rng.random((n, length))).astype(int) - 1 for top in (words, 2_000))
    topical = rng.integers(words, size=(topics, 2_000))[rng.integers(topics, size=(n, 1)), rank]
    chosen = np.where(rng.random((n, length)) < 0.5, common, topical).ravel()
    counts = sp.csr_array((np.ones(n * length), (np.arange(n).repeat(length), chosen)), (n, words))
    return TfidfTransformer(sublinear_tf=True).fit_transform(counts)


def networkx_cliques(graph, max_size):
    import networkx as nx

    links, weights = graph._adj, []
    for clique in nx.enumerate_all_cliques(graph):
        if len(clique) > max_size:
            break
        if len(clique) > 1:
            weights.append(prod(links[i][j]["weight"] for i, j in combinations(clique, 2)))
    return weights


def equation_4():
    points, eps = cube(21_500, 30)
    hs.geometric_hypergraph(points[:5_000], 2 * eps, 4)
    ours, hypergraph = timed(lambda: hs.geometric_hypergraph(points, eps, 4))
    graph = hs.to_networkx(hs.epsilon_graph(points, eps))
    gc.disable()  # the collector would take most of the peer's time
    theirs, weights = timed(lambda: networkx_cliques(graph, 4), repeats=1)
    gc.enable()
    assert len(weights) == hypergraph.n_edges
    assert np.isclose(sum(weights), hypergraph.weights.sum())
    work = f"Equation 4 up to size 4, {hypergraph.n_edges:,} hyperedges"
    note = "networkx is given the ε-graph; we build it"
    yield Row(work, ours, "networkx cliques + products", theirs, 100, note=note)


def true_hohl():
    """The seconds for product-weighted skeletons, binary ones and a solve; then the megabytes."""
    for n in 10_000, 100_000:  # the first is a warm-up
        points, eps = cube(n, 31)
        build = partial(hs.geometric_skeletons, points, eps, 4)
        weighted = timed(partial(build, weights="sum"), 1)[0]
        binary, skeletons = timed(build, 1)
        fixed = dict(enumerate(np.eye(8)[(points[: n // 50] > 0.5) @ [1, 2, 4]]))
        solve = timed(partial(hs.minimize, hs.HOHLEnergy(skeletons), fixed), 1)[0]
    return weighted, binary, solve, process_memory()


def hohl():
    weighted, binary, solve, memory = isolated(true_hohl)
    note = f"skeletons {binary:.2f} s; 8 classes, 2% labels, residual 1e-8"
    yield Row("True HOHL, q=3, 100,000 points in 3-D, 30 neighbours", binary + solve, note=note)
    yield Row("The same: peak memory of the process", memory, unit="MB", at_most=2_000)
    yield Row("Its product-weighted skeletons", weighted)


def exact():
    import faiss
    from sklearn.neighbors import NearestNeighbors

    def flat(points, k):
        index = faiss.IndexFlatL2(points.shape[1])
        index.add(points)
        return index.search(points, k + 1)

    def sklearn(points, k):
        return NearestNeighbors(n_neighbors=k, n_jobs=-1).fit(points).kneighbors()

    for points, k, name, peers in [
        (cube(200_000, 0)[0], 10, "200,000 x 3", [sklearn]),
        (blobs(70_000, 20, 20), 30, "70,000 x 20", [flat, sklearn]),
        (blobs(10_000, 784, 20), 10, "10,000 x 784", [flat, sklearn]),
        (documents(10_000, 80), 10, "10,000 sparse tf-idf rows", [sklearn]),
    ]:
        nearest(points[:5_000], k)
        ours, _ = timed(partial(nearest, points, k))
        for peer in peers:
            theirs, _ = timed(partial(peer, points, k), repeats=1)
            label = "faiss, single precision" if peer is flat else "scikit-learn"
            yield Row(f"Exact neighbours, {name}, k={k}", ours, label, theirs)


def approximate(k=15):
    for points, name in [
        (blobs(200_000, 128, 20), "200,000 x 128"),
        (documents(200_000, 40), "200,000 sparse tf-idf rows"),
    ]:
        nearest(points[:10_000], k, search="descent")
        ours, (_, distances) = timed(partial(nearest, points, k, approximate=True), repeats=1)
        truth = nearest(points, k + 1, queries=points[:1_000])[1]
        recall = 100 * (distances[:1_000] <= truth[:, -1:] * (1 + 1e-9)).mean()
        yield Row(f"Approximate neighbours, {name}, k={k}", ours)
        yield Row("The same: recall on 1,000 rows", recall, unit="%")


def p_energy():
    points, eps = cube(20_000, 20)
    for p in 1.5, 4:
        energy = hs.PEnergy(points, p, eps=eps, coefficients=[1, 1])
        seconds, solution = timed(partial(hs.minimize, energy, {0: 0, 1: 1}), repeats=2)
        work = f"p-energy, p={p}, sizes 2 and 3, 20,000 points in 3-D"
        yield Row(work, seconds, note=f"{solution.iterations} Newton steps")


def run():
    for part in equation_4, hohl, exact, approximate, p_energy:
        yield from part()
