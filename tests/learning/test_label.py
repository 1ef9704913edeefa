"""`label`, its result, and the default method."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import hypergraph_ssl as hs
from hypergraph_ssl.learning.affinity import damped as damp
from tests.helpers import (
    clique_matrix,
    draw_labels,
    laplacian,
    random_hypergraph,
    read_classes,
    read_edges,
)
from tests.labelled import accuracy, calibration_error, planted

PATH = hs.Hypergraph([[i, i + 1] for i in range(5)], nodes=range(7))


@pytest.mark.parametrize("classes", [(-1, 0), (7, -1), ("b", "a"), (2, "2"), ((1, 2), (0,))])
def test_no_class_is_special(classes):
    first, last = classes
    result = hs.label(PATH, {0: first, 5: last})
    assert result.labels[:6].tolist() == [first] * 3 + [last] * 3
    assert set(result.probabilities.columns) == set(classes)


def test_the_frame_says_where_each_label_came_from():
    result = hs.label(PATH, pd.Series({0: "a", 2: None, 5: "b"}))
    frame = result.to_frame()
    assert frame.source.tolist() == ["given", *["predicted"] * 4, "given", "unreachable"]
    assert frame.confidence[0] == 1 and frame.loc[6, ["label", "confidence"]].isna().all()
    np.testing.assert_allclose(result.probabilities[:6].sum(axis=1), 1)
    assert repr(result) == "<Labelling by auto: 2 given, 4 predicted, 1 unreachable>"
    assert pickle.loads(pickle.dumps(result)).to_frame().equals(frame)


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ({9: "a"}, ValueError, "Unknown node 9"),
        (pd.Series(["a", "b"], [3, 3]), ValueError, "Node 3 has two labels"),
        ({}, ValueError, "No label"),
        ({0: None}, ValueError, "No label"),
        (["a", "b"], TypeError, "mapping"),
    ],
)
def test_bad_labels_are_named(labels, error, message):
    with pytest.raises(error, match=message):
        hs.label(PATH, labels)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("unit", [1, 1e60])
def test_damping_divides_a_weight_by_the_roots_of_its_degrees(seed, unit):
    H, edges = random_hypergraph(seed)
    weights = clique_matrix(edges, H.weights, 12)
    degrees = np.maximum(weights.sum(axis=1), 1e-9)
    expected = laplacian(weights / np.sqrt(np.outer(degrees, degrees)))
    damped = damp(hs.Hypergraph(edges, H.weights * unit, range(12)).clique_expansion().operator)
    np.testing.assert_allclose(damped @ np.eye(12), expected, atol=1e-12)
    np.testing.assert_allclose(damped.dense(), expected, atol=1e-12)
    star = damped.preconditioning_matrix().toarray()
    eliminated = star[:12, :12] - star[:12, 12:] @ np.linalg.solve(star[12:, 12:], star[12:, :12])
    np.testing.assert_allclose(eliminated, expected, atol=1e-12)


def test_the_estimate_and_the_probabilities_match_the_truth():
    H, classes = planted([1000] * 3, 4000, purity=0.5)
    known = draw_labels(classes, 0.2)
    result = hs.label(H, known)
    predicted = result.to_frame().query("source == 'predicted'")
    right = predicted.label.astype(int) == classes[predicted.index]
    assert 0.6 < right.mean() < 0.95
    assert result.estimated_accuracy == pytest.approx(right.mean(), abs=0.05)
    assert calibration_error(predicted.confidence, right) < 0.05
    assert sum(result.blend.values()) == pytest.approx(1)


def test_one_label_a_class_is_enough_and_gives_no_estimate():
    H, classes = planted([100] * 3, 900, purity=0.9)
    known = {0: 0, 100: 1, 200: 2}
    result = hs.label(H, known)
    assert accuracy(result, classes, known) > 0.9 and result.estimated_accuracy is None


def test_lopsided_labels_do_not_make_lopsided_results():
    H, classes = planted([500, 500], 2500, purity=0.6)
    known = {node: classes[node] for node in [*range(100), *range(500, 510)]}
    result = hs.label(H, known)
    assert (result.labels.drop(list(known)) == 1).mean() > 0.4
    assert accuracy(result, classes, known) > 0.85


def test_a_lopsided_population_keeps_its_shares():
    H, classes = planted([1800, 200], 4000, purity=0.5)
    result = hs.label(H, draw_labels(classes, 0.1))
    assert result.probabilities[1].mean() == pytest.approx(0.1, abs=0.04)


def test_each_large_component_is_centred_by_itself():
    """Hyperedges so large that the plain minimiser is nearly constant on each component."""
    rng, classes = np.random.default_rng(0), np.arange(800) % 2
    odds = [np.where(classes[:400] == c, 0.3, 0.1) for c in [0, 1] * 15]
    edges = [start + np.flatnonzero(rng.random(400) < p) for start in (0, 400) for p in odds]
    chosen = [*range(0, 32, 2), *range(1, 9, 2), *range(400, 408, 2), *range(401, 433, 2)]
    known = {node: classes[node] for node in chosen}
    result = hs.label(hs.Hypergraph(edges, nodes=range(800)), known)
    assert accuracy(result, classes, known) > 0.75


def test_a_rule_on_hyperedges_is_learnt_where_diffusion_misses_it():
    """One column of a table decides the class, and nine others form unrelated clusters."""
    rng = np.random.default_rng(0)
    classes, cluster = rng.integers(2, size=(2, 600))
    columns = [classes, *((cluster + (rng.random(600) < 0.05)) % 2 for _ in range(9))]
    H = hs.Hypergraph([np.flatnonzero(column == v) for column in columns for v in (0, 1)])
    known = draw_labels(classes, 0.1)
    assert accuracy(hs.label(H, known), classes, known) == 1


def test_labels_crowded_at_one_end_still_reach_along_a_chain():
    chain = hs.Hypergraph(np.column_stack([np.arange(4000), np.arange(1, 4001)]))
    labels = hs.label(chain, {**dict.fromkeys(range(500), "a"), 4000: "b"}).labels
    assert (labels[:1500] == "a").all() and (labels[3500:] == "b").all()


def test_a_chain_whose_weights_span_twelve_orders_changes_class_once():
    weights = 10 ** np.random.default_rng(0).uniform(-6, 6, 4000)
    chain = hs.Hypergraph(np.column_stack([np.arange(4000), np.arange(1, 4001)]), weights)
    labels = hs.label(chain, {0: "a", 4000: "b"}).labels
    assert labels.tolist() == sorted(labels)


def test_ids_and_order_do_not_change_a_validated_result():
    H, classes = planted([100] * 3, 500, purity=0.7)
    known, order = draw_labels(classes, 0.2), np.random.default_rng(0).permutation(300)
    edges = [H.members(edge).tolist() for edge in H.edges[::-1]]
    shuffled = hs.label(hs.Hypergraph(edges, 1e6, order), dict(reversed(known.items())))
    expected = hs.label(H, known).probabilities
    np.testing.assert_allclose(shuffled.probabilities.sort_index(), expected, atol=1e-4)


def test_points_in_separate_clouds_all_get_labels():
    rng = np.random.default_rng(0)
    points = rng.normal(size=(120, 2)) + np.repeat([[-90, 0], [-50, 0], [50, 0], [90, 0]], 30, 0)
    for form in points, sp.csr_array(points), points @ rng.normal(size=(2, 70)):
        assert hs.label(form, {30: "a", 60: "b"}).labels.tolist() == ["a"] * 60 + ["b"] * 60


@pytest.mark.parametrize("method", ["auto", "clique"])
def test_priors_set_the_shares(method):
    H, classes = planted([800, 200], 2000, purity=0.6)
    known = {node: classes[node] for node in [*range(10), *range(800, 810)]}
    plain, told = (hs.label(H, known, None, method, priors=p) for p in (None, {0: 4, 1: 1}))
    assert told.probabilities[1].drop(list(known)).mean() == pytest.approx(0.2, abs=0.02)
    assert accuracy(told, classes, known) > accuracy(plain, classes, known)
    assert told.labels[list(known)].tolist() == list(known.values())
    assert told.labels.isna().equals(plain.labels.isna())


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ({"a": 1}, "'b' has none"),
        ({"a": 0, "b": 1}, "'a' has none"),
        ({"a": 1, "b": 1, "c": 1}, "Unknown class 'c'"),
    ],
)
def test_bad_priors_are_named(priors, message):
    with pytest.raises(ValueError, match=message):
        hs.label(PATH, {0: "a", 5: "b"}, priors=priors)


@pytest.mark.parametrize(
    ("name", "least"), [("cora-coauthorship", 0.768), ("cora-cocitation", 0.729)]
)
def test_cora_beats_published_neural_networks_and_is_calibrated(shared, name, least):
    folder = shared / "data" / name
    classes, words = read_classes(folder), sp.load_npz(folder / "features.npz")
    H = hs.Hypergraph(read_edges(folder), nodes=range(len(classes)))
    frames = [
        hs.label(H, dict(zip(split, classes[split], strict=True)), words).to_frame().drop(split)
        for split in json.loads((folder / "splits.json").read_text())[:4]
    ]
    frame = pd.concat(frames)
    right = frame.label.astype(int) == classes[frame.index]
    assert right.mean() > least and calibration_error(frame.confidence, right) < 0.05


def test_a_separate_cluster_of_points_takes_its_own_label():
    """A chequerboard of repeated points, which no regression on the coordinates can fit."""
    points = np.repeat(np.indices((3, 3)).reshape(2, -1).T, 120, axis=0)
    classes = points.sum(axis=1) % 2
    known = {i: classes[i] for i in range(50, len(points), 120)}
    assert accuracy(hs.label(points, known), classes, known) == 1


def test_a_handful_of_nodes_support_no_certainty():
    H = hs.Hypergraph([["ann", "bo", "cy"], ["cy", "di"]], weights=[2, 1])
    result = hs.label(H, {"ann": "biology", "di": "physics"})
    assert result.confidence[["bo", "cy"]].between(0.5, 0.9).all()
