"""`Labelling.novelty`."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import roc_auc_score

import hypergraph_ssl as hs
from hypergraph_ssl.learning.novelty import NOVEL_FROM, _walk_lengths
from tests.labelled import planted


def generated_texts(sizes, seed=0):
    """Each field has 100 words of its own, and all share 100 more."""
    rng = np.random.default_rng(seed)
    fields = np.repeat(np.arange(len(sizes)), sizes)
    words = rng.integers(100, size=(len(fields), 40))
    words[:, 10:] += 100 * (fields[:, None] + 1)
    return [" ".join(f"w{word}" for word in row) for row in words], fields


def every_tenth(classes, below):
    return {node: name for node, name in enumerate(classes) if node % 10 == 0 and name < below}


def test_walk_lengths_are_those_of_the_markov_chain():
    H, _ = planted([15, 15], 60, purity=0.8)
    graph = H.largest_component().clique_expansion()
    weights = graph.adjacency().toarray()
    steps = weights / weights.sum(axis=1, keepdims=True)
    rows, longest = np.array([0, 20]), 50
    remaining = np.zeros(len(steps))
    for _ in range(5_000):
        remaining = (1 + steps @ remaining) * longest / (longest + 1)
        remaining[rows] = 0
    found = _walk_lengths(graph.operator, rows, longest)
    assert found == pytest.approx(1 + steps @ remaining, rel=1e-2)


@pytest.mark.parametrize("n_strangers", [0, 2, 10, 100, 900])
def test_texts_of_another_field_are_novel_however_many(n_strangers):
    texts, fields = generated_texts([300, 300, n_strangers])
    lone = hs.Hypergraph([], nodes=range(len(texts)))
    is_novel = hs.label(lone, every_tenth(fields, 2), texts).novelty >= NOVEL_FROM
    assert is_novel[fields == 2].all()
    assert is_novel[fields < 2].mean() < 0.01


def test_strangers_are_found_when_they_are_all_that_is_unlabelled():
    texts, fields = generated_texts([200, 200, 30])
    lone = hs.Hypergraph([], nodes=range(len(texts)))
    novelty = hs.label(lone, dict(enumerate(fields[:400])), texts).novelty
    assert (novelty >= NOVEL_FROM).tolist() == (fields == 2).tolist()


@pytest.mark.parametrize("method", ["auto", "clique", "poisson"])
def test_a_class_without_labels_is_novel_by_its_links_under_any_method(method):
    H, classes = planted([300, 300, 100], 3_000, purity=0.97)
    known = every_tenth(classes, 2)
    novelty = hs.label(H, known, method=method).novelty
    assert novelty.index.equals(H.nodes)
    assert roc_auc_score(classes == 2, novelty) > 0.99
    assert (novelty[list(known)] == novelty.min()).all()


@pytest.mark.parametrize("n_strangers", [3, 60])
def test_points_far_from_every_label_are_novel(n_strangers):
    classes = np.repeat([0, 1, 2], [200, 200, n_strangers])
    points = np.random.default_rng(0).normal(size=(len(classes), 5)) + 10 * np.eye(5)[classes]
    is_novel = hs.label(points, every_tenth(classes, 2)).novelty >= NOVEL_FROM
    assert is_novel[classes == 2].all()
    assert is_novel[classes < 2].mean() < 0.02


@pytest.mark.parametrize("sizes", [[1_500, 100, 50], [700] + [100] * 9])
def test_a_large_class_with_no_more_labels_than_the_small_ones_is_not_novel(sizes):
    points, classes = make_blobs(sizes, n_features=6, random_state=1)
    known = pd.Series(classes).groupby(classes).head(10)
    assert (hs.label(points, known, method="clique").novelty >= NOVEL_FROM).mean() < 0.01


def test_a_node_with_nothing_to_judge_by_is_not_novel_but_a_group_apart_is():
    H = hs.Hypergraph([[0, 1, 2], [2, 3, 4], [5, 6]], nodes=range(8))
    for features in None, {0: "red", 1: "red", 4: "red"}:
        novelty = hs.label(H, {0: "a", 4: "b"}, features).novelty
        assert novelty[7] == 0
        assert novelty.index[novelty >= NOVEL_FROM].tolist() == [5, 6]


@pytest.mark.parametrize(
    ("data", "known", "features"),
    [
        (hs.Hypergraph([], nodes=[0]), {0: "a"}, None),
        (hs.Hypergraph([], nodes=range(3)), {0: "a"}, None),
        (hs.Hypergraph([[1, 2]], nodes=range(3)), {0: "a"}, None),
        (hs.Hypergraph([[0, 1]]), {0: "a", 1: "b"}, None),
        (hs.Hypergraph([], nodes=range(3)), {0: "a", 1: "b"}, ["x", "x", "x"]),
        (hs.Hypergraph([], nodes=range(3)), {0: "a", 1: "b"}, ["", "y", "y"]),
        (hs.Hypergraph([[0, 1], [1, 2], [2, 3]], weights=[1e-9, 1, 1e9]), {0: "a"}, None),
        (np.zeros((5, 2)), {0: "a", 1: "b"}, None),
        (np.arange(10.0).reshape(5, 2) * 1e12, {0: "a", 4: "b"}, None),
    ],
)
def test_every_node_gets_a_finite_value(data, known, features):
    assert np.isfinite(hs.label(data, known, features).novelty).all()


def test_the_order_of_the_nodes_is_irrelevant():
    H, classes = planted([60, 60, 30], 500, purity=0.9)
    backward = hs.Hypergraph([H.members(edge) for edge in H.edges], nodes=H.nodes[::-1])
    first, second = (hs.label(each, every_tenth(classes, 2)).novelty for each in (H, backward))
    assert second.sort_index().to_numpy() == pytest.approx(first.to_numpy(), abs=1e-3)


@pytest.mark.parametrize("method", ["auto", "clique"])
def test_a_result_can_be_pickled_before_its_novelty_is_asked_for(method):
    texts, fields = generated_texts([40, 40, 20])
    H, _ = planted([40, 40, 20], 300, purity=0.9)
    result = hs.label(H, every_tenth(fields, 2), texts if method == "auto" else None, method)
    copy = pickle.loads(pickle.dumps(result))
    pd.testing.assert_series_equal(copy.novelty, result.novelty, atol=1e-3)


def test_medical_papers_among_visualisation_papers(shared):
    def lines(name):
        return (shared / "data" / name).read_text("utf-8").split("\n")

    tracks = (shared / "data/vis-papers/labels.txt").read_text().splitlines()
    texts = lines("vis-papers/texts.txt")[: len(tracks)] + lines("review-triptans/texts.txt")[:200]
    known = pd.Series(tracks)[::20]
    novelty = hs.label(hs.Hypergraph([], nodes=range(len(texts))), known, texts).novelty
    novelty = novelty.drop(known.index)
    is_medical = novelty.index >= len(tracks)
    assert roc_auc_score(is_medical, novelty) > 0.95
    assert (novelty[is_medical] >= NOVEL_FROM).mean() > 0.9
    assert (novelty[~is_medical] >= NOVEL_FROM).mean() < 0.01
