"""Novelty

Papers of another field are mixed into a collection, of which a tenth is labelled, and only the
texts are given. The figures are for the predicted papers, and are means of 3 draws.
"""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import hypergraph_ssl as hs
from hypergraph_ssl.learning.novelty import NOVEL_FROM
from tests.benchmarks.harness import Row, data

# The collection, the strangers' field, and how many of them there are.
MIXTURES = [
    ("vis-papers", "review-triptans", 200),
    ("vis-papers", "review-triptans", 10),
    ("vis-papers", "cora-text", 200),
    ("vis-papers", "review-kitchenham", 200),
    ("cora-text", "vis-papers", 200),
    ("cora-text", "review-estrogens", 10),
    ("review-adhd", "review-nsaids", 100),
    ("review-kitchenham", "review-adhd", 200),
    ("review-kitchenham", "cora-text", 200),
]


def papers(name):
    labels = (data(name) / "labels.txt").read_text().splitlines()
    texts = (data(name) / "texts.txt").read_text("utf-8").split("\n")[: len(labels)]
    return pd.DataFrame({"text": texts, "label": labels})


def measure(collection, strangers, seed):
    """The AUC, the share of the strangers that count as novel, and that of the other papers."""
    texts = [*collection["text"], *strangers["text"]]
    known = collection["label"].sample(frac=0.1, random_state=seed)
    result = hs.label(hs.Hypergraph([], nodes=range(len(texts))), known, texts)
    novelty = result.novelty[result.to_frame()["source"] == "predicted"]
    is_stranger = novelty.index >= len(collection)
    is_novel = novelty >= NOVEL_FROM
    auc = roc_auc_score(is_stranger, novelty)
    return auc, is_novel[is_stranger].mean(), is_novel[~is_stranger].mean()


def run():
    for home, field, count in MIXTURES:
        figures = [
            measure(papers(home), papers(field).sample(count, random_state=seed), seed)
            for seed in range(3)
        ]
        auc, found, false_alarms = np.mean(figures, axis=0)
        note = f"counted as novel: {found:.0%} of them, {false_alarms:.1%} of the rest"
        yield Row(f"AUC, {count} of {field} among {home}", auc, unit="", note=note)
