"""`multilabel`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score

import hypergraph_ssl as hs
from hypergraph_ssl.learning.multilabel.blend import fit_logistic_blend
from tests.labelled import planted

GROUP_SETS = [{"art"}, {"art", "law"}, {"law"}, set()]
H, GROUPS = planted([80] * 4, 1_500, purity=0.9)
TRUTH = pd.Series([GROUP_SETS[group] for group in GROUPS])
KNOWN = TRUTH[::5]
PAIRS = hs.Hypergraph([["a", "b"], ["c", "d"], ["e", "f"]], nodes=list("abcdefg"))


def test_nodes_get_two_classes_one_or_none():
    result = hs.multilabel(H, KNOWN)
    assert result.probabilities.columns.tolist() == ["art", "law"]
    assert result.probabilities.index.equals(H.nodes)
    assert (result.labels == TRUTH).groupby(GROUPS).mean().min() > 0.9


@pytest.mark.parametrize("form", ["texts", "numbers", "points"])
def test_features_or_points_alone_are_enough(form):
    numbers = np.random.default_rng(0).normal(size=(len(GROUPS), 4)) + 6 * np.eye(4)[GROUPS]
    lone = hs.Hypergraph([], nodes=H.nodes)
    data, features = {
        "texts": (lone, [f"word{group} noise{node % 7}" for node, group in enumerate(GROUPS)]),
        "numbers": (lone, numbers),
        "points": (numbers, None),
    }[form]
    assert (hs.multilabel(data, KNOWN, features).labels == TRUTH).mean() > 0.95


def test_a_useless_kind_of_hyperedge_gets_little_weight():
    noise = np.random.default_rng(0).integers(H.n_nodes, size=(3_000, 3))
    kinds = ["useful"] * H.n_edges + ["useless"] * len(noise)
    both = hs.Hypergraph(
        [*map(H.members, H.edges), *noise], nodes=H.nodes, edge_attributes={"column": kinds}
    )
    learnt, plain = (hs.multilabel(both, KNOWN, relations=name) for name in ("column", None))
    assert learnt.relations["useless"] < 0.2 * learnt.relations["useful"]
    assert plain.relations.empty
    assert (learnt.labels == TRUTH).mean() > max((plain.labels == TRUTH).mean(), 0.9)


def test_given_labels_come_back_unchanged_even_if_they_look_wrong():
    known = KNOWN.to_dict() | {1: {"law", "new"}, 2: set()}
    result = hs.multilabel(H, known)
    assert result.labels[list(known)].to_dict() == known
    assert result.probabilities.loc[[1, 2]].to_numpy().tolist() == [[0, 1, 1], [0, 0, 0]]
    assert (result.confidence[list(known)] == 1).all()


def test_an_empty_set_is_a_label_and_none_is_not():
    result = hs.multilabel(PAIRS, {"a": {"x"}, "c": set(), "e": None, "f": np.nan})
    assert result.labels.tolist() == [{"x"}, {"x"}, set(), set(), None, None, None]
    sources = ["given", "predicted"] * 2 + ["unreachable"] * 3
    assert result.to_frame()["source"].tolist() == sources
    assert result.probabilities["x"].isna().tolist() == [False] * 4 + [True] * 3
    assert repr(result) == "<MultiLabelling of 1 class: 2 given, 2 predicted, 3 unreachable>"


def test_any_collection_lists_classes_and_a_string_is_one():
    known = {"a": "art", "b": ["art", 7], "c": ("7",), "d": np.array([7]), "e": 7}
    expected = [{"art"}, {"art", 7}, {"7"}, {7}, {7}]
    for labels in known, pd.Series(known):
        assert hs.multilabel(PAIRS, labels).labels[:5].tolist() == expected


def test_if_every_label_has_a_class_so_has_every_prediction():
    rng = np.random.default_rng(0)
    result = hs.multilabel(H, {node: {rng.integers(6)} for node in KNOWN.index})
    assert result.probabilities.drop(KNOWN.index).max(axis=1).median() < 0.5
    assert result.labels.map(len).min() == 1


def test_labels_without_a_signal_give_about_the_classes_shares():
    has_class = np.random.default_rng(0).random(160) < 0.2
    known = {2 * place: {"x"} if has else set() for place, has in enumerate(has_class)}
    predicted = hs.multilabel(H, known).probabilities["x"][1::2]
    assert predicted.mean() == pytest.approx(has_class.mean(), abs=0.05)
    assert predicted.quantile(0.95) < 0.45


@pytest.mark.parametrize("node", [0, 100, 200, 300])
def test_a_single_unlabelled_node(node):
    result = hs.multilabel(H, TRUTH.drop(node))
    assert result.labels[node] == TRUTH[node]
    assert result.confidence[node] > 0.8


def test_the_order_of_the_input_is_irrelevant_and_the_result_can_be_pickled():
    backward = hs.Hypergraph([H.members(edge) for edge in H.edges], nodes=H.nodes[::-1])
    found = pickle.loads(pickle.dumps(hs.multilabel(backward, KNOWN[::-1]))).probabilities
    expected = hs.multilabel(H, KNOWN).probabilities
    assert found.sort_index().to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-3)


def test_the_blend_recovers_the_model_that_generated_the_labels():
    rng = np.random.default_rng(0)
    weights, offsets = np.array([[1.2, 0.8], [0.0, 0.4]]), np.array([-1, 0.5])
    scores = rng.normal(size=(2, 20_000, 2))
    has_class = rng.random((20_000, 2)) < expit((weights[:, None] * scores).sum(axis=0) + offsets)
    truth = has_class.astype(float)
    truth[:5_000, 0] = np.nan
    blend = fit_logistic_blend(np.array([0.5, 0.5]), scores, truth, has_class)
    assert blend.weights == pytest.approx(weights, abs=0.07)
    assert blend.offsets == pytest.approx(offsets, abs=0.07)


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ({}, ValueError, "No label"),
        ({"a": None}, ValueError, "No label"),
        ({"a": set()}, ValueError, "Every given set is empty"),
        ({"z": {"x"}}, ValueError, "Unknown node 'z'"),
        ({"a": {"x", None}}, ValueError, "None or NaN among its classes"),
        ({"a": [0, 1, 0]}, TypeError, "only the classes that it has"),
        ({"a": {"x": False}}, TypeError, "only the classes that it has"),
        (pd.Series([{"x"}, {"y"}], ["a", "a"]), ValueError, "two labels"),
        ([{"x"}], TypeError, "mapping or a Series"),
    ],
)
def test_bad_labels_are_named(labels, error, message):
    with pytest.raises(error, match=message):
        hs.multilabel(PAIRS, labels)


def test_protein_locations(shared):
    from tests.benchmarks.multilabel import proteins

    H, features, has_class = proteins(shared / "data/multilabel-humloc")
    shown = has_class.sample(frac=0.3, random_state=1)
    known = shown.apply(lambda row: set(row.index[row]), axis=1)
    predicted = hs.multilabel(H, known, features).probabilities.drop(known.index)
    truth = has_class.drop(known.index)
    assert average_precision_score(truth, predicted[truth.columns]) > 0.341
