"""Useless features, useless links and the seed

Accuracy of the default method on the unlabelled nodes, as a mean over the same ten draws of labels
with and without the useless part, which is generated. The papers are a random sample of vis-papers.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.datasets import load_iris

import hypergraph_ssl as hs
from tests.benchmarks.harness import Row, data
from tests.helpers import draw_labels, read_classes, read_edges
from tests.labelled import planted

N_DRAWS = 10
N_PAPERS = 600
PER_CLASS = (1, 5, 20)


def draw(classes, count, seed):
    """So many labels of each class, as a mapping."""
    rng = np.random.default_rng(seed)
    groups = [np.flatnonzero(classes == c) for c in np.unique(classes)]
    return {node: classes[node] for group in groups for node in rng.permutation(group)[:count]}


def predict(H, features, known, seed=0):
    """The class of each node, or NaN."""
    return hs.label(H, known, features, random_state=seed).labels.to_numpy(float)


def accuracies(H, features, classes, scored=True):
    """In percent, for each count of labels."""

    def accuracy(known):
        is_scored = scored & ~np.isin(np.arange(len(classes)), list(known))
        return 100 * np.mean((predict(H, features, known) == classes)[is_scored])

    return [
        np.mean([accuracy(draw(classes, count, seed)) for seed in range(N_DRAWS)])
        for count in PER_CLASS
    ]


def costs(work, clean, spoilt):
    for count, before, after in zip(PER_CLASS, clean, spoilt, strict=True):
        note = f"{before:.1f}% without, {after:.1f}% with"
        yield Row(f"{work}, {count} a class", before - after, unit="points", at_most=1, note=note)


def unlinked(classes):
    return hs.Hypergraph([], nodes=range(len(classes)))


def papers(count):
    """The hypergraph, the texts and the classes of a sample."""
    folder = data("vis-papers")
    classes = read_classes(folder)
    edges, kinds = [], []
    for path in sorted(folder.glob("hyperedges-*.txt")):
        lines = path.read_text().split()
        edges += [list(map(int, line.split(","))) for line in lines]
        kinds += [path.stem] * len(lines)
    kept = np.sort(np.random.default_rng(0).permutation(len(classes))[:count]).tolist()
    H = hs.Hypergraph(edges, nodes=range(len(classes)), edge_attributes={"column": kinds})
    H = H.restrict(kept).relabel({node: row for row, node in enumerate(kept)})
    texts = (folder / "texts.txt").read_text("utf-8").split("\n")
    return H, [texts[node] for node in kept], classes[kept]


def useless_columns():
    rng = np.random.default_rng(0)
    _, texts, classes = papers(N_PAPERS)
    ids = rng.permutation(N_PAPERS)
    text = {"text": texts}
    number = {"number": 3 * classes + rng.normal(size=N_PAPERS)}
    iris, species = load_iris(return_X_y=True, as_frame=True)
    cases = [
        ("A random number beside texts", text, {"noise": rng.normal(size=N_PAPERS)}),
        ("A random category beside texts", text, {"noise": rng.choice(list("abcdef"), N_PAPERS)}),
        ("A row id and a year beside texts", text, {"id": ids, "year": 2000 + ids // 30}),
        ("Shuffled texts beside a telling number", number, {"text": [texts[i] for i in ids]}),
        ("20 random numbers beside iris", dict(iris), dict(enumerate(rng.normal(size=(20, 150))))),
    ]
    for work, useful, useless in cases:
        truth = species.to_numpy() if "iris" in work else classes
        tables = pd.DataFrame(useful), pd.DataFrame(useful | useless)
        yield from costs(work, *(accuracies(unlinked(truth), table, truth) for table in tables))


def useless_features_or_links():
    rng = np.random.default_rng(0)
    folder = data("cora-cocitation")
    topics = read_classes(folder)
    words = sp.csr_array(sp.load_npz(folder / "features.npz"))
    cora = hs.Hypergraph(read_edges(folder), nodes=range(len(topics)))
    linked = {
        "cora-cocitation": (cora, topics),
        "a planted partition": planted([300] * 4, 1500, 0.7),
    }
    for name, (H, classes) in linked.items():
        components = np.asarray(hs.connected_components(H))
        scored = components == np.bincount(components).argmax()
        clean = accuracies(H, None, classes, scored)
        noise = {
            "50 random numbers": rng.normal(size=(len(classes), 50)),
            "Shuffled words": words[rng.permutation(len(topics))[: len(classes)]],
        }
        for kind, features in noise.items():
            yield from costs(f"{kind} on {name}", clean, accuracies(H, features, classes, scored))

    random = hs.Hypergraph(rng.integers(len(topics), size=(len(topics), 3)), nodes=cora.nodes)
    both = (accuracies(H, words, topics) for H in (unlinked(topics), random))
    yield from costs("Random links under Cora's words", *both)


def seeds():
    for count in N_PAPERS, None:
        H, texts, classes = papers(count)
        draws = {
            "5 a class": [draw(classes, 5, seed) for seed in range(3)],
            "30% labelled": [draw_labels(classes, 0.3, seed) for seed in range(3)],
        }
        for name, labellings in draws.items():
            changed = [
                np.delete(predict(H, texts, known, 0) != predict(H, texts, known, 1), list(known))
                for known in labellings
            ]
            work = f"Predictions that another seed changes, {len(texts):,} papers, {name}"
            yield Row(work, 100 * np.mean(changed), unit="%", at_most=2, note="three draws")


def run():
    yield from useless_columns()
    yield from useless_features_or_links()
    yield from seeds()
