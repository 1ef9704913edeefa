"""`regress`."""

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.helpers import clique_matrix, laplacian, random_hypergraph
from tests.labelled import planted

H, EDGES = random_hypergraph(1, m=20)
MATRIX = laplacian(clique_matrix(EDGES, H.weights, 12))
TARGETS = {0: -3.0, 1: 0.5, 2: 40.0}
GIVEN = np.array(list(TARGETS.values()))


def interpolated(matrix):
    return np.r_[GIVEN, np.linalg.solve(matrix[3:, 3:], -matrix[3:, :3] @ GIVEN)]


def test_the_values_minimise_the_energy():
    np.testing.assert_allclose(hs.regress(H, TARGETS), interpolated(MATRIX))
    backward = hs.Hypergraph(EDGES, H.weights, range(11, -1, -1))
    squared = hs.regress(H, TARGETS, method=hs.CliqueEnergy(backward) ** 2)
    np.testing.assert_allclose(squared, interpolated(MATRIX @ MATRIX))
    normalized = hs.CliqueEnergy(H, normalized=True)
    expected = interpolated(MATRIX / np.sqrt(np.outer(MATRIX.diagonal(), MATRIX.diagonal())))
    np.testing.assert_allclose(hs.regress(H, TARGETS, method=normalized), expected)


def test_smoothing_is_relative_to_the_median_degree():
    pull = np.diag([np.median(MATRIX.diagonal()) / 2] * 3 + [0] * 9)
    expected = np.linalg.solve(MATRIX + pull, pull[:, :3] @ GIVEN)
    heavy = hs.Hypergraph(EDGES, H.weights * 1e9, range(12))
    np.testing.assert_allclose(hs.regress(heavy, TARGETS, smoothing=2), expected)


@pytest.mark.parametrize("method", ["clique", "hohl"])
def test_unknown_targets_unreached_nodes_and_columns(method):
    line = hs.Hypergraph([["a", "b"], ["b", "c"], ["x", "y"]])
    table = pd.DataFrame({"u": [1e9, None, 1e9 + 2], "v": [4, None, 0]}, ["a", "b", "c"])
    result = hs.regress(line, table, method=method)
    np.testing.assert_allclose(result.loc["b"], [1e9 + 1, 2], rtol=0, atol=1e-6)
    assert result.loc[["x", "y"]].isna().all(axis=None)
    assert hs.regress(line, {"a": 4, "b": None, "c": 0}, method=method)["b"] == pytest.approx(2)


def test_features_reach_nodes_in_no_hyperedge():
    x = np.linspace(0, 1, 200)
    targets = pd.Series(np.sin(3 * x))
    lone = hs.Hypergraph([], nodes=range(200))
    for result in hs.regress(lone, targets[::4], x), hs.regress(x[:, None], targets[::4]):
        assert np.abs(result - targets).mean() < 0.02


@pytest.mark.parametrize(
    ("targets", "options", "message"),
    [
        ({}, {}, "No target"),
        ({0: "high"}, {}, "must be numbers"),
        ({0: np.inf}, {}, "node 0"),
        ({99: 1}, {}, "Unknown node 99"),
        (TARGETS, {"smoothing": -1}, "smoothing"),
        (TARGETS, {"method": "poisson"}, "cannot regress"),
    ],
)
def test_bad_arguments_are_named(targets, options, message):
    with pytest.raises(ValueError, match=message):
        hs.regress(H, targets, **options)


def test_the_default_restores_the_contrast_that_few_targets_lose():
    data, classes = planted([300] * 3, 1800, purity=0.8)
    noise = np.random.default_rng(0).normal(size=900)
    truth = pd.DataFrame({"level": 1e6 + classes, "noise": noise})
    known = truth[::20]
    flat, restored = (hs.regress(data, known, method=method) for method in ("clique", "auto"))
    unexplained = [(each - truth).level.pow(2).mean() / classes.var() for each in (flat, restored)]
    assert unexplained[0] > 0.5 and unexplained[1] < 0.25
    assert restored.loc[known.index].equals(known)
    assert restored.level.dropna().between(1e6, 1e6 + 2).all()
    np.testing.assert_array_equal(restored.noise, flat.noise)


@pytest.mark.parametrize("smoothing", [0, 1e-9])
def test_the_default_keeps_an_exact_interpolation(smoothing):
    line = hs.Hypergraph([[i, i + 1] for i in range(300)] + [[301, 302], [303, 304]])
    targets = {i: float(i) for i in range(0, 301, 10)} | {303: 7.0}
    expected = np.r_[:301, np.nan, np.nan, 7, 7]
    np.testing.assert_allclose(hs.regress(line, targets, smoothing=smoothing), expected, atol=1e-4)
