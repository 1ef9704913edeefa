"""Ranking the members of one class, and estimating how many are left."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy.stats import betabinom
from sklearn.datasets import make_circles
from sklearn.linear_model import Ridge

import hypergraph_ssl as hs
from hypergraph_ssl.learning.screening.decline import draw_remaining

PATH = hs.Hypergraph([[i, i + 1] for i in range(6)])


@pytest.fixture(scope="module")
def papers():
    """Generated papers: their hypergraph, their texts and their topics."""
    table = hs.datasets.bibliography(600)
    return hs.from_table(table, ["Authors"]), table[["Title", "Abstract"]], table["True topic"]


def screen(H, texts, truth, n_batches):
    """The labels after reading 30 papers at a time, from one member."""
    read = truth.index[truth == "Geology"][:1]
    features = hs.methods.Data(H, texts).features
    for _ in range(n_batches):
        read = read.append(hs.suggest(H, truth[read], 30, features, find="Geology").index)
    return truth[read]


def test_without_links_the_scores_are_a_weighted_ridge_regression(papers):
    H, texts, truth = papers
    unlinked, known = hs.Hypergraph([], nodes=H.nodes), truth[:100]
    words = hs.methods.Data(unlinked, texts).features.rows.toarray()
    is_member = (known == "Geology").to_numpy()
    weights = np.where(is_member, 1, 0.1 * is_member.sum() / (~is_member).sum())
    ridge = Ridge(0.5, fit_intercept=False).fit(words[:100], 2 * is_member - 1, weights)
    expected = pd.Series(ridge.predict(words), H.nodes)[100:].nlargest(20)
    found = hs.suggest(unlinked, known, 20, texts, find="Geology")
    assert found.index.tolist() == expected.index.tolist()
    assert found["score"].to_numpy() == pytest.approx(expected.to_numpy(), abs=1e-4)


def test_without_features_the_scores_fade_from_the_labels():
    # On a ring all damped degrees are equal, so x = (sum of both neighbours) / (2 + 0.3 × 2).
    system = 2.6 * np.eye(8) - nx.to_numpy_array(nx.cycle_graph(8))
    system[[0, 3]] = np.eye(8)[[0, 3]]
    expected = np.linalg.solve(system, [1, 0, 0, -0.1, 0, 0, 0, 0])
    found = hs.suggest(nx.cycle_graph(8), {0: "in", 3: "out"}, 99, find="in")["score"]
    assert sorted(found.index) == [1, 2, 4, 5, 6, 7]
    assert found.is_monotonic_decreasing
    assert found.to_numpy() == pytest.approx(expected[found.index], abs=1e-5)


@pytest.mark.parametrize("with_texts", [True, False])
def test_members_alone_find_more(papers, with_texts):
    H, texts, truth = papers
    known = truth[truth == "Geology"][:5]
    found = hs.suggest(H, known, 15, texts if with_texts else None, find="Geology")
    assert (truth[found.index] == "Geology").mean() > 0.6  # against 0.11 by chance


def test_all_other_classes_count_as_one(papers):
    H, texts, truth = papers
    by_topic = hs.suggest(H, truth[:80], 20, texts, find="Geology")
    by_flag = hs.suggest(H, truth[:80] != "Geology", 20, texts, find=False)
    pd.testing.assert_frame_equal(by_topic, by_flag)


@pytest.mark.parametrize("as_features", [False, True])
def test_measurements_are_followed_along_a_curve(as_features):
    points, ring = make_circles(300, factor=0.3, noise=0.02, random_state=0)
    arguments = (hs.Hypergraph([], nodes=range(300)), points) if as_features else (points, None)
    known = {int(ring.argmin()): 0}
    found = hs.suggest(arguments[0], known, 40, arguments[1], find=0)
    assert not ring[found.index].any()


def test_sparse_points_are_read_as_words():
    counts = sp.csr_array(np.random.default_rng(0).poisson(0.05, (200, 300)))
    unlinked, known = hs.Hypergraph([], nodes=range(200)), {0: "in", 1: "out"}
    as_points = hs.suggest(counts, known, find="in")
    pd.testing.assert_frame_equal(as_points, hs.suggest(unlinked, known, 10, counts, find="in"))


@pytest.mark.parametrize("kind", [hs.Hypergraph, nx.Graph])
def test_links_rank_the_nodes_that_have_no_text(kind):
    data = kind([["member", "near"], ["other", "far"], ["a", "b"]])
    texts = {"member": "rare rock", "other": "common cell", "a": "rare cell", "b": "common rock"}
    scores = hs.suggest(data, {"member": 1, "other": 0}, 4, texts, find=1)["score"]
    assert scores["near"] > 0 > scores["far"]


@pytest.mark.parametrize("texts", [None, dict.fromkeys("mab", "the same words")])
@pytest.mark.parametrize(("weights", "first"), [([5, 1], "a"), ([1, 5], "b")])
def test_the_heavier_link_comes_first(texts, weights, first):
    H = hs.Hypergraph([["m", "a"], ["m", "b"]], weights=weights)
    assert hs.suggest(H, {"m": 1}, 1, texts, find=1).index.tolist() == [first]


def test_the_order_of_the_input_is_irrelevant(papers):
    H, texts, truth = papers
    known = screen(H, texts, truth, 10)
    edges = [np.flatnonzero(column).tolist() for column in H.incidence().T.toarray()]
    first = hs.Hypergraph(edges, nodes=H.nodes), known
    second = hs.Hypergraph(edges[::-1], nodes=H.nodes[::-1]), known[::-1]
    for features in texts, None:
        orders = [hs.suggest(*a, 50, features, find="Geology").index for a in (first, second)]
        assert orders[0].tolist() == orders[1].tolist()
    estimates = [hs.remaining(*a, texts, find="Geology") for a in (first, second)]
    assert estimates[0] == estimates[1]


def test_nothing_is_suggested_or_left_once_all_is_labelled():
    known = dict.fromkeys(range(7), "in")
    assert hs.suggest(PATH, known, find="in").empty
    left = hs.remaining(PATH, known, find="in")
    assert (left.estimate, left.interval) == (0, (0, 0))
    assert "None is left" in str(left)


@pytest.mark.parametrize("call", [hs.suggest, hs.remaining])
def test_a_class_without_a_member_is_refused(call):
    with pytest.raises(ValueError, match=r"No node is labelled 'In'.*'in', 'out'"):
        call(PATH, {0: "in", 6: "out"}, find="In")
    with pytest.raises(ValueError, match="No node is labelled '1'"):
        call(PATH, {0: 1}, find="1")
    with pytest.raises(ValueError, match="No label was given"):
        call(PATH, {}, find="in")
    with pytest.raises(TypeError, match="one class, not a list"):
        call(PATH, {0: "in"}, find=["in"])


def test_the_parsed_features_of_other_nodes_are_refused():
    features = hs.methods.Data(np.eye(3), np.eye(3)).features
    with pytest.raises(ValueError, match="read for other nodes"):
        hs.suggest(PATH, {0: "in"}, features=features, find="in")


def test_find_takes_no_strategy():
    with pytest.raises(ValueError, match="not both"):
        hs.suggest(PATH, {0: "in"}, find="in", strategy="uncertainty")


def test_label_points_to_find_when_all_labels_are_of_one_class(caplog):
    hs.label(PATH, {0: "in"})
    assert "suggest(..., find='in')" in caplog.text


def test_the_interval_holds_the_truth_along_a_screening(papers):
    H, texts, truth = papers
    known = screen(H, texts, truth, 15)
    upper_ends = []
    for n_read in 210, 330, 450:
        left = hs.remaining(H, known[:n_read], texts, find="Geology")
        assert left.found == (known[:n_read] == "Geology").sum()
        assert left.unlabelled == 600 - n_read
        low, high = left.interval
        assert low <= (truth == "Geology").sum() - left.found <= high
        assert f"up to {high}" in str(left)
        assert "This assumes" in str(left)
        upper_ends.append(high)
    assert upper_ends[-1] < upper_ends[0] / 2


def test_few_labels_give_no_number(papers):
    H, texts, truth = papers
    left = hs.remaining(H, truth[truth == "Geology"][:40], texts, find="Geology")
    assert (left.found, left.estimate, left.interval) == (40, None, None)
    assert "30 non-members" in str(left)


def test_a_ranking_without_signal_does_not_reassure(papers):
    H, texts, _ = papers
    truth = pd.Series(np.random.default_rng(0).choice(["Geology", "other"], 600, p=[0.1, 0.9]))
    left = hs.remaining(H, screen(H, texts, truth, 6), texts, find="Geology")
    assert left.interval is None
    assert "read on" in str(left)


def test_a_random_sample_gives_about_the_textbook_interval():
    rng = np.random.default_rng(0)
    is_member, is_labelled = rng.random(20_000) < 0.1, rng.random(20_000) < 0.3
    seen = is_member & is_labelled
    textbook = betabinom((~is_labelled).sum(), seen.sum() + 1, (is_labelled & ~seen).sum() + 1)
    low, high = np.quantile(draw_remaining(is_labelled, seen, rng), [0.025, 0.975])
    assert low < textbook.ppf(0.05) < textbook.ppf(0.95) < high
    assert high - low < 2 * np.ptp(textbook.interval(0.95))


def test_labels_from_the_top_alone_cover_a_falling_share():
    rng = np.random.default_rng(0)
    ranks = np.arange(3_000)
    n_covered = 0
    for _ in range(10):
        is_member, is_labelled = rng.random(3_000) < 1 / (1 + (ranks / 50) ** 1.5), ranks < 600
        draws = draw_remaining(is_labelled, is_member & is_labelled, rng)
        low, high = np.quantile(draws, [0.025, 0.975])
        n_covered += low <= is_member[600:].sum() <= high
    assert n_covered >= 9
