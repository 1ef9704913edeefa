"""The weights that a stack learns for the kinds of hyperedge."""

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from tests.helpers import draw_labels
from tests.labelled import accuracy

CLASSES = np.arange(900) % 3
KNOWN = draw_labels(CLASSES, 0.05)


def table():
    """Two telling columns, a useless one, and two useless ones that agree with each other."""
    rng = np.random.default_rng(0)

    def telling():
        shown = np.where(rng.random(900) < 0.9, CLASSES, rng.integers(3, size=900))
        return 3 * rng.integers(40, size=900) + shown

    towns = rng.integers(200, size=900)
    columns = {"team": telling(), "topic": telling(), "year": rng.integers(100, size=900)}
    return pd.DataFrame(columns | {"town": towns, "country": towns // 10}).astype(str)


def test_useless_kinds_get_little_weight_and_cost_nothing():
    best = accuracy(hs.label(hs.from_table(table(), ["team", "topic"]), KNOWN), CLASSES, KNOWN)
    H = hs.from_table(table(), list(table()))
    learnt, alike = hs.label(H, KNOWN), hs.label(H, KNOWN, relations=None)
    assert learnt.relations[["team", "topic"]].min() > 0.5
    assert learnt.relations[["year", "town", "country"]].max() < 0.2
    assert accuracy(learnt, CLASSES, KNOWN) > best - 0.02
    assert alike.relations.empty and accuracy(alike, CLASSES, KNOWN) < best - 0.05


def test_features_expose_a_useless_one_without_held_out_labels():
    H = hs.from_table(table(), ["team", "topic", "year"])
    features = np.random.default_rng(0).normal(size=(900, 3)) + 3 * np.eye(3)[CLASSES]
    weights = hs.label(H, {0: 0, 1: 1, 2: 2}, features).relations
    assert weights["year"] < 0.1 < weights[["team", "topic"]].min()


@pytest.mark.parametrize("given", [{"team": 1, "year": 5}, {"team": 1, "year": 1}])
def test_weights_that_the_user_gave_are_kept(given):
    H = hs.from_table(table(), given)
    result = hs.label(H, KNOWN)
    assert result.relations.to_dict() == given
    assert result.probabilities.equals(hs.label(H, KNOWN, relations=None).probabilities)


def test_any_attribute_can_name_the_kinds_and_the_unit_of_weight_is_irrelevant():
    H = hs.from_table(table(), ["team", "topic", "year"])
    edges = list(H.to_dict().values())
    kinds = {"sort": H.edge_attributes["column"].tolist()}
    renamed = hs.Hypergraph(edges, 1e6, range(900), edge_attributes=kinds)
    assert hs.label(renamed, KNOWN).relations.empty
    found = hs.label(renamed, KNOWN, relations="sort").relations
    np.testing.assert_allclose(found, hs.label(H, KNOWN).relations, atol=1e-3)


def test_a_node_that_only_a_useless_kind_reaches_gets_a_label_but_no_confidence():
    rows = table()
    new = np.setdiff1d(np.arange(700, 900), list(KNOWN))
    rows.loc[new, ["team", "topic"]] = None
    result = hs.label(hs.from_table(rows, ["team", "topic", "year"]), KNOWN)
    assert result.labels.notna().all() and result.confidence[new].mean() < 0.5


def test_very_many_kinds_weigh_alike():
    H = hs.from_table(pd.DataFrame({"pair": np.arange(900) // 2}).astype(str), "pair")
    assert hs.label(H, KNOWN, relations="value").relations.tolist() == [1] * 450


def test_a_missing_attribute_is_named():
    with pytest.raises(ValueError, match="no 'kind'"):
        hs.label(hs.from_table(table(), "team"), KNOWN, relations="kind")
