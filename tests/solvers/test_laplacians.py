"""Each form of a Laplacian, against its dense weights."""

import numpy as np
import pytest
import scipy.sparse as sp
from numpy.testing import assert_allclose, assert_array_equal

import hypergraph_ssl as hs
from hypergraph_ssl.solvers.lanczos import spectrum_ends
from tests.helpers import clique_matrix, laplacian, random_hypergraph

N = 30


@pytest.fixture(params=["cliques", "pairs"])
def graph(request):
    """A Laplacian of several components, and its weights."""
    H, edges = random_hypergraph(1, n=N, m=12)
    weights = clique_matrix(edges, H.weights, N)
    return (
        H.clique_expansion() if request.param == "cliques" else hs.Graph(weights)
    ).operator, weights


@pytest.mark.parametrize("size", [1, 1e12])
def test_reweighting(graph, size):
    operator, W = graph
    f = size * np.random.default_rng(0).uniform(0.5, 2, N)
    by_component = f[operator.null_space.components]
    for found, weights in [
        (operator.with_node_products(f), W * np.outer(f, f)),
        (operator.with_node_means(f), W * np.add.outer(f, f) / 2),
        (operator.with_component_factors(by_component), W * by_component),
    ]:
        expected, atol = laplacian(weights), 1e-12 * weights.max()
        assert_allclose(found @ np.eye(N), expected, atol=atol)
        assert_allclose(found.dense(), expected, atol=atol)
        assert_allclose(found.diagonal(), expected.diagonal(), atol=atol)


def test_the_weights_in_each_form(graph):
    operator, W = graph
    assert_allclose(operator.pair_weights().to_scipy().toarray(), W)
    assert_allclose(operator.adjacency_product(np.eye(N)), W, atol=1e-12)
    outer, inner, self_loops = operator.adjacency_factors()
    product = outer.to_scipy() if inner is None else outer.to_scipy() @ inner.to_scipy()
    assert_allclose(product.toarray() - np.diag(self_loops), W, atol=1e-12)
    assert np.count_nonzero(W) / 2 <= operator.max_pairs() <= N * (N - 1) / 2


def test_hops(graph):
    operator, W = graph
    sources = np.flatnonzero(W.any(axis=1))[:2]
    expected = sp.csgraph.shortest_path(W, unweighted=True)[sources].min(axis=0)
    assert_array_equal(operator.hops(sources), expected)


def test_the_ends_of_each_components_spectrum(graph):
    operator, W = graph
    components = operator.null_space.components
    ends = spectrum_ends(operator.adjacency_product, components, max_steps=N)
    for number in range(components.max() + 1):
        values = np.linalg.eigvalsh(W[np.ix_(components == number, components == number)])
        assert_allclose([ends.lowest[number], ends.highest[number]], values[[0, -1]], atol=1e-6)
