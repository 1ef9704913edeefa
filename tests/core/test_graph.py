"""Graphs, clique expansions and skeletons, against sums over pairs."""

from itertools import combinations

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

import hypergraph_ssl as hs
from tests.helpers import clique_matrix, laplacian, random_hypergraph

seeds = st.integers(0, 10**6)


@given(seeds)
def test_clique_expansion(seed):
    H, edges = random_hypergraph(seed)
    G, W = H.clique_expansion(), clique_matrix(edges, H.weights, 12)
    np.testing.assert_allclose(G.adjacency().toarray(), W)
    np.testing.assert_allclose(G.laplacian().toarray(), laplacian(W))
    np.testing.assert_allclose(G.degrees(), W.sum(axis=1))
    np.testing.assert_allclose(G.operator.adjacency_product(np.eye(12)), W, atol=1e-12)
    peer = nx.from_numpy_array(W)
    expected = nx.normalized_laplacian_matrix(peer).toarray()
    np.testing.assert_allclose(G.laplacian(normalized=True).toarray(), expected)
    for found in map(hs.connected_components, (H, G, hs.Graph(W))):
        groups = [set(np.flatnonzero(found == c)) for c in range(found.max() + 1)]
        assert groups == sorted(nx.connected_components(peer), key=min)


@given(seeds)
def test_incidence_weights_multiply_each_pair(seed):
    rng = np.random.default_rng(seed)
    B, w = rng.random((7, 5)) * (rng.random((7, 5)) < 0.5), rng.random(5)
    W = np.zeros((7, 7))
    for e in range(5):
        for i, j in combinations(members := np.flatnonzero(B[:, e]), 2):
            W[[i, j], [j, i]] += w[e] / len(members) * B[i, e] * B[j, e]
    G = hs.Hypergraph.from_incidence(B, w).clique_expansion()
    np.testing.assert_allclose(G.adjacency().toarray(), W)
    np.testing.assert_allclose(hs.GraphEnergy(G).apply(np.eye(7)), laplacian(W), atol=1e-12)


@given(seeds, st.sampled_from([2, 3, 4, 9, (2, 3), (3, None)]))
def test_skeletons(seed, size):
    H, edges = random_hypergraph(seed)
    low, high = size if isinstance(size, tuple) else (size, size)
    chosen = H.weights * [low <= len(edge) <= (high or 99) for edge in edges]
    clique = clique_matrix(edges, chosen, 12)
    total = clique_matrix(edges, chosen * H.sizes(), 12)
    for weights, expected in {"binary": clique > 0, "sum": total, "clique": clique}.items():
        np.testing.assert_allclose(H.skeleton(size, weights).adjacency().toarray(), expected)


def test_normalised_laplacian_of_a_weighted_hypergraph_is_singular():
    H = hs.Hypergraph([[0, 1, 2], [2, 3], [0, 4]], weights=[2, 3, 4])
    values = np.linalg.eigvalsh(H.clique_expansion().laplacian(normalized=True).toarray())
    assert values[0] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("edges", [[], [[]], [[], [0]]])
def test_empty_expansions(edges):
    H = hs.Hypergraph(edges)
    for G in H.clique_expansion(), H.skeleton(2):
        assert G.adjacency().shape == G.laplacian(normalized=True).shape == (H.n_nodes,) * 2
        assert G.adjacency().nnz == 0


def test_a_huge_hyperedge_stays_factored_and_its_matrix_is_refused():
    H = hs.Hypergraph([range(50_000)])
    assert H.clique_expansion().degrees() == pytest.approx(49_999 / 50_000)
    for explode in H.clique_expansion().adjacency, lambda: H.skeleton((2, None)):
        with pytest.raises(ValueError, match="limit is 300,000,000"):
            explode()


def test_a_users_matrix_is_copied_and_loses_its_diagonal():
    A = sp.csr_array([[5.0, 2], [2, 0]])
    G = hs.Graph(A, nodes=["a", "b"], node_attributes={"age": {"b": 1, "a": 2}})
    A.data[:] = 0
    G.adjacency().data[:] = 0
    assert G.adjacency().toarray().tolist() == [[0, 2], [2, 0]]
    assert G.node_attributes["age"].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1], [2, 0]], "not symmetric at the pair .'a', 'b'."),
        ([[0, 1e-12], [0, 0]], "not symmetric"),
        ([[0, -1], [-1, 0]], "not negative"),
        ([[0, np.nan], [np.nan, 0]], "finite"),
        ([[0, 1, 1], [1, 0, 1]], "square"),
        (sp.csr_array(([1.0], [7], [0, 1, 1]), (2, 2)), "indices"),
    ],
)
def test_bad_matrices(matrix, message):
    with pytest.raises(ValueError, match=message):
        hs.Graph(matrix, nodes=["a", "b"])
