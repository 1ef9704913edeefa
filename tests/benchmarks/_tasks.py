"""The public data sets as tasks: what is given, which nodes are labelled, and which are scored."""

import json

import numpy as np
import scipy.sparse as sp

import hypergraph_ssl as hs
from tests.benchmarks.harness import data

# These are the draws on which the peers' scores were measured.
N_DRAWS = {
    "structure": 5,
    "points": 10,
    "features": 10,
    "records": 5,
    "relations": 5,
    "relations+features": 3,
    "skewed": 10,
}


class Task:
    """One data set under one of the tasks above."""

    def __init__(self, kind, name):
        self.kind, self.folder = kind, data(name)
        names = (self.folder / "labels.txt").read_text().splitlines()
        self.classes = np.unique(names, return_inverse=True)[1]
        self.features = self._features() if "features" in kind or kind == "records" else None
        self.is_scored = np.ones(len(names), bool)
        if (self.folder / "points.npy").exists():
            self.subject = np.load(self.folder / "points.npy")
            return
        self.subject = self._hypergraph(with_useless=kind.startswith("relations"))
        if kind in ("structure", "relations", "skewed"):
            components = hs.connected_components(self._hypergraph(with_useless=False))
            self.is_scored = components == np.bincount(components).argmax()

    def draws(self, labels):
        """The true classes, the labelled nodes and the scored nodes, for each draw."""
        scored = np.flatnonzero(self.is_scored)
        if labels == "published":
            splits = self._json("splits")[: N_DRAWS[self.kind]]
            for shown, asked in zip(splits, self._json("tests") or [scored] * 99, strict=False):
                yield self.classes, np.array(shown), np.setdiff1d(asked, shown)
            return
        for seed in range(N_DRAWS[self.kind]):
            if self.kind == "skewed":
                truth = (self.classes == self._small_class(int(labels), seed)).astype(int)
                shown = scored[_sample(truth[scored], labels, seed)]
            else:
                truth, shown = self.classes, _sample(self.classes, labels, seed)
            yield truth, shown, np.setdiff1d(scored, shown)

    def _small_class(self, n_labels, turn):
        """The classes with at most a fifth of the nodes take turns."""
        sizes = np.bincount(self.classes[self.is_scored])
        (small,) = np.nonzero((2 * n_labels <= sizes) & (5 * sizes <= sizes.sum()))
        return small[turn % len(small)]

    def _hypergraph(self, with_useless):
        n, edges, kinds = len(self.classes), [], []
        for path in sorted(self.folder.glob("hyperedges*.txt")):
            lines = path.read_text().split()
            edges += [[int(node) for node in line.split(",")] for line in lines]
            kinds += [path.stem] * len(lines)
        if with_useless:
            groups = np.random.default_rng(0).integers(n // 8, size=n)
            edges += [np.flatnonzero(groups == group).tolist() for group in np.unique(groups)]
            kinds += ["random groups"] * (len(edges) - len(kinds))
        return hs.Hypergraph(edges, nodes=range(n), edge_attributes={"column": kinds})

    def _features(self):
        for path in self.folder.glob("features.np?"):
            return sp.load_npz(path) if path.suffix == ".npz" else np.load(path)
        for path in self.folder.glob("texts.txt"):
            return path.read_text("utf-8").split("\n")[: len(self.classes)]
        return None

    def _json(self, stem):
        path = self.folder / f"{stem}.json"
        return json.loads(path.read_text()) if path.exists() else None


def _sample(classes, labels, seed):
    """So many nodes of each class, such as "5", or such a share of it, such as "0.1"."""
    rng, sizes = np.random.default_rng(seed), np.bincount(classes)
    counts = [int(labels) if labels.isdigit() else max(1, int(float(labels) * s)) for s in sizes]
    parts = [rng.permutation(np.flatnonzero(classes == c))[:k] for c, k in enumerate(counts)]
    return np.concatenate(parts)
