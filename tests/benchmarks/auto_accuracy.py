"""Accuracy of the default method

Mean accuracy on unlabelled nodes, beside the peer method that is best in hindsight on the same
draws. A node without a label counts as wrong. Without features, only the largest component is
scored. Labels are a share of each class, a count per class, or a published split.
"""

import itertools
import json
from unittest import mock

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn import datasets

import hypergraph_ssl as hs
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.learning.methods.auto import Auto, similarity
from hypergraph_ssl.learning.task import Data, Known
from tests.benchmarks.harness import Row, data
from tests.helpers import read_classes, read_edges
from tests.labelled import calibration_error, planted

TRIALS = {"structure": 5, "points": 10, "features": 10}
LEADS = {"structure": (2, -1.5), "points": (1, -1.5), "features": (3, 2)}  # mean, and least


def load(task, name):
    """The data, the features, and the classes."""
    classes = read_classes(data(name))
    if task == "points":
        return np.load(data(name) / "points.npy"), None, classes
    H = hs.Hypergraph(read_edges(data(name)), nodes=range(len(classes)))
    return H, sp.load_npz(data(name) / "features.npz") if task == "features" else None, classes


def draw(name, classes, labels, trial):
    if labels == "published":
        return json.loads((data(name) / "splits.json").read_text())[trial]
    rng, sizes = np.random.default_rng(trial), np.bincount(classes)
    counts = [int(labels) if labels.isdigit() else max(1, int(float(labels) * s)) for s in sizes]
    parts = [rng.permutation(np.flatnonzero(classes == c))[:k] for c, k in enumerate(counts)]
    return np.concatenate(parts)


def measure(task, name, settings):
    """For each setting: the accuracy, its estimate and the calibration error, as means."""
    subject, features, classes = load(task, name)
    scored, prepared = np.ones(len(classes), bool), Data(subject, features)
    if task == "structure":
        components = hs.connected_components(subject)
        scored = components == np.bincount(components).argmax()
    scorer = Auto().prepare(prepared)  # as `label` does, but once for all draws
    for labels in settings:
        figures = []
        for trial in range(TRIALS[task]):
            rows = draw(name, classes, labels, trial)
            known = Known.parse(pd.Series(classes[rows], rows), prepared.nodes)
            result = Labelling(prepared.nodes, known, scorer(known), "auto")
            right = result.labels.cat.codes.to_numpy() == classes
            guessed = (result.to_frame().source == "predicted").to_numpy()
            error = calibration_error(result.confidence[guessed], right[guessed])
            estimate = result.estimated_accuracy
            bias = np.nan if estimate is None else estimate - right[guessed].mean()
            figures.append(
                [100 * np.delete(right, rows)[np.delete(scored, rows)].mean(), bias, error]
            )
        yield labels, *np.mean(figures, axis=0)


def against_peers():
    peers = pd.read_csv(data("peers.csv"), dtype={"labels": str})
    best = peers.sort_values("accuracy").groupby(["task", "data", "labels"]).last()
    for task, (mean, least) in LEADS.items():
        leads = []
        for name, cells in best.loc[task].groupby("data"):
            for labels, ours, bias, error in measure(task, name, cells.loc[name].index):
                peer, theirs = cells.loc[(name, labels), ["peer", "accuracy"]]
                leads.append(ours - theirs)
                note = f"{peer} {theirs:.1f}; calibration error {error:.3f}"
                note += "" if np.isnan(bias) else f"; estimate off by {100 * bias:+.1f}"
                work = f"{task.capitalize()}, {name}, labels {labels}"
                yield Row(work, ours, unit="%", at_least=theirs + least, note=note)
        yield Row(f"{task.capitalize()}, mean lead", np.mean(leads), unit="points", at_least=mean)


def calibration():
    for name in "cora-coauthorship", "cora-cocitation", "dblp-coauthorship":
        [(*_, error)] = measure("structure", name, ["published"])
        work = f"Calibration error without features, {name}, published splits"
        least = [least_error(name, labels) for labels in ("published", "0.02")]
        note = "with the best temperature in hindsight {:.3f}, and at 2% {:.3f}".format(*least)
        yield Row(work, error, unit="", at_most=0.05, note=note)


def least_error(name, labels):
    """The calibration error after the power of the probabilities that suits each draw best."""
    H, _, classes = load("structure", name)
    errors = []
    for trial in range(TRIALS["structure"]):
        result = hs.label(H, pd.Series(classes)[draw(name, classes, labels, trial)])
        guessed = (result.to_frame().source == "predicted").to_numpy()
        values = result.probabilities.to_numpy()[guessed]
        right = values.argmax(axis=1) == classes[guessed]
        powers = (values**power for power in np.geomspace(0.25, 4, 29))
        errors.append(min(calibration_error(p.max(axis=1) / p.sum(axis=1), right) for p in powers))
    return np.mean(errors)


def useless_sources():
    """Good links with noise as features, and good features with random links."""
    rng, (H, classes) = np.random.default_rng(0), planted([700] * 3, 4000, purity=0.8)
    _, words, topics = load("features", "cora-cocitation")
    random = hs.Hypergraph(rng.integers(len(topics), size=(2000, 4)), nodes=range(len(topics)))
    cases = {
        "generated links alone": (H, pd.Series(classes), None),
        "generated links and noise": (H, pd.Series(classes), rng.normal(size=(len(classes), 30))),
        "Cora's words alone": (hs.Hypergraph([], nodes=random.nodes), pd.Series(topics), words),
        "Cora's words and random links": (random, pd.Series(topics), words),
    }
    for name, arguments in cases.items():
        table = hs.evaluate(*arguments, rates=[1, 10], trials=5)
        for rate, accuracy in table.groupby("rate").accuracy.mean().items():
            yield Row(f"Two sources, {name}, labels {rate}", 100 * accuracy, unit="%")


def regression():
    """The share of the variance that `regress` explains from 60 targets."""
    H, _, classes = load("structure", "20newsW100")
    cases = {
        "20newsW100, odd classes": (H, classes % 2),
        "generated, Friedman's first function": datasets.make_friedman1(2000, random_state=0),
        "diabetes": datasets.load_diabetes(return_X_y=True),
    }
    for name, (subject, values) in cases.items():
        truth, explained = pd.Series(values, dtype=float), {"auto": [], "clique": []}
        for trial, method in itertools.product(range(10), explained):
            known = truth.sample(60, random_state=trial)
            errors = (hs.regress(subject, known, method=method) - truth).drop(known.index)
            explained[method].append(100 - 100 * errors.pow(2).mean() / truth.var())
        note = f"clique {np.mean(explained['clique']):.1f}"
        yield Row(f"Regression, {name}", np.mean(explained["auto"]), unit="%", note=note)


def approximate_search():
    with mock.patch.object(similarity, "APPROXIMATE_FROM", 0):
        [(_, accuracy, *_)] = measure("points", "letter", ["0.1"])
    yield Row("Points, letter, labels 0.1, with the approximate search forced", accuracy, unit="%")


def other_data():
    """Data on which no constant was chosen, beside this library's own baselines."""
    names = "digits", "wine", "breast_cancer"
    cases = {name: getattr(datasets, f"load_{name}")(return_X_y=True) for name in names}
    pixels, digits = cases["digits"]
    levels = [np.flatnonzero(column // 5 == level) for column in pixels.T for level in range(4)]
    cases["digits as a hypergraph of grey levels"] = hs.Hypergraph(levels), digits
    cases["generated, four unequal classes"] = planted([1200, 500, 200, 100], 4000, purity=0.6)
    senate = hs.read(data("") / "../formats/benson/senate-committees")
    cases["senate-committees"] = senate, senate.node_attributes["label"]
    dblp = data("coauth-dblp-whatsnet")
    venues = (dblp / "edge-labels.txt").read_text().split()
    cases["DBLP venues"] = hs.Hypergraph(read_edges(dblp)).dual(), venues
    methods = ["auto", "laplace", "poisson", "wnll", "random_walk"]
    for name, (subject, classes) in cases.items():
        options = {"rates": [1, 5, 0.1], "trials": 1 if name == "DBLP venues" else 5}
        table = hs.evaluate(subject, pd.Series(classes), None, methods, **options)
        for rate, means in (100 * table.pivot_table("accuracy", "rate", "method")).iterrows():
            others = means.drop("auto")
            note = f"{others.idxmax()} {others.max():.1f}"
            yield Row(f"Other data, {name}, labels {rate:g}", means["auto"], unit="%", note=note)


def run():
    for part in (
        against_peers,
        calibration,
        approximate_search,
        other_data,
        useless_sources,
        regression,
    ):
        yield from part()
