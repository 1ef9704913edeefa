"""The p-energy and the multiscale energy: definitions, minimisers and limits."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

import hypergraph_ssl as hs
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.energies.newton import Edges
from hypergraph_ssl.energies.theory import diagnose, flatness, sigma, sigma_eta
from tests.helpers import laplacian, random_hypergraph


def cloud(n, d=2):
    return np.random.default_rng(0).random((n, d))


@pytest.mark.parametrize("k", [1, 2, 3, 4])
@pytest.mark.parametrize("eta", [lambda t: np.exp(-4 * t**2), lambda t: 3 - 2 * t, lambda t: t])
def test_equation_7_and_its_laplacian(k, eta):
    n, eps, p = 7, 0.7, 2.5
    x, v = cloud(n), np.random.default_rng(1).random(n)
    t = cdist(x, x) / eps
    w = eta(t) * (t <= 1)
    tuples = np.array(list(product(range(n), repeat=k + 1))).T
    weights = np.prod([w[a, b] for a, b in combinations(tuples, 2)], axis=0)
    weights, gaps = weights / (n**k * eps ** (p + 2 * k)), v[tuples[1]] - v[tuples[0]]
    energy = hs.PEnergy(x, p, eps=eps, kernel=eta, coefficients=[0] * (k - 1) + [3])
    assert energy(v) == pytest.approx(3 * weights @ abs(gaps) ** p / n)
    expected = np.bincount(tuples[0], weights * abs(gaps) ** (p - 2) * gaps)
    assert_allclose(energy.laplacian(v), 3 * expected)
    assert_allclose(energy.laplacian(np.c_[v, -v]), 3 * np.c_[expected, -expected])


def test_the_energy_of_a_hypergraph():
    hypergraph, edges = random_hypergraph(0)
    v = np.random.default_rng(1).random(12)
    terms = [
        (len(edge), weight / len(edge) * abs(v[i] - v[j]) ** 3)
        for edge, weight in zip(edges, hypergraph.weights, strict=True)
        for i, j in combinations(edge, 2)
    ]
    assert hs.PEnergy(hypergraph, 3)(v) == pytest.approx(sum(term for _, term in terms))
    expected = sum({2: 5, 3: 0, 4: 7}.get(size, 0) * term for size, term in terms)
    assert hs.PEnergy(hypergraph, 3, coefficients=[5, 0, 7])(v) == pytest.approx(expected)
    assert hs.PEnergy(hypergraph, 2)(v) == pytest.approx(hs.CliqueEnergy(hypergraph)(v))


@pytest.mark.parametrize("p", [1.7, 2, 3, 8])
def test_proposition_3_1(p):
    energy = hs.PEnergy(cloud(200), p, eps=0.2, coefficients=[1, 2, 3])
    solution = hs.minimize(energy, fixed={0: [0, 5], 1: [1, 2], 2: [0, 3]})
    forces = abs(energy.laplacian(solution.values))
    assert (forces[3:].max(axis=0) < 1e-6 * forces[:3].max(axis=0)).all()


@pytest.mark.parametrize("p", [1.05, 1.5, 3, 10, 50])
@pytest.mark.parametrize("orders", [1, 8])
@pytest.mark.parametrize("scale", [1e-12, 1e9])
def test_a_weighted_path_has_a_closed_form(p, orders, scale):
    weights = 10 ** np.random.default_rng(0).uniform(0, orders, 60)
    path = hs.Hypergraph([[i, i + 1] for i in range(60)], scale * weights)
    expected = np.cumsum(np.r_[0, weights ** (-1 / (p - 1))])  # each link carries the same flow
    values = hs.minimize(hs.PEnergy(path, p), fixed={0: 0, 60: scale}).values
    assert_allclose(values / scale, expected / expected[-1], atol=1e-6)


@pytest.mark.parametrize("p", [30, 60])
def test_flat_regions_are_solved_for_large_p(p):
    """Each free value must minimise the energy of its own pairs, however little they hold."""
    graph = hs.knn_graph(cloud(300), k=8)
    v, W = hs.minimize(hs.PEnergy(graph, p), {0: 0, 1: 1, 2: 0.3}).values, graph.adjacency()
    for node in range(3, 300):
        row = W[[node]]
        for nudge in -1e-6, 1e-6:
            gaps = v[row.indices] - v[node] - nudge
            assert nudge * (row.data * np.sign(gaps) @ abs(gaps / abs(gaps).max()) ** (p - 1)) < 0


@pytest.mark.parametrize("p", [1.5, 6])
def test_components_are_solved_each_by_itself(p):
    edges = [[0, 1], [1, 2], [3, 4], [4, 5], [6, 7], [8, 9]]
    hypergraph = hs.Hypergraph(edges, [1, 3, 1e-10, 3e-10, 1, 1], range(11))
    values = hs.minimize(hs.PEnergy(hypergraph, p), fixed={0: 0, 2: 1, 3: 0, 5: 1e-6, 6: 4}).values
    middle = 1 / (1 + 3 ** (-1 / (p - 1)))
    expected = [0, middle, 1, 0, 1e-6 * middle, 1e-6, 4, 4, np.nan, np.nan, np.nan]
    assert_allclose(values, expected, rtol=1e-7)


@pytest.mark.parametrize("p", [1.5, 4])
@pytest.mark.parametrize("constrained", [False, True])
def test_soft_targets_linear_terms_and_constraints(p, constrained):
    energy = hs.PEnergy(hs.knn_graph(cloud(10), k=5), p)
    linear, row = np.linspace(-0.3, 0.2, 10), np.arange(10.0)
    found = hs.minimize(
        energy,
        fixed={0: 1},
        soft={1: -1, 2: 2},
        soft_weights=3,
        linear=linear,
        constraints=([row], [7]) if constrained else None,
    )
    held = [lambda v: v[0] - 1] + [lambda v: row @ v - 7] * constrained
    expected = minimize(
        lambda v: energy(v) + 3 * ((v[1] + 1) ** 2 + (v[2] - 2) ** 2) + linear @ v,
        row,
        constraints=[{"type": "eq", "fun": each} for each in held],
        options={"ftol": 1e-14, "maxiter": 500},
    )
    assert_allclose(found.values, expected.x, atol=1e-4)


@pytest.mark.parametrize(("k", "p"), [(1, 2), (2, 2), (2, 3)])
def test_the_operator_converges_on_an_uneven_density(k, p):
    errors = []
    for n, eps in (300, 0.2), (2400, 0.05):
        x = np.sqrt(0.25 + 2 * (np.arange(n) + 0.5) / n) - 0.5  # quantiles of the density x + 1/2
        rho, inside = x + 0.5, abs(x - 0.5) < 0.25
        divergence = np.exp((p - 1) * x) * rho**k * (k + 1 + (p - 1) * rho)
        limit = sigma(k, p, 1, lambda t: 1 - t) / (2 * rho) * divergence
        energy = hs.PEnergy(
            x[:, None], p, eps=eps, kernel=lambda t: 1 - t, coefficients=np.eye(k)[-1]
        )
        errors.append(abs(energy.laplacian(np.exp(x)) / limit - 1)[inside].max())
    assert errors[1] < min(errors[0] / 4, 0.01)


def test_labelling_with_the_p_energy():
    x = np.linspace(0, 1, 50)[:, None]
    result = hs.label(x, {0: "left", 49: "right"}, method=hs.PEnergy(x, 4, eps=0.1))
    assert result.labels.tolist() == ["left"] * 25 + ["right"] * 25


def test_the_order_within_rows_does_not_matter():
    rows = hs.knn_graph(cloud(30), k=4).operator.pair_weights()
    order = np.lexsort((-rows.indices, rows.entry_rows()))
    edges = Edges(CSR(rows.offsets, rows.indices[order], rows.values[order], 30))
    assert_allclose(
        edges.laplacian_with(edges.weights).adjacency().toarray(), rows.to_scipy().toarray()
    )


def test_the_constants():
    assert sigma_eta(1, "indicator") == pytest.approx(2 / 3)
    assert sigma_eta(3, "indicator") == pytest.approx(4 * np.pi / 15)
    assert sigma_eta(2) == pytest.approx(np.pi * (1 - 5 * np.exp(-4)) / 32)
    assert sigma(2, 2, 1, "indicator") == pytest.approx(5 / 6, rel=1e-3)
    assert sigma(2, 3, 1, "indicator") == pytest.approx(3 / 5, rel=1e-3)
    # Unit balls whose centres are r apart overlap in π (4 + r) (2 − r)² / 12.
    lens = np.polynomial.Polynomial([0, 0, 0, 0, 16, -12, 0, 1]).integ()(1) * np.pi**2 / 9
    assert sigma(2, 2, 3, "indicator") == pytest.approx(lens, rel=1e-3)
    # Two more points on a line, within 1 of 0, of z and of each other: (2 − z)² − (1 − z)².
    assert sigma(3, 2, 1, "indicator") == pytest.approx(1, rel=1e-3)


@pytest.mark.parametrize("scaled", [False, True])
def test_equation_6(scaled):
    x, expected = cloud(40), 0
    for eps, power, coefficient in (0.5, 1, 1), (0.3, 2, 4), (0.2, 3, 9):
        matrix = laplacian((cdist(x, x) <= eps) * 1.0)
        matrix *= 2 / (np.pi / 4 * 40 * eps**4) if scaled else 1
        expected += coefficient * np.linalg.matrix_power(matrix, power)
    energy = hs.MultiscaleEnergy(x, eps=[0.5, 0.3, 0.2], kernel="indicator", scaled=scaled)
    assert_allclose(energy.matrix().toarray(), expected, atol=1e-12 * expected.max())


def test_multiscale_knn_with_real_powers():
    x, v = cloud(40), np.arange(40.0)
    lengths, vectors = np.linalg.eigh(hs.knn_graph(x, 4).laplacian().toarray())
    expected = (
        2 * hs.GraphEnergy(hs.knn_graph(x, 9))(v) + 3 * abs(lengths) ** 1.5 @ (v @ vectors) ** 2
    )
    energy = hs.MultiscaleEnergy(x, k=[9, 4], powers=[1, 1.5], coefficients=[2, 3])
    assert energy(v) == pytest.approx(expected)


def test_the_diagnosis():
    low, high = (diagnose(10_000, eps, p=4, dimension=2) for eps in (0.05, 0.5))
    assert (low.indicator, high.indicator) == pytest.approx((0.0625, 625))
    assert low.connectivity == pytest.approx(25 / np.log(10_000))
    assert low.sufficient and high.necessary and not high.sufficient
    assert not diagnose(10_000, 0.001, p=2, dimension=2).necessary
    hohl = diagnose(10_000, 0.05, p=2, dimension=2, energy="hohl")
    assert (hohl.indicator, hohl.necessary, hohl.sufficient) == (low.indicator, True, False)
    assert diagnose(10**6, 0.2, p=20, dimension=1, energy="hohl").sufficient


def test_flatness_follows_the_diagnosis():
    assert flatness(np.linspace(0, 1, 1001), [0, 1000]) == pytest.approx(0.5, abs=1e-3)
    assert flatness(
        pd.Series([0, 1, 0.4, 0.6, np.nan], list("abcde")), {"a": 0, "b": 1}
    ) == pytest.approx(0.8)
    x, fixed = cloud(500), {0: 0, 1: 1}
    well, ill = (
        flatness(hs.minimize(hs.PEnergy(x, p, eps=eps), fixed).values, fixed)
        for p, eps in [(6, 0.12), (2, 0.4)]
    )
    assert ill > 0.95 and well < ill - 0.15


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: hs.PEnergy(cloud(5), 1, eps=1), "greater than 1"),
        (lambda: hs.PEnergy(cloud(5), 3), "eps"),
        (lambda: hs.PEnergy(cloud(5), 3, eps=1, coefficients=[1, -1]), "not negative"),
        (lambda: hs.PEnergy(cloud(5, 500), 3, eps=100), "intrinsic"),
        (lambda: hs.PEnergy(hs.knn_graph(cloud(5)), 3, eps=1), "applies to points"),
        (lambda: hs.PEnergy(hs.Hypergraph([range(20_000)]), 3), "CliqueEnergy"),
        (lambda: hs.MultiscaleEnergy(cloud(5)), "either"),
        (lambda: hs.MultiscaleEnergy(cloud(5), k=[1, 2]), "coarsest"),
        (lambda: hs.MultiscaleEnergy(cloud(5), k=[2, 1], scaled=True), "give eps"),
        (lambda: flatness([1, 1, 2], [0, 1]), "differ"),
        (lambda: flatness([1, 2], [0, 1]), "unlabelled"),
        (lambda: flatness([1, 2, 3], [0, 7]), "7"),
    ],
)
def test_bad_arguments(build, message):
    with pytest.raises(ValueError, match=message):
        build()
