"""`explain`."""

import numpy as np
import pandas as pd
import pytest

import hypergraph_ssl as hs
from hypergraph_ssl.learning.methods.stack import method as stack
from hypergraph_ssl.learning.task import Data, Known
from tests.helpers import clique_matrix, draw_labels, laplacian, random_hypergraph
from tests.labelled import planted


def test_influences_are_the_chances_of_a_random_walk():
    H, edges = random_hypergraph(1, m=20)
    weights = clique_matrix(edges, H.weights, 12)
    weights /= np.sqrt(np.outer(weights.sum(axis=1), weights.sum(axis=1)))
    steps = weights / weights.sum(axis=1, keepdims=True)
    steps[:3] = np.eye(12)[:3]
    known = {0: "a", 1: "b", 2: "a"}
    why, result = hs.explain(H, known, 7), hs.label(H, known)
    expected = np.linalg.matrix_power(steps, 4096)[7, :3]
    np.testing.assert_allclose(why.labelled.influence.sort_index(), expected, atol=1e-6)
    assert why.labelled.influence.is_monotonic_decreasing
    assert (why.label, why.confidence) == (result.labels[7], result.confidence[7])


def test_only_hyperedges_on_the_way_to_a_label_have_influence():
    H = hs.Hypergraph({"idle": [0, 1], "spur": [1, 2], "first": [1, 3], "second": [3, 4, 5]})
    why = hs.explain(H, {5: "a"}, 1)
    assert why.hyperedges.influence.to_dict() == pytest.approx({"first": 1, "second": 1})
    assert "1 is 'a'" in str(why) and "second" in str(why)


def test_given_and_unreachable_nodes_are_explained_as_such():
    H = hs.Hypergraph([[0, 1]], nodes=range(3))
    assert hs.explain(H, {0: "a"}, 0).labelled.influence.to_dict() == {0: 1}
    why = hs.explain(H, {0: "a"}, 2)
    assert why.label is None and why.labelled.empty and str(why) == "No label reaches 2."


def test_points_and_features_are_explained_by_labelled_nodes():
    points, known = np.array([[0.0], [1], [9], [10]]), {0: "a", 3: "b"}
    lone = hs.Hypergraph([], nodes=range(4))
    for why in hs.explain(points, known, 1), hs.explain(lone, known, 1, points):
        assert why.label == "a" and why.labelled.index[0] == 0 and why.hyperedges.empty


def test_an_unknown_node_is_named():
    with pytest.raises(ValueError, match="Unknown node 9"):
        hs.explain(hs.Hypergraph([[0, 1]]), {0: "a"}, 9)


def test_hyperedges_carry_current_by_their_learnt_weights(monkeypatch):
    pairs = [[0, 1], [0, 2], [1, 2], [2, 3], [1, 3]]
    H = hs.Hypergraph(pairs, edge_attributes={"kind": list("ababa")})
    monkeypatch.setattr(stack, "learn_weights", lambda *_: np.array([1, 0.1]))
    for relations, factors in ("kind", [1, 0.1, 1, 0.1, 1]), (None, [1] * 5):
        weights = clique_matrix(pairs, factors, 4)
        weights /= np.sqrt(np.outer(weights.sum(axis=1), weights.sum(axis=1)))
        potentials = np.r_[np.linalg.solve(laplacian(weights)[:3, :3], [1, 0, 0]), 0]
        expected = [weights[i, j] * abs(potentials[i] - potentials[j]) for i, j in pairs]
        found = hs.explain(H, {3: "x"}, 0, relations=relations).hyperedges.influence
        np.testing.assert_allclose(found.reindex(range(5), fill_value=0), expected, atol=1e-6)


def documents():
    """Three classes whose texts have a few words of their own among many common ones."""
    H, classes = planted([60] * 3, 200, purity=0.6)
    rng = np.random.default_rng(0)
    texts = [
        " ".join([*(f"c{c}w{w}" for w in rng.choice(8, 3)), *map(str, rng.choice(60, 12))])
        for c in classes
    ]
    return H, classes, draw_labels(classes, 0.2), texts


@pytest.mark.parametrize("with_texts", [False, True])
def test_the_members_margins_sum_to_the_log_odds_that_label_gives(with_texts):
    H, _, known, texts = documents()
    features = texts if with_texts else None
    result = hs.label(H, known, features)
    margins = []
    for node in sorted(set(H.nodes) - set(known))[::25]:
        why = hs.explain(H, known, node, features)
        ranked = result.probabilities.loc[node].sort_values(ascending=False)
        assert [why.label, why.runner_up] == ranked.index[:2].tolist()
        odds = ranked.iloc[0] / ranked.iloc[1]
        assert why.members.margin.sum() == pytest.approx(np.log(odds), abs=1e-3)
        assert why.members.margin.is_monotonic_decreasing
        assert set(why.members.index) <= {*result.blend, "class shares", "final adjustments"}
        assert why.features.empty != with_texts
        margins.append(why.members.margin)
    assert (pd.concat(margins) < 0).any()


def test_a_member_s_margin_is_its_own_log_odds_times_its_weight():
    H, _, known, texts = documents()
    node = min(set(H.nodes) - set(known))
    why, shares = hs.explain(H, known, node, texts), hs.label(H, known, texts).blend
    weights = []
    for member in hs.methods.Auto().members:
        if member.name in why.members.index:
            alone = hs.label(H, known, texts if member.uses_features else None, member)
            own = np.log(alone.probabilities.loc[node])
            margin = own[why.label] - own[why.runner_up]
            weights.append(why.members.margin[member.name] / margin / shares[member.name])
    assert len(weights) > 2
    np.testing.assert_allclose(weights, weights[0], rtol=0.05)


def test_the_features_margins_are_those_of_the_ridge_regression():
    H, _, known, texts = documents()
    node = min(set(H.nodes) - set(known))
    why = hs.explain(H, known, node, texts, n=99)
    data = Data(H, texts)
    terms = hs.methods.Auto().prepare(data).fit(Known.parse(known, H.nodes)).contributions(H.nodes)
    readers = {member.name for member in hs.methods.Auto().members if member.uses_features}
    logits = np.delete(sum(terms[name] for name in readers & set(terms)), node, axis=0)
    rows = data.features.rows.toarray().astype(float)
    others = np.delete(rows, node, axis=0)
    others -= others.mean(axis=0)
    margins = logits[:, why.label] - logits[:, why.runner_up]
    slopes = np.linalg.solve(others.T @ others + np.eye(rows.shape[1]), others.T @ margins)
    expected = pd.Series(slopes * rows[node], data.features.names).nlargest(len(why.features))
    assert why.features.index.tolist() == expected.index.tolist()
    np.testing.assert_allclose(why.features.margin, expected, atol=1e-3)


def test_the_named_words_are_those_whose_removal_costs_most():
    H, classes, known, texts = documents()
    node = min(set(H.nodes) - set(known))
    why = hs.explain(H, known, node, texts, n=1)

    def log_odds_without(word):
        changed = list(texts)
        changed[node] = " ".join(each for each in texts[node].split() if each != word)
        own = hs.label(H, known, changed).probabilities.loc[node]
        return np.log(own[why.label] / own[why.runner_up])

    costliest = sorted(set(texts[node].split()), key=log_odds_without)[:3]
    assert why.features.index[0] in costliest
    assert why.features.index[0].startswith(f"c{classes[node]}")
    assert why.features.index[0] in str(why) and "runner-up" in str(why)


def test_a_table_s_columns_are_named():
    rng = np.random.default_rng(0)
    is_ill = np.arange(100) % 2
    table = pd.DataFrame(
        {
            "noise": rng.normal(size=100),
            "age": rng.normal(40 + 30 * is_ill, 5),
            "smoker": np.where(is_ill, "yes", "no"),
        }
    )
    lone, known = hs.Hypergraph([], nodes=range(100)), dict(enumerate(is_ill[:20]))
    young = hs.explain(lone, known, 50, table, n=2).features
    assert set(young.index) == {"age", "smoker=no"} and young.value["age"] < 0


def test_no_margin_is_split_without_a_rival_or_without_features():
    H = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    texts = {0: "gene cell", 2: "quark cell", 3: "quark gene"}
    for known, node in ({0: "a"}, 2), ({0: "a", 3: "b"}, 0):
        why = hs.explain(H, known, node, texts)
        assert why.runner_up is None and why.members.empty and why.features.empty
    why = hs.explain(H, {0: "a", 3: "b"}, 1, texts)
    assert why.features.empty and not why.members.empty
