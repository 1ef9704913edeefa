"""Each set of nodes is a hyperedge independently, with the probability for its size."""

from collections import Counter
from itertools import combinations, product
from math import comb, sqrt

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chisquare

from hypergraph_ssl import analysis


def members(H):
    return tuple(map(tuple, H.to_dict().values()))


@pytest.mark.parametrize("size, p", [(1, 0.3), (2, 0.5), (2, 0.7)])
def test_each_hypergraph_has_its_probability(size, p):
    rng = np.random.default_rng(0)
    counts = Counter(members(analysis.erdos_renyi(3, {size: p}, rng)) for _ in range(800))
    sets = list(combinations(range(3), size))
    possible = [chosen for count in range(4) for chosen in combinations(sets, count)]
    expected = [800 * p ** len(chosen) * (1 - p) ** (3 - len(chosen)) for chosen in possible]
    assert chisquare([counts[chosen] for chosen in possible], expected).pvalue > 0.001


@pytest.mark.parametrize(
    "n, size, p",
    [
        (300, 2, 0.5),
        (300, 2, 0.51),
        (60, 57, 0.2),
        (100_000, 4, 1e-15),  # The sets fit 63 bits, but 1 - p hardly fits a float.
        (100_000, 10, 1e-40),
        (1_070, 535, 1e-318),  # The sets do not even fit a float.
    ],
)
def test_counts_and_members(n, size, p):
    H = analysis.erdos_renyi(n, {size: p}, 0)
    numerator, denominator = p.as_integer_ratio()
    mean = comb(n, size) * numerator / denominator
    assert abs(H.n_edges - mean) < 4 * sqrt(mean * (1 - p))
    assert set(H.sizes()) == {size}
    assert list(members(H)) == sorted(set(members(H)))
    assert chisquare(H.degrees().reshape(10, -1).sum(axis=1)).pvalue > 0.001


def test_certain_and_impossible_sets():
    for n, size in product(range(6), range(1, 7)):
        assert members(analysis.erdos_renyi(n, {size: 1})) == tuple(combinations(range(n), size))
    H = analysis.erdos_renyi(5_000, {5_000: 1, 2_500: 0, 10**30: 1})
    assert (H.n_nodes, H.sizes().tolist()) == (5_000, [5_000])


def test_the_order_of_the_sizes_does_not_matter():
    H = analysis.erdos_renyi(20, {2: 0.2, 3: 0.1}, 0)
    assert analysis.erdos_renyi(20, pd.Series({3: 0.1, 2: 0.2}), 0) == H
    assert set(H.sizes()) == {2, 3}


@pytest.mark.parametrize(
    "n, probabilities, error, message",
    [
        (10**4, {3: 1}, ValueError, "limit"),
        (10**8, {5 * 10**7: 5e-324}, ValueError, "limit"),
        (1_000, {3: 0.4, 4: 0.001}, ValueError, "limit"),  # Each alone is below it.
        (10**12, {}, ValueError, "limit"),
        (9, {2: 1.5}, ValueError, "size 2 must lie between 0 and 1"),
        (9, {2: np.nan}, ValueError, "between 0 and 1"),
        (9, {0: 0.5}, ValueError, "at least 1"),
        (9, pd.Series([0.1, 0.2], [2, 2]), ValueError, "two probabilities"),
        (9, {2.5: 0.5}, TypeError, "whole number"),
        (9, {2: "0.5"}, TypeError, "must be a number"),
        (9, [0.1, 0.01], TypeError, "map each size"),
    ],
)
def test_errors(n, probabilities, error, message):
    with pytest.raises(error, match=message):
        analysis.erdos_renyi(n, probabilities)
