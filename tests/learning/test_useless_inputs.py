"""Useless columns and useless links cost little, and the seed changes little. All is generated."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import hypergraph_ssl as hs
from hypergraph_ssl.learning import similarity
from hypergraph_ssl.learning.methods.stack.trust import without_links
from tests.labelled import planted

N = 450
CLASSES = np.arange(N) % 3
UNLINKED = hs.Hypergraph([], nodes=range(N))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def texts_about(classes, rng):
    """Forty words each, of which seven come from the class's own vocabulary."""
    words = rng.integers(1_000, size=(len(classes), 40))
    words[:, :7] = 1_000 + 60 * classes[:, None] + rng.integers(60, size=(len(classes), 7))
    return [" ".join(f"w{word}" for word in row) for row in words]


def accuracy(features, data=UNLINKED, classes=CLASSES, n_labels=15):
    """The mean over three draws of labels."""
    right = []
    for start in range(0, 3 * n_labels, n_labels):
        rows = range(start, start + n_labels)
        labels = hs.label(data, {row: classes[row] for row in rows}, features).labels
        right.append(np.delete(labels.to_numpy(float) == classes, rows))
    return np.mean(right)


@pytest.mark.parametrize("kind", ["number", "category", "id and year"])
def test_a_useless_column_beside_a_text(kind, rng):
    ids = rng.permutation(N)
    useless = {
        "number": {"x": rng.normal(size=N)},
        "category": {"x": rng.choice(list("abcde"), N)},
        "id and year": {"id": ids, "year": 2000 + ids // 20},
    }[kind]
    texts = texts_about(CLASSES, rng)
    assert accuracy(pd.DataFrame({"text": texts} | useless)) > accuracy(texts) - 0.02


@pytest.mark.parametrize("kind", ["number", "category"])
def test_a_telling_column_beside_a_useless_text(kind, rng):
    column = 8 * CLASSES + rng.normal(size=N) if kind == "number" else np.array([*"abc"])[CLASSES]
    table = pd.DataFrame({"text": texts_about(rng.permutation(CLASSES), rng), "x": column})
    assert accuracy(table) > 0.95


def test_noise_beside_a_few_telling_measurements(rng):
    telling = 3 * np.eye(3)[CLASSES] + rng.normal(size=(N, 3))
    noisy = np.hstack([telling, rng.normal(size=(N, 25))])
    assert accuracy(noisy) > accuracy(telling) - 0.02


def test_columns_that_tell_only_together_are_kept(rng):
    columns = rng.normal(size=(N, 3))
    classes = (columns[:, 0] * columns[:, 1] > 0).astype(int)
    columns[:, 2] += classes  # alone it gives 69%, and it is the only one whose means differ
    assert accuracy(columns, classes=classes, n_labels=60) > 0.8


def test_a_node_with_only_a_useless_column_is_still_labelled(rng):
    table = pd.DataFrame({"x": 8.0 * CLASSES, "noise": rng.normal(size=N), "constant": 1})
    table.loc[N - 1, "x"] = np.nan
    assert hs.label(UNLINKED, dict(enumerate(CLASSES[:30])), table).labels.notna().all()


def test_the_weights_ignore_the_order_of_the_rows(rng):
    table = pd.DataFrame({"text": texts_about(CLASSES, rng), "x": CLASSES + rng.normal(size=N)})
    known = dict(enumerate(CLASSES[:15]))
    forward, backward = (
        hs.label(hs.Hypergraph([], nodes=each.index), known, each).probabilities.sort_index()
        for each in (table, table[::-1])
    )
    np.testing.assert_allclose(forward, backward, atol=0.01)


@pytest.mark.parametrize("as_graph", [False, True])
def test_random_links_cost_useful_features_nothing(as_graph, rng):
    features = 2.5 * np.eye(3)[CLASSES] + rng.normal(size=(N, 3))
    random = hs.Hypergraph(rng.integers(N, size=(N, 3)), nodes=range(N))
    links = random.clique_expansion() if as_graph else random
    assert accuracy(features, links) > accuracy(features) - 0.01


def test_random_features_cost_useful_links_little(rng):
    H, classes = planted([150] * 3, 700, 0.8)
    order = np.arange(N).reshape(3, -1).T.ravel()  # so that the classes take turns
    H = hs.Hypergraph.from_incidence(H.incidence()[order])
    assert np.array_equal(classes[order], CLASSES)
    assert accuracy(rng.normal(size=(N, 20)), H) > accuracy(None, H) - 0.02


@pytest.mark.parametrize("as_graph", [False, True])
def test_a_node_without_features_keeps_its_links(as_graph):
    path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    data = hs.methods.Data(path.clique_expansion() if as_graph else path, {0: 1.0, 1: 2.0, 2: 4.0})
    assert without_links(data).graph.degrees().tolist() == [0, 0, 0.5, 0.5]
    assert data.graph.degrees().tolist() == [0.5, 1, 1, 0.5]


@pytest.mark.parametrize("n_labels", [6, 150])
def test_the_seed_changes_nothing_on_a_few_hundred_texts(n_labels, rng):
    texts, known = texts_about(CLASSES, rng), dict(enumerate(CLASSES[:n_labels]))
    first, second = (hs.label(UNLINKED, known, texts, random_state=seed) for seed in (0, 1))
    pd.testing.assert_frame_equal(first.probabilities, second.probabilities)


@pytest.mark.parametrize("form", [np.asarray, sp.csr_array])
@pytest.mark.parametrize("shape", [(60, 90), (90, 60)])
@pytest.mark.parametrize("exact_up_to", [10, 1_000])
@pytest.mark.parametrize("rank", [3, 60])
def test_every_way_to_the_principal_components(form, shape, exact_up_to, rank, rng, monkeypatch):
    monkeypatch.setattr(similarity, "_EXACT_UP_TO", exact_up_to)
    rows = rng.normal(size=(shape[0], rank)) * 0.8 ** np.arange(rank)
    rows = (rows @ rng.normal(size=(rank, shape[1]))).astype(np.float32)
    left, lengths, _ = np.linalg.svd(rows.astype(float))
    found = similarity.principal(form(rows), 5, 0)
    np.testing.assert_allclose(abs(found), abs(left[:, :5] * lengths[:5]), atol=0.01)


def test_the_luckiest_of_many_useless_columns_gives_no_confidence(rng):
    known = dict(enumerate(CLASSES[:15]))
    results = [hs.label(UNLINKED, known, rng.normal(size=(N, 20))) for _ in range(10)]
    assert np.mean([result.estimated_accuracy for result in results]) < 0.5
