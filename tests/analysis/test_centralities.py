"""Tensor, Katz and node-edge centralities, against brute force, networkx and xgi."""

from itertools import product

import networkx as nx
import numpy as np
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl import analysis
from tests.helpers import random_hypergraph, read_edges, with_incidence_weights

seeds = pytest.mark.parametrize("seed", range(3))
approx = pytest.approx


def tensor_product(H, x):
    """A xʳ⁻¹, tuple by tuple."""
    edges = [(e, w) for e, w in zip(H.to_dict().values(), H.weights, strict=True) if e and w]
    order = max(len(edge) for edge, _ in edges)
    result = np.zeros(H.n_nodes)
    for edge, weight in edges:
        tuples = [t for t in product(edge, repeat=order) if set(t) == set(edge)]
        for first, *others in tuples:
            result[first] += weight * len(edge) / len(tuples) * x[others].prod()
    return result, order


def connected(sizes, seed, n=10):
    H = analysis.random_hypergraph(n, len(sizes), sizes, seed).largest_component()
    return H.relabel(range(H.n_nodes))


@seeds
@pytest.mark.parametrize("largest", [1, 2, 3, 5])
@pytest.mark.parametrize("kind", ["H", "Z"])
def test_tensor_eigenvectors_solve_their_equations(seed, largest, kind):
    H, _ = random_hypergraph(seed, n=9, m=12, largest=largest)
    x = analysis.eigenvector_centrality(H, 1e-10, kind=kind).to_numpy()
    image, order = tensor_product(H, x)
    expected = x ** (order - 1) * (x > 0) if kind == "H" else x
    assert x.min() >= 0 and x @ x == approx(1)
    if order > 1:
        assert image / image.sum() == approx(expected / expected.sum(), abs=1e-8)


@pytest.mark.parametrize("kind", ["H", "Z"])
def test_tensor_eigenvectors_with_and_without_kernels(kind, both_forms):
    H = connected([2, 3, 4, 2, 3, 4, 4, 2, 1], seed=0, n=6)
    x = analysis.eigenvector_centrality(H, kind=kind).to_numpy()
    image, order = tensor_product(H, x)
    ratios = image / x ** (order - 1 if kind == "H" else 1)
    assert ratios[x > 1e-3] == approx(ratios[x.argmax()], rel=1e-4)


@pytest.mark.parametrize("order", [3, 4, 150])
def test_h_eigenvector_of_a_sunflower(order):
    """Benson's closed form: the core scores the r-th root of the number of petals."""
    petals = 1 + np.arange(8 * (order - 1)).reshape(8, -1)
    x = analysis.eigenvector_centrality(hs.Hypergraph([[0, *petal] for petal in petals]), kind="H")
    assert (x[0] / x[1:]).to_numpy() == approx(8 ** (1 / order))


def test_h_eigenvector_beyond_the_range_of_floats():
    """Here xʳ⁻¹ underflows. A leaf's equation has a closed form, and so has that of the rest."""
    r = 400
    H = hs.Hypergraph([range(r), *([0, r + leaf] for leaf in range(50))])
    x = analysis.eigenvector_centrality(H, kind="H")
    hub, member, leaf = x[0], x[1], x[r]
    at_leaf = 2 * ((1 + hub / leaf) ** (r - 1) - 1) / (2.0**r - 2)
    at_hub = 100 * ((1 + leaf / hub) ** (r - 1) - 1) / (2.0**r - 2) + (member / hub) ** (r - 1)
    assert [at_leaf, at_hub] == approx([hub / member] * 2)


def test_h_eigenvector_is_on_the_leading_components():
    strong = [[0, 1, 2], [2, 3]]
    H = hs.Hypergraph([*strong, *(np.add(edge, 4) for edge in strong), [8, 9, 10]], nodes=range(12))
    one = analysis.eigenvector_centrality(hs.Hypergraph(strong), kind="H")
    expected = np.r_[one, one, np.zeros(4)] / 2**0.5
    assert analysis.eigenvector_centrality(H, kind="H").to_numpy() == approx(expected)
    assert analysis.eigenvector_centrality(H.reweight({4: 2}), kind="H").tolist() == approx(
        [0] * 8 + [3**-0.5] * 3 + [0]
    )


def test_slow_iterations_still_settle():
    chain = hs.Hypergraph([[i, i + 1, i + 2] for i in range(0, 600, 2)])
    x = analysis.eigenvector_centrality(chain, kind="H").to_numpy()
    assert np.ptp(tensor_product(chain, x)[0] / x**2) < 1e-7
    x, y = analysis.node_edge_centrality(chain, "max")
    image = chain.incidence() @ y.to_numpy()
    assert x.to_numpy() == approx(image / image.sum(), abs=1e-8)
    # Here the power method without momentum has not settled after 5,000 steps.
    H = analysis.random_hypergraph(30, 40, 4, random_state=1)
    x = analysis.eigenvector_centrality(H, kind="Z").to_numpy()
    image, _ = tensor_product(H, x)
    assert image / np.linalg.norm(image) == approx(x, abs=1e-7)


def test_tensor_eigenvectors_equal_xgi():
    xgi = pytest.importorskip("xgi")
    uniform, mixed = connected([3] * 25, seed=0, n=8), connected([2, 3, 4, 5] * 3, seed=1)
    for H, kind, theirs in (
        (uniform, "H", xgi.uniform_h_eigenvector_centrality),
        (uniform, "Z", xgi.z_eigenvector_centrality),
        (mixed, "H", xgi.h_eigenvector_centrality),
    ):
        x = analysis.eigenvector_centrality(H, kind=kind)
        expected = theirs(xgi.Hypergraph(H.to_dict()), max_iter=500)
        assert (x / x.sum()).to_dict() == approx(expected, abs=1e-5)


def test_h_eigenvector_of_real_data_solves_xgis_equation(shared):
    tensor = pytest.importorskip("xgi.utils.tensor")
    H = hs.Hypergraph(read_edges(shared / "data" / "cora-coauthorship"))
    H = H.restrict(size=(2, 9)).largest_component()
    H = H.relabel(range(H.n_nodes))
    x = analysis.eigenvector_centrality(H, kind="H").to_numpy()
    image = tensor.ttsv1(H.dual().to_dict(), H.to_dict(), 9, x)
    assert np.ptp(np.log(image / x**8)) < 1e-6


def test_too_large_a_tensor_is_refused():
    many_pairs = np.column_stack([np.arange(50_000), np.arange(1, 50_001)]).tolist()
    for edges in [range(501)], [range(500), *many_pairs]:
        with pytest.raises(ValueError, match="restrict"):
            analysis.eigenvector_centrality(hs.Hypergraph(edges), kind="H")


@seeds
@pytest.mark.parametrize("n", [12, 150])
def test_katz_is_the_sum_over_walks(seed, n):
    H = with_incidence_weights(seed, n=n, m=n)
    incidence = H.incidence().toarray()
    shared = incidence * H.weights @ incidence.T * (1 - np.eye(n))
    largest = np.linalg.eigvalsh(shared)[-1]
    for alpha in None, 0.3 / largest:
        step = (alpha or 0.85 / largest) * shared
        walks = np.linalg.inv(np.eye(n) - step) - np.eye(n)
        assert analysis.katz_centrality(H, alpha).to_numpy() == approx(walks.sum(axis=1), abs=1e-7)
    with pytest.raises(ValueError, match=f"below {1 / largest:.6g}"):
        analysis.katz_centrality(H, 1 / largest)


def test_katz_equals_networkx():
    graph = nx.karate_club_graph()
    expected = nx.katz_centrality_numpy(graph, 0.03, normalized=False, weight="weight")
    assert (analysis.katz_centrality(graph, 0.03) + 1).to_dict() == approx(expected)


def test_katz_equals_xgi():
    xgi = pytest.importorskip("xgi")
    H = connected([2, 3, 4] * 2, seed=0, n=6)
    x = analysis.katz_centrality(H, 2.0**-H.n_nodes)
    assert (x / x.sum()).to_dict() == approx(xgi.katz_centrality(xgi.Hypergraph(H.to_dict())))


def same(x):
    return x


FUNCTIONS = {  # f, g, φ and ψ
    "linear": (same, same, same, same),
    "max": (same, same, lambda x: x**10, lambda x: x**0.1),
    "log-exp": (same, np.sqrt, np.log, np.exp),
}


@seeds
@pytest.mark.parametrize("kind, n", [*product(FUNCTIONS, [12]), ("linear", 150)])
def test_node_edge_centrality_solves_its_equations(seed, kind, n):
    H = with_incidence_weights(seed, n=n, m=2 * n)
    H = H.reweight(node_weights=np.random.default_rng(seed).uniform(0.5, 2, n))
    x, y = (scores.to_numpy() for scores in analysis.node_edge_centrality(H, kind, 1e-12))
    incidence = H.incidence().toarray() * (H.weights > 0)
    _, g, phi, psi = FUNCTIONS[kind]
    at_nodes = g(incidence @ (H.weights * y))
    at_edges = psi(incidence.T @ (H.node_weights * phi(x.clip(1e-300)))) * incidence.any(axis=0)
    assert x == approx(at_nodes / at_nodes.sum(), abs=1e-8)
    assert y == approx(at_edges / at_edges.sum(), abs=1e-8)
    if kind == "linear":
        matrix = incidence * H.weights @ incidence.T * H.node_weights
        assert at_nodes.sum() * (incidence.T @ (H.node_weights * x)).sum() == approx(
            np.linalg.eigvals(matrix).real.max()
        )


@pytest.mark.parametrize("kind", [*FUNCTIONS, None])
def test_node_edge_centrality_equals_xgi(kind):
    xgi = pytest.importorskip("xgi")
    H = connected([2, 3, 4] * 10, seed=2)
    theirs = xgi.node_edge_centrality(
        xgi.Hypergraph(H.to_dict()), *FUNCTIONS.get(kind, ()), max_iter=5_000, tol=1e-12
    )
    ours = analysis.node_edge_centrality(H, kind or "linear")
    for found, expected in zip(ours, theirs, strict=True):
        found = found if kind else found**0.5
        assert (found / found.sum()).to_dict() == approx(expected, abs=1e-6)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_the_scale_of_the_weights_does_not_matter(scale):
    H = connected([2, 3, 4] * 100, seed=0, n=120)
    for measure in (
        analysis.katz_centrality,
        lambda H: analysis.eigenvector_centrality(H, kind="H"),
        lambda H: analysis.eigenvector_centrality(H, kind="Z"),
        *(lambda H, kind=kind: analysis.node_edge_centrality(H, kind)[0] for kind in FUNCTIONS),
    ):
        assert np.allclose(measure(H.reweight(scale)), measure(H), atol=1e-7)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edges, nodes", [([], []), ([[]], []), ([], [0]), ([[], [0], []], [0, 1])])
def test_empty(edges, nodes):
    H = hs.Hypergraph(edges, nodes=nodes)
    assert analysis.katz_centrality(H).tolist() == [0] * len(nodes)
    for kind in "H", "Z":
        assert analysis.eigenvector_centrality(H, kind=kind).tolist() == approx(
            [1, 0][: len(nodes)]
        )
    for kind in FUNCTIONS:
        x, y = analysis.node_edge_centrality(H, kind)
        assert x.tolist() == approx([1, 0][: len(nodes)])
        assert len(y) == len(edges) and y.notna().all()
