"""Random hypergraphs follow their models."""

from collections import Counter
from itertools import product
from math import comb

import numpy as np
import pytest
from scipy.stats import chisquare

import hypergraph_ssl as hs
from hypergraph_ssl import analysis

SIZES = [3, 0, 1, 5, 3, 2, 6]


@pytest.mark.parametrize(
    "generate",
    [
        lambda seed: analysis.random_hypergraph(12, 7, SIZES, seed),
        lambda seed: analysis.planted_partition(12, 7, SIZES, purity=1, random_state=seed)[0],
        lambda seed: analysis.planted_partition(12, 7, SIZES, 2, 1, seed, propensities=1)[0],
        lambda seed: analysis.erdos_renyi(12, {2: 0.8, 3: 0.1, 11: 0.5}, seed),
        lambda seed: analysis.shuffle(analysis.random_hypergraph(12, 7, SIZES, 0), seed),
        lambda seed: analysis.chung_lu([2] * 10, SIZES, seed),
        lambda seed: analysis.configuration_model([2] * 10, SIZES, seed),
    ],
)
def test_seeded_and_valid(generate):
    H = generate(0)
    assert H == generate(np.random.default_rng(0)) != generate(1)
    assert hs.Hypergraph(H.to_dict(), nodes=range(H.n_nodes)) == H


@pytest.mark.parametrize("size", [3, 5])
def test_every_set_is_equally_likely(size):
    counts = Counter(map(tuple, analysis.random_hypergraph(7, 7_000, size, 0).to_dict().values()))
    assert len(counts) == comb(7, size)
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("purity", [0, 0.8, 1])
def test_planted_partition(purity):
    H, classes = analysis.planted_partition(4_002, 9_000, 3, 4, purity, random_state=0)
    assert sorted(classes.value_counts()) == [1_000, 1_000, 1_001, 1_001]
    assert set(H.sizes()) == {3}
    agreement = purity**2 + (1 - purity**2) / 4
    assert analysis.homophily(H, classes) == pytest.approx(agreement, abs=0.015)


def test_chung_lu_has_the_expected_degrees_and_sizes():
    H = analysis.chung_lu([1.5, 8.5] * 2_000, [2, 8] * 2_000, random_state=0)
    assert H.degrees().reshape(-1, 2).mean(axis=0) == pytest.approx([1.5, 8.5], rel=0.05)
    assert H.sizes().reshape(-1, 2).mean(axis=0) == pytest.approx([2, 8], rel=0.05)


@pytest.mark.parametrize("n, m, density", [(9, 7, 0.9), (30, 40, 0.5), (1_000, 800, 0.3)])
def test_configuration_model_is_exact(n, m, density):
    rng = np.random.default_rng(0)
    incidence = rng.random((n, m)) < 2 * density * rng.random((n, 1))
    H = analysis.configuration_model(incidence.sum(axis=1), incidence.sum(axis=0), rng)
    assert H.degrees().tolist() == incidence.sum(axis=1).tolist()
    assert H.sizes().tolist() == incidence.sum(axis=0).tolist()


def test_configuration_model_refuses_only_the_impossible():
    matrices = np.array(list(product([0, 1], repeat=6))).reshape(-1, 3, 2)
    possible = {(tuple(m.sum(axis=1)), tuple(m.sum(axis=0))) for m in matrices}
    for degrees, sizes in product(product(range(4), repeat=3), product(range(5), repeat=2)):
        if (degrees, sizes) in possible:
            assert tuple(analysis.configuration_model(degrees, sizes, 0).sizes()) == sizes
        else:
            with pytest.raises(ValueError, match=r"No hypergraph|same memberships"):
                analysis.configuration_model(degrees, sizes, 0)


def test_empty():
    for H in (
        analysis.random_hypergraph(0, 0),
        analysis.planted_partition(0, 0)[0],
        analysis.planted_partition(0, 0, propensities=[])[0],
        analysis.erdos_renyi(0, {}),
        analysis.shuffle(hs.Hypergraph()),
        analysis.chung_lu([], []),
        analysis.configuration_model([], []),
    ):
        assert hs.Hypergraph() == H


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: analysis.random_hypergraph(2, 1, 3), "3 nodes, but there are only 2"),
        (lambda: analysis.random_hypergraph(9, 3, [2, 2]), "one a hyperedge"),
        (lambda: analysis.random_hypergraph(9, 10**12), "limit"),
        (lambda: analysis.planted_partition(10**12, 1, n_classes=10**9), "limit"),
        (lambda: analysis.planted_partition(5, 1, 3), "smallest class has only 2"),
        (lambda: analysis.planted_partition(9, 1, purity=2), "purity"),
        (lambda: analysis.chung_lu([1, -1], [0]), "node 1 has -1"),
        (lambda: analysis.configuration_model([0.5, 0.5], [1]), "whole numbers"),
    ],
)
def test_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()
