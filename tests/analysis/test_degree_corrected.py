"""The planted partition with propensities."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy.stats import chisquare

from hypergraph_ssl import analysis


def set_probabilities(propensities, classes, size, purity):
    """Over each class and each order in which distinct members can be drawn."""
    shares = propensities / propensities.sum()
    probabilities = Counter()
    for label in set(classes):
        class_share = shares[classes == label].sum()
        chances = purity * shares * (classes == label) / class_share + (1 - purity) * shares
        for drawn in permutations(np.flatnonzero(chances), size):
            steps = [chances[v] / np.delete(chances, drawn[:i]).sum() for i, v in enumerate(drawn)]
            probabilities[tuple(sorted(drawn))] += class_share * np.prod(steps)
    return probabilities


@pytest.mark.parametrize(
    "n_classes, size, purity", [(2, 3, 0), (2, 3, 0.6), (2, 2, 1), (3, 2, 0.8)]
)
def test_each_set_has_its_probability(n_classes, size, purity):
    propensities = np.array([9, 0, 1, 2, 4, 1, 3, 0, 2.0])
    H, classes = analysis.planted_partition(
        9, 30_000, size, n_classes, purity, 0, propensities=propensities
    )
    expected = set_probabilities(propensities, classes.to_numpy(), size, purity)
    counts = Counter(map(tuple, H.to_dict().values()))
    observed = [counts[members] for members in expected]
    assert chisquare(observed, 30_000 * np.array(list(expected.values()))).pvalue > 0.001


def test_degrees_and_homophily():
    propensities = np.tile([0, 1, 4, 10], 1_000)
    H, classes = analysis.planted_partition(4_000, 20_000, 3, 5, 0.8, 0, propensities=propensities)
    assert classes.value_counts().tolist() == [800] * 5
    assert H.degrees().reshape(-1, 4).mean(axis=0) == pytest.approx([0, 4, 16, 40], rel=0.04)
    assert analysis.homophily(H, classes) == pytest.approx(0.8**2 + (1 - 0.8**2) / 5, abs=0.01)


@pytest.mark.parametrize("purity", [0, 0.5, 1])
def test_extreme_propensities(both_forms, purity):
    propensities = [1e308, 1e308, 1e200, 1e100] + [5e-324] * 8 + [0] * 9
    H, classes = analysis.planted_partition(21, 100, 6, 2, purity, 0, propensities=propensities)
    assert set(H.sizes()) == {6}
    assert not H.degrees()[12:].any()
    if purity < 1:
        assert H.degrees()[:4].tolist() == [100] * 4
    else:
        assert analysis.homophily(H, classes) == 1


@pytest.mark.parametrize(
    "propensities, message",
    [
        ([1] * 5 + [0] * 3, "propensity 0 the smallest class has only 2"),
        ([0] * 8, "only 0"),
        ([1] * 7, "Expected 8 propensities"),
        ([1] * 7 + [-1], "node 7 has -1"),
        ([np.inf] * 8, "finite"),
    ],
)
def test_errors(propensities, message):
    with pytest.raises(ValueError, match=message):
        analysis.planted_partition(8, 5, 3, propensities=propensities)
