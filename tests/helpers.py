"""Generated and real inputs for tests and benchmarks."""

from itertools import combinations

import numpy as np

import hypergraph_ssl as hs


def random_edges(rng, n=12, m=9, largest=5):
    """Hyperedges on 0..n-1, empty and one-node ones among them."""
    return [rng.permutation(n)[: rng.integers(largest + 1)].tolist() for _ in range(m)]


def random_hypergraph(seed, n=12, m=9, largest=5):
    """A weighted hypergraph on 0..n-1, with its hyperedges as lists."""
    rng = np.random.default_rng(seed)
    edges = random_edges(rng, n, m, largest)
    weights = rng.uniform(0.2, 3, m) * (rng.random(m) > 0.1)
    return hs.Hypergraph(edges, weights, range(n)), edges


def with_incidence_weights(seed, n=12, m=9):
    """Such a hypergraph, with incidence weights from 0 to 3."""
    H, _ = random_hypergraph(seed, n, m)
    rng = np.random.default_rng(seed)
    return H.reweight(incidence_weights=rng.integers(4, size=H.sizes().sum()))


def clique_matrix(edges, weights, n):
    """The clique expansion, pair by pair."""
    matrix = np.zeros((n, n))
    for edge, weight in zip(edges, weights, strict=True):
        for i, j in combinations(edge, 2):
            matrix[i, j] += weight / len(edge)
    return matrix + matrix.T


def laplacian(adjacency):
    return np.diag(adjacency.sum(axis=1)) - adjacency


def read_edges(folder):
    """A public data set's hyperedges as lists of integers."""
    lines = (folder / "hyperedges.txt").read_text().split()
    return [list(map(int, line.split(","))) for line in lines]


def read_classes(folder):
    """A public data set's classes, numbered from 0."""
    return np.unique((folder / "labels.txt").read_text().splitlines(), return_inverse=True)[1]


def draw_labels(classes, rate, seed=0):
    """A share of each class, at least one node, as a mapping."""
    rng = np.random.default_rng(seed)
    groups = [np.flatnonzero(classes == c) for c in np.unique(classes)]
    known = np.concatenate([rng.permutation(g)[: max(1, int(rate * len(g)))] for g in groups])
    return dict(zip(known.tolist(), classes[known].tolist(), strict=True))
