"""The random walk, by brute force."""

import networkx as nx
import numpy as np
import pytest

from hypergraph_ssl import analysis


def walk_weights(tails, heads, weights, lazy=True):
    """Each row is in proportion to a step's probabilities. The sides are nodes x hyperedges."""
    matrix = np.zeros((len(tails), len(tails)))
    for node, edge in zip(*np.nonzero(tails), strict=True):
        members = heads[:, edge] * (lazy | (np.arange(len(heads)) != node))
        matrix[node] += weights[edge] * members / (members.sum() or 1)
    return matrix


def check_walk(data, matrix, **options):
    """The transition matrix, PageRank and the walks all follow these `walk_weights`."""
    n = len(matrix)
    steps = matrix + np.diag(matrix.sum(axis=1) == 0)
    steps /= steps.sum(axis=1, keepdims=True)
    found = analysis.transition_matrix(data, **options)
    assert found.toarray() == pytest.approx(steps)
    assert found.nnz == np.count_nonzero(steps)
    graph = nx.from_numpy_array(matrix, create_using=nx.DiGraph)
    for alpha, restart in (0.85, None), (0.5, {0: 1, 3: 3}), (0, None):
        expected = nx.pagerank(graph, alpha, restart, max_iter=500, tol=1e-13)
        ranks = analysis.pagerank(data, alpha, restart, **options)
        assert ranks.to_dict() == pytest.approx(expected, abs=1e-9)
    walks = analysis.random_walks(data, np.repeat(range(n), 3_000), 2, random_state=0, **options)
    for column, expected in (1, steps), (2, steps @ steps):
        seen = np.zeros((n, n))
        np.add.at(seen, (walks[:, 0], walks[:, column]), 1 / 3_000)
        assert seen == pytest.approx(expected, abs=0.04)
        assert not seen[expected == 0].any()
