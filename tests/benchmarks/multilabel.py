"""Several classes a node

The locations of 3,106 human proteins (multilabel-humloc), in the 10 classes of 50 or more. A random
30% of the proteins are labelled, and the figures are means of 5 such draws.
"""

import time

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, data

PEER = "a call of label for each class"


def proteins(folder):
    """The hypergraph, the features, and a table of whether each node has each common class."""
    listed = pd.Series((folder / "multilabels.txt").read_text().splitlines())
    has_class = listed.str.get_dummies(",").astype(bool)
    lines = (folder / "hyperedges.txt").read_text().split()
    H = hs.Hypergraph([map(int, line.split(",")) for line in lines], nodes=range(len(listed)))
    return H, np.load(folder / "features.npy"), has_class.loc[:, has_class.sum() >= 50]


def together(H, shown, features):
    known = {node: shown.columns[row] for node, row in zip(shown.index, shown.values, strict=True)}
    return hs.multilabel(H, known, features).probabilities


def one_by_one(H, shown, features):
    results = {name: hs.label(H, column.astype(int), features) for name, column in shown.items()}
    return pd.DataFrame({name: result.probabilities[1] for name, result in results.items()})


def measure(predict, H, has_class, features):
    """The mean average precision in percent, and the seconds. Unreached nodes get the mean."""
    figures = []
    for seed in range(5):
        shown = has_class.sample(frac=0.3, random_state=seed)
        start = time.perf_counter()
        predicted = predict(H, shown, features)
        seconds = time.perf_counter() - start
        predicted = predicted.drop(shown.index)[has_class.columns]
        truth = has_class.drop(shown.index)
        precision = average_precision_score(truth, predicted.fillna(predicted.mean()))
        figures.append((100 * precision, seconds))
    precisions, times = zip(*figures, strict=True)
    return np.mean(precisions), np.median(times)


def run():
    H, features, has_class = proteins(data("multilabel-humloc"))
    for inputs, given in ("with features", features), ("from the links alone", None):
        precision, seconds = measure(together, H, has_class, given)
        their_precision, their_seconds = measure(one_by_one, H, has_class, given)
        note = f"the target is {PEER}"
        work = f"Mean average precision, {inputs}"
        yield Row(work, precision, unit="%", at_least=their_precision, note=note)
        yield Row(f"Median time, {inputs}", seconds, PEER, their_seconds, 3)
