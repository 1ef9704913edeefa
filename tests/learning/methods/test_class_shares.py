"""The blend, the class shares that it finds, and the accuracy that it expects."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime
from scipy.stats import binomtest

import hypergraph_ssl as hs
from hypergraph_ssl.learning.accuracy import Validation, estimate_accuracy, wilson_interval
from hypergraph_ssl.learning.methods.stack.blend import _Posterior, fit_blend
from hypergraph_ssl.learning.methods.stack.validation import HeldOut
from tests.helpers import draw_labels
from tests.labelled import accuracy, planted

WEIGHTS, OFFSETS = np.array([2, 0.5, 0]), np.array([2.0, 0, -2])


def population(n):
    """Logits, and classes that are drawn from their blend."""
    rng = np.random.default_rng(0)
    logits = rng.normal(size=(3, n, 3))
    noisy = np.tensordot(WEIGHTS, logits, 1) + OFFSETS + rng.gumbel(size=(n, 3))
    return logits, noisy.argmax(axis=1)


def few_of_each(classes, count, seed=0):
    shuffled = pd.Series(classes).sample(frac=1, random_state=seed)
    return shuffled.groupby(shuffled).head(count).to_dict()


@pytest.mark.parametrize("by_class", [False, True])
def test_the_blend_recovers_the_model_that_drew_the_classes(by_class):
    logits, codes = population(30_000)
    rows = list(few_of_each(codes, 1500)) if by_class else np.arange(4500)
    held_out = HeldOut(logits[:, rows], codes[rows], logits[:, -10_000:], labelled_share=1e-3)
    blend = fit_blend(np.ones(3), held_out, np.bincount(codes[rows]))
    np.testing.assert_allclose(blend.weights, WEIGHTS, atol=0.12)
    shares = blend.probabilities(logits).mean(axis=0)
    np.testing.assert_allclose(shares, np.bincount(codes) / len(codes), atol=0.03)


def test_the_gradient_is_that_of_the_loss():
    logits, codes = population(60)
    posterior = _Posterior(np.ones(3), HeldOut(logits[:, :20], codes[:20], logits[:, 20:], 0.1))
    point, counts = np.linspace(-1, 1, 6), np.array([4.0, 9, 2])
    expected = approx_fprime(point, lambda x: posterior._loss(x, counts)[0], 1e-7)
    np.testing.assert_allclose(posterior._loss(point, counts)[1], expected, atol=1e-4)


@pytest.mark.parametrize("by_class", [False, True])
def test_a_small_class_does_not_flood_a_large_one(by_class):
    H, classes = planted([1800, 200], 7000, purity=0.7)
    known = few_of_each(classes, 10) if by_class else draw_labels(classes, 0.03)
    result = hs.label(H, known)
    assert result.class_shares[1] == pytest.approx(0.1, abs=0.05)
    assert result.majority_share == pytest.approx(0.9, abs=0.05)
    truth = accuracy(result, classes, known)
    low, high = result.accuracy_interval
    assert truth > 0.95 and low < truth < high


def test_given_priors_are_the_shares():
    H, classes = planted([900, 100], 3000, purity=0.7)
    result = hs.label(H, few_of_each(classes, 10), priors={0: 3, 1: 1})
    assert result.class_shares.tolist() == [0.75, 0.25]


def test_the_shares_of_a_plain_method_are_those_of_its_predictions():
    H = hs.Hypergraph([[0, 1, 2, 3], [4, 5]], nodes=range(7))
    assert hs.label(H, {0: "a", 4: "b"}, method="clique").class_shares.tolist() == [0.75, 0.25]


@pytest.mark.parametrize(("many", "few"), [(9, 1), (5, 2), (30, 3)])
@pytest.mark.parametrize("names", ["ab", "ba"])
def test_most_neighbours_outvote_a_few(many, few, names):
    star = hs.Hypergraph([["hub", leaf] for leaf in range(many + few)])
    labels = dict(enumerate(names[0] * many + names[1] * few))
    assert hs.label(star, labels).labels["hub"] == names[0]


@pytest.mark.parametrize("seed", range(3))
def test_one_label_a_class_respects_a_gap(seed):
    classes = (np.arange(800) >= 760).astype(int)
    points = np.random.default_rng(seed).normal(size=(800, 3)) + 4 * classes[:, None]
    assert accuracy(hs.label(points, {0: 0, 799: 1}), classes, [0, 799]) > 0.98


def test_labelling_only_the_clearest_cases_keeps_the_boundary_between_them():
    classes = np.arange(2000) % 2
    points = np.random.default_rng(0).normal(size=(2000, 4)) + np.outer(classes, [3, 0, 0, 0])
    order = np.argsort(points[:, 0])
    known = {row: classes[row] for row in [*order[:300:6], *order[-300::6]]}
    assert accuracy(hs.label(points, known), classes, known) > 0.9  # the best rule has 93%


@pytest.mark.parametrize("count", [1, 5, 50])
def test_noise_gives_little_confidence(count):
    classes = np.arange(600) % 2
    draws = (np.random.default_rng(seed).normal(size=(600, 8)) for seed in range(4))
    results = [hs.label(points, few_of_each(classes, count)) for points in draws]
    confidence = [result.to_frame().query("source != 'given'").confidence for result in results]
    assert np.mean(confidence) < 0.72


@pytest.mark.parametrize("form", ["points", "features", "hyperedges"])
def test_copies_do_not_vouch_for_each_other(form):
    rng = np.random.default_rng(1)
    values = np.repeat(rng.integers(30, size=(300, 8)), 3, axis=0)
    classes = np.repeat(rng.integers(2, size=300), 3)  # nothing predicts them
    data, features = {
        "points": (values, None),
        "features": (hs.Hypergraph([], nodes=range(900)), values),
        "hyperedges": (hs.from_table(pd.DataFrame(values).astype(str), list(range(8))), None),
    }[form]
    assert hs.label(data, pd.Series(classes[:300]), features).estimated_accuracy < 0.65


def test_copies_do_count_where_the_unlabelled_rows_have_them_too():
    rng = np.random.default_rng(0)
    points = np.tile(rng.normal(size=(20, 5)), (30, 1))
    classes = np.tile(rng.integers(2, size=20), 30)
    assert hs.label(points, pd.Series(classes[:200])).estimated_accuracy > 0.9


def test_recalls_count_by_the_shares_of_the_unlabelled_nodes():
    codes = np.repeat([0, 1], 10_000)
    guesses = np.r_[np.arange(10_000) % 2, np.ones(10_000, int)]  # recalls of 50% and 100%
    unlabelled = np.eye(2)[[0] * 9 + [1]]
    estimate, _ = estimate_accuracy(Validation(np.eye(2)[guesses], codes, unlabelled))
    assert estimate == pytest.approx(0.9 * 0.5 + 0.1, abs=0.002)


@pytest.mark.parametrize(("right", "n"), [(0, 10), (7, 10), (500, 500)])
def test_the_interval_is_that_of_scipy(right, n):
    expected = binomtest(right, n).proportion_ci(method="wilson")
    np.testing.assert_allclose(wilson_interval(right / n, n), expected, atol=1e-4)


def test_a_few_new_nodes_among_many_labelled_ones_are_as_sure_as_many_are():
    H, classes = planted([300] * 2, 2500, purity=0.8)
    truth, new = pd.Series(classes), [0, 1, 300, 301]
    result = hs.label(H, truth.drop(new))
    assert result.labels[new].tolist() == [0, 0, 1, 1] and result.confidence[new].mean() > 0.9


def test_one_label_among_many_others_marks_a_rare_class():
    classes = (np.arange(2000) < 40).astype(int)
    points = np.random.default_rng(0).normal(size=(2000, 8)) + np.outer(classes, np.eye(8)[0] * 4)
    result = hs.label(points, {0: 1, **dict.fromkeys(range(500, 560), 0)})
    assert result.class_shares[1] < 0.06 and (result.labels == 1).sum() < 80


def test_records_that_share_all_their_links_are_copies_even_if_their_texts_differ():
    rng = np.random.default_rng(0)
    H, classes = planted([200] * 2, 1200, purity=0.8)
    rows = np.r_[:400, :15, 200:215]
    doubled = hs.Hypergraph.from_incidence(H.incidence()[rows])
    texts = [" ".join(rng.integers(2000, size=20).astype(str)) for _ in range(400)]
    texts += [texts[row] + " 7" for row in rows[400:]]
    known = {i: classes[rows[i]] for i in [*rows[400:], *range(400, 430)]}
    result = hs.label(doubled, known, texts)
    low, high = result.accuracy_interval
    assert 0.8 < accuracy(result, classes[rows], known) < high and low < 0.9


def test_labels_that_all_lack_features_are_no_copies():
    H, classes = planted([200] * 2, 1200, purity=0.8)
    known = few_of_each(classes, 10)
    features = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 3))).drop(list(known))
    assert hs.label(H, known, features).estimated_accuracy > 0.8
