"""Problems whose residual says little about their error: the solver is right, or it raises."""

import numpy as np
import pytest
import scipy.fft
import scipy.sparse as sp

import hypergraph_ssl as hs


def difference_penalty(n, order=2, weights=1.0):
    differences = sp.eye_array(n, format="csr")
    for _ in range(order):
        differences = differences[1:] - differences[:-1]
    return differences.T @ sp.diags_array(weights * np.ones(n - order)) @ differences


def path_power(n, exponent):
    return hs.CliqueEnergy(hs.Hypergraph(np.arange(n - 1)[:, None] + [0, 1])) ** exponent


def path_power_minimiser(n, exponent, fixed):
    """The cosine transform gives the Green's function, whose columns span the minimiser."""
    rows, ones = list(fixed), np.ones((len(fixed), 1))
    sines = np.sin(np.pi * np.arange(1, n) / (2 * n))
    spikes = scipy.fft.dct(np.arange(n)[:, None] == rows, axis=0, norm="ortho")
    inverse = np.r_[0, (sines / sines[0]) ** (-2 * exponent)]
    green = n * scipy.fft.idct(inverse[:, None] * spikes, axis=0, norm="ortho")
    system = np.block([[green[rows], ones], [ones.T, 0]])
    *forces, level = np.linalg.solve(system, [*fixed.values(), 0])
    return green @ forces + level


@pytest.mark.parametrize("solves", [1, 1_000])
@pytest.mark.parametrize(
    ("n", "exponent"), [(300, 5), (800, 3), (1_000, 2.5), (2_500, 4), (12_000, 3)]
)
def test_high_powers_of_a_path(n, exponent, solves):
    solve = hs.Minimizer(path_power(n, exponent), solves)
    for fixed in {0: 0, n - 1: 1}, {n // 10: 0, n // 3: 1, n // 2: -1, n - n // 10: 0.5}:
        expected = path_power_minimiser(n, exponent, fixed)
        np.testing.assert_allclose(solve(fixed).values, expected, atol=1e-3)


@pytest.mark.parametrize(("n", "exponent"), [(40_000, 3), (60_000, 3), (3_000, 4), (6_000, 4)])
def test_a_power_at_the_edge_of_double_precision_is_never_wrong(n, exponent):
    fixed = {0: 0, n - 1: 1}
    try:
        found = hs.minimize(path_power(n, exponent), fixed).values
    except hs.ConvergenceError as error:
        assert "double precision" in str(error)
    else:
        np.testing.assert_allclose(found, path_power_minimiser(n, exponent, fixed), atol=1e-3)


def test_a_power_beyond_double_precision_raises():
    with pytest.raises(hs.ConvergenceError, match="lower powers"):
        hs.minimize(path_power(20_000, 6), {0: 0, 19_999: 1})


@pytest.mark.parametrize("n", [60, 4_000, 20_000])
@pytest.mark.parametrize("weights", ["one", "a tenth", "uneven"])
def test_second_differences_vanish_on_a_line(n, weights):
    uneven = np.random.default_rng(0).uniform(0.5, 2, n - 2)
    penalty = difference_penalty(n, 2, {"one": 1, "a tenth": 0.1, "uneven": uneven}[weights])
    energy, ends = hs.Energy(penalty), {0: 3, n - 1: 5}
    for found in hs.minimize(energy, ends), hs.minimize(2 * energy, soft=ends):
        np.testing.assert_allclose(found.values, np.linspace(3, 5, n), atol=1e-3)


def test_a_thin_plate_through_three_points_is_a_plane():
    side = 70
    slopes, bends = difference_penalty(side, 1), difference_penalty(side, 2)
    energy = hs.Energy(sp.kronsum(bends, bends) + 2 * sp.kron(slopes, slopes))
    plane = np.add.outer(np.arange(side), -2 * np.arange(side)).ravel() / side
    found = hs.minimize(energy, {row: plane[row] for row in (0, side - 1, side**2 - 1)})
    np.testing.assert_allclose(found.values, plane, atol=1e-5)


@pytest.mark.parametrize("n", [30, 4_000])
@pytest.mark.parametrize("weights", [1, 0.1])
@pytest.mark.parametrize("linear", [None, {7: 1}])
def test_a_slope_that_nothing_holds_is_refused(n, weights, linear):
    energy = hs.Energy(difference_penalty(n, 2, weights))
    with pytest.raises(ValueError, match="unbounded, or has many minimisers"):
        hs.minimize(energy, {n // 2: 1}, linear=linear)


def test_a_matrix_of_low_rank_is_refused_inside_any_energy():
    factor = np.random.default_rng(0).normal(size=(20, 4))
    energy = hs.Energy(factor @ factor.T)
    for whole in energy, 3 * energy + energy, energy**2:
        for solves in 1, 100:
            with pytest.raises(ValueError, match="unbounded"):
                hs.Minimizer(whole, solves)({0: 1}, linear={3: 1})


def test_a_null_vector_with_zeros_is_noticed():
    energy = hs.Energy([[2, 1, 1], [1, 1, 1], [1, 1, 1]])  # it vanishes on (0, 1, −1)
    with pytest.raises(ValueError, match="unbounded"):
        hs.minimize(energy, {0: 1}, linear={1: 1})
    np.testing.assert_allclose(hs.minimize(energy, {1: 1}).values, [0, 1, -1], atol=1e-9)


@pytest.mark.parametrize("weight", [1e-7, 1e-10, 1e-12, 1e-14, 1e-16])
def test_faint_targets_give_their_mean_or_raise(weight):
    energy = hs.GraphEnergy(hs.knn_graph(np.random.default_rng(0).random((1_500, 3)), 8))
    try:
        found = hs.minimize(energy, soft={0: 1, 1_499: 3}, soft_weights=weight).values
    except hs.ConvergenceError:
        assert weight < 1e-10
    else:
        np.testing.assert_allclose(found, 2, atol=3e-3)


def test_a_small_chain_with_weights_over_24_orders_is_a_voltage_divider():
    weights = 10 ** np.random.default_rng(0).uniform(-12, 12, 1_499)
    resistance = np.r_[0, np.cumsum(1 / weights)]
    energy = hs.CliqueEnergy(hs.Hypergraph(np.arange(1_499)[:, None] + [0, 1], weights))
    found = hs.minimize(energy, {0: 0, 1_499: 1})
    np.testing.assert_allclose(found.values, resistance / resistance[-1], atol=2e-3)
