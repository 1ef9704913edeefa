"""Generated hypergraphs with classes, and measures of a labelling."""

import numpy as np

import hypergraph_ssl as hs


def planted(sizes, n_edges, purity, seed=0, size=3):
    """Each hyperedge lies within one class with probability ``purity``, or else anywhere."""
    rng, sizes = np.random.default_rng(seed), np.array(sizes)
    classes = np.repeat(np.arange(len(sizes)), sizes)
    homes = rng.choice(classes, (n_edges, 1))
    inside = (np.cumsum(sizes) - sizes)[homes] + rng.integers(sizes[homes], size=(n_edges, size))
    anywhere = rng.integers(len(classes), size=(n_edges, size))
    edges = np.where(rng.random((n_edges, 1)) < purity, inside, anywhere)
    return hs.Hypergraph(edges, nodes=range(len(classes))), classes


def accuracy(result, classes, known):
    return np.delete(result.labels.astype(float).to_numpy() == classes, list(known)).mean()


def calibration_error(confidence, right, bins=15):
    """The mean gap between confidence and accuracy, over bins of equal width."""
    confidence = np.asarray(confidence)
    places = np.minimum((confidence * bins).astype(int), bins - 1)
    return np.abs(np.bincount(places, np.asarray(right) - confidence)).sum() / len(confidence)
