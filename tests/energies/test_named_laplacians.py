"""Zhou's Laplacian and the multi-order Laplacian, against their formulas and xgi."""

from itertools import combinations

import numpy as np
import pytest

import hypergraph_ssl as hs
from tests.helpers import laplacian, random_hypergraph, with_incidence_weights

seeds = pytest.mark.parametrize("seed", range(4))
approx = pytest.approx


def check(energy, matrix):
    v = np.random.default_rng(0).normal(size=len(matrix))
    assert energy.matrix().toarray() == approx(matrix)
    assert energy(v) == approx(v @ matrix @ v)


@seeds
def test_zhous_laplacian(seed):
    H, _ = random_hypergraph(seed)
    incidence = H.incidence().toarray()
    degrees = incidence @ H.weights
    scaled = incidence / np.sqrt(np.where(degrees > 0, degrees, 1))[:, None]
    walk = scaled * (H.weights / np.maximum(H.sizes(), 1)) @ scaled.T
    check(hs.CliqueEnergy(H, normalized="zhou"), np.diag(degrees > 0) - walk)


def test_zhous_energy_vanishes_on_the_roots_of_the_degrees():
    H = with_incidence_weights(0, m=30).largest_component()
    roots = np.sqrt(H.degrees(weighted=True))
    solution = hs.minimize(hs.CliqueEnergy(H, normalized="zhou"), fixed={H.nodes[0]: roots[0]})
    assert np.asarray(solution.values) == approx(roots)


@seeds
@pytest.mark.parametrize("coefficients", [None, {2: 0.5, 4: 3, 3: 0, 50: 1}, {}])
def test_the_multiorder_laplacian(seed, coefficients):
    H = with_incidence_weights(seed, m=20)
    incidence = H.incidence().toarray()
    pairs = np.zeros((12, 12))
    for edge, size in enumerate(H.sizes()):
        mean_degree = (incidence @ (H.weights * (H.sizes() == size))).mean() or 1
        factor = (1 if coefficients is None else coefficients.get(size, 0)) / mean_degree
        for i, j in combinations(range(12), 2):
            pairs[i, j] += factor * H.weights[edge] * incidence[i, edge] * incidence[j, edge]
    check(hs.MultiorderEnergy(H, coefficients), laplacian(pairs + pairs.T))


def test_equals_xgi():
    xgi = pytest.importorskip("xgi")
    H = hs.analysis.random_hypergraph(15, 30, [2, 3, 5] * 10, random_state=0)
    theirs = xgi.Hypergraph()
    theirs.add_nodes_from(H.nodes)
    theirs.add_edges_from(H.to_dict())
    check(
        hs.CliqueEnergy(H, normalized="zhou"),
        xgi.normalized_hypergraph_laplacian(theirs, False, False),
    )
    for coefficients, rescale in ({2: 1, 3: 4, 5: 2}, False), ({2: 1, 3: 4 / 2, 5: 2 / 4}, True):
        expected = xgi.multiorder_laplacian(theirs, [1, 2, 4], [1, 4, 2], rescale_per_node=rescale)
        check(hs.MultiorderEnergy(H, coefficients), expected)


def test_a_huge_hyperedge_is_not_expanded():
    n = 100_000
    H, v = hs.Hypergraph([range(n)]), np.arange(n) == 0
    assert hs.CliqueEnergy(H, normalized="zhou")(v) == approx((n - 1) / n)
    assert hs.MultiorderEnergy(H)(v) == approx(n - 1)


@pytest.mark.parametrize("edges, nodes", [([], []), ([], [0]), ([[], [0]], [0, 1])])
def test_empty(edges, nodes):
    H = hs.Hypergraph(edges, nodes=nodes)
    for energy in hs.CliqueEnergy(H, normalized="zhou"), hs.MultiorderEnergy(H):
        assert energy.matrix().shape == (len(nodes), len(nodes)) and energy.matrix().nnz == 0


@pytest.mark.parametrize(
    "call, error, message",
    [
        (lambda H: hs.CliqueEnergy(H, normalized="yes"), ValueError, "'zhou'"),
        (lambda H: hs.MultiorderEnergy(H, [1, 2]), TypeError, "by size"),
        (lambda H: hs.MultiorderEnergy(H, {1: 1}), ValueError, "size must be at least 2"),
        (lambda H: hs.MultiorderEnergy(H, {2: -1}), ValueError, "not negative"),
        (lambda H: hs.MultiorderEnergy(hs.DiHypergraph([([0], [1])])), TypeError, "to_undirected"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call(hs.Hypergraph([[0, 1]]))
