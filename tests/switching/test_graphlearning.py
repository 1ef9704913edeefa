"""The guide's rows for graphlearning give its answers."""

import numpy as np
import pytest
import scipy.sparse as sp

import hypergraph_ssl as hs
from tests.switching import comparisons as same
from tests.switching import guide
from tests.switching.guide import Check, Unchecked

CALLS = guide.calls("graphlearning")
EXAMPLES = ("guide", "overlapping")


def graph(theirs, ours, names):
    same.same_numbers(getattr(theirs, "weight_matrix", theirs), ours.adjacency(), names)


def model(theirs, ours, names):
    known = names["train_ind"]
    labels = theirs.fit_predict(known, names["y"][known])
    is_new = ~np.isin(range(len(labels)), known)  # Here, given labels never change.
    assert ours.labels[is_new].tolist() == labels[is_new].tolist()


def shares(theirs, ours, names):
    """Their share of labels is our mean probability, which few nodes only approach."""
    known = names["train_ind"]
    labels = theirs.fit_predict(known, names["y"][known])
    assert ours.probabilities[1].mean() == pytest.approx(labels.mean(), abs=0.1)


def queries(theirs, ours, names):
    """The rules differ, but both name five nodes that have no label."""
    for nodes in theirs, ours.index:
        assert len(set(nodes) - set(names["known"])) == 5


GRAPH, MODEL = Check(graph, EXAMPLES), Check(model, EXAMPLES)
NUMBERS = Check(same.same_numbers, EXAMPLES)

CHECKS = {
    "gl.weightmatrix.knn(X, 10)": GRAPH,
    "gl.weightmatrix.epsilon_ball(X, 2)": GRAPH,
    "gl.graph(W)": GRAPH,
    "gl.graph(W).laplacian()": NUMBERS,
    "gl.ssl.laplace(W).fit_predict(train_ind, y[train_ind])": NUMBERS,
    "gl.ssl.laplace(W, order=2)": MODEL,
    'gl.ssl.laplace(W, reweighting="wnll")': MODEL,
    'gl.ssl.laplace(W, X=X, reweighting="properly")': MODEL,
    "gl.ssl.poisson(W)": MODEL,
    "gl.ssl.plaplace(W, p=5)": MODEL,
    "gl.ssl.randomwalk(W)": MODEL,
    "gl.ssl.centered_kernel(W)": MODEL,
    "gl.ssl.sparse_label_propagation(W)": MODEL,
    "gl.ssl.laplace(W, class_priors=np.array([0.3, 0.7]))": Check(shares, EXAMPLES),
    "model.ssl_trials(gl.trainsets.generate(y, 2, 5), y)": Unchecked(
        "Each draws its own random labels. The rows above compare the models."
    ),
    "gl.clustering.spectral(W, 2).fit_predict()": Check(same.same_numbering, ("guide",)),
    "learner.select_queries(5)": Check(queries, EXAMPLES),
}


def our_names(example):
    names = guide.our_names("guide")
    if example == "overlapping":  # Here the methods disagree with each other.
        X = np.random.default_rng(1).normal(size=(60, 2)) + names["y"][:, None]
        G = hs.knn_graph(X, k=10)
        names |= {"X": X, "G": G, "W": G.adjacency()}
    return names


def test_every_row_has_a_check():
    assert CHECKS.keys() == CALLS.keys()


def test_trials_run(tmp_path):
    call = CALLS["model.ssl_trials(gl.trainsets.generate(y, 2, 5), y)"]
    assert guide.answer(call, our_names("guide"), tmp_path)["accuracy"].mean() > 0.8


@guide.cases(CHECKS)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_row_gives_the_answer_of_graphlearning(call, example, tmp_path):
    gl = pytest.importorskip("graphlearning")
    names = our_names(example)
    W, known = sp.csr_matrix(names["W"]), names["train_ind"]
    learner = gl.active_learning.active_learner(
        gl.ssl.laplace(W), gl.active_learning.unc_sampling, known, names["y"][known]
    )
    theirs = guide.answer(call, names | {"gl": gl, "W": W, "learner": learner}, tmp_path)
    CHECKS[call].compare(theirs, guide.answer(CALLS[call], names, tmp_path), names)
