"""Spectral clustering and embedding."""

import heapq
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.operators import Operator, Restricted, Scaled
from hypergraph_ssl.solvers.spectral.eigenpairs import TOLERANCE, eigenpairs


def cluster(
    data: Any,
    n_clusters: int = 2,
    *,
    normalized: bool = False,
    min_component: float = 0.01,
    random_state: Any = 0,
) -> pd.Series:
    """Split a hypergraph, a graph or points into clusters that little weight joins.

    Two clusters are the signs of the v that minimises the clique energy with Σv = 0 and Σv² = 1
    (equation 1 of Weihs, Bertozzi and Thorpe). More come from k-means on the lowest eigenvectors.

    Parameters
    ----------
    data
        Points are joined to their 10 nearest neighbours.
    n_clusters
        With at least so many components, no component is split.
    normalized
        Balance the clusters' degrees, not their numbers of nodes (Zhou, Huang and Schölkopf).
        This suits data with uneven degrees.
    min_component
        Components with less than this share of the largest one's nodes are set aside, or each
        stray node would use up a cluster. With 0, every component counts.
    random_state
        The seed of k-means.

    Returns
    -------
    pandas.Series
        By node id, the clusters' numbers from 0, largest first; −1 for nodes set aside.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["a", "b", "c", "d"], ["d", "e"], ["e", "f", "g"]])
    >>> cluster(H).to_dict()
    {'a': 0, 'b': 0, 'c': 0, 'd': 0, 'e': 1, 'f': 1, 'g': 1}
    """
    count = check_count(n_clusters, "n_clusters")
    nodes, kept, operator, scale = _problem(data, normalized, min_component, count)
    if count > len(nodes):
        raise ValueError(f"Cannot form {count:,} clusters from {len(nodes):,} nodes.")
    null = operator.null_space
    if null.n_components >= count:
        groups = _pack(np.bincount(null.components), count)[null.components]
    elif count == 2:
        second = eigenpairs(operator, 2)[1][:, 1] * scale
        groups = second > 1e-9 * second.max()  # rounding does not scatter the nodes at 0
    else:
        vectors = eigenpairs(operator, count)[1]
        if normalized:
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        groups = _k_means(vectors, random_state)
    groups = pd.factorize(groups)[0]
    numbers = np.full(len(nodes), -1)
    numbers[kept] = np.argsort(np.argsort(-np.bincount(groups), kind="stable"))[groups]
    return pd.Series(numbers, nodes, name="cluster")


def spectral_embedding(
    data: Any,
    n_components: int = 2,
    *,
    normalized: bool = False,
    min_component: float = 0.01,
    tol: float = TOLERANCE,
) -> pd.DataFrame:
    """Coordinates for the nodes: the lowest eigenvectors of the Laplacian, after the constant.

    Parameters
    ----------
    data, min_component
        As for `cluster`. Where several components remain, the first columns tell them apart.
    n_components
        The number of columns.
    normalized
        Solve Lv = λDv, with D the weighted degrees, so that Σ d v² = 1. Otherwise Σ v² = 1.
    tol
        For each residual, relative to the largest eigenvalue returned.

    Returns
    -------
    pandas.DataFrame
        By node id, NaN for nodes set aside. ``attrs["eigenvalues"]`` lists the eigenvalues.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> spectral_embedding(hs.Hypergraph([[0, 1], [1, 2], [2, 3]]), 1)[0].round(2).tolist()
    [0.65, 0.27, -0.27, -0.65]
    """
    count = check_count(n_components, "n_components")
    if not 0 < tol < 1:
        raise ValueError(f"tol must lie between 0 and 1, not {tol}.")
    nodes, kept, operator, scale = _problem(data, normalized, min_component, count + 1)
    if count >= len(nodes):
        raise ValueError(f"{count:,} coordinates need more nodes than {len(nodes):,}.")
    values, vectors = eigenpairs(operator, count + 1, tol)
    if (flat := min(operator.null_space.n_components, count + 1)) > 1:
        constant = vectors[:, :flat].T @ operator.null_space.vector
        vectors[:, :flat] @= np.linalg.qr(np.column_stack([constant, np.eye(flat)]))[0]
    coordinates = np.full((len(nodes), count), np.nan)
    coordinates[kept] = vectors[:, 1:] * scale[:, None]
    frame = pd.DataFrame(coordinates, nodes, copy=False)
    frame.attrs["eigenvalues"] = values[1:].tolist()
    return frame


def symmetric_form(data: Data, normalized: bool) -> tuple[Operator, np.ndarray]:
    """S L S, and the diagonal of S: ones, or the inverse roots of the weighted degrees."""
    operator = data.graph.operator
    if not normalized:
        return operator, np.ones(operator.size)
    degrees = (
        operator.degrees if data.hypergraph is None else data.hypergraph.degrees(weighted=True)
    )
    scale = np.where(degrees > 0, degrees, degrees.max(initial=0) or 1.0) ** -0.5
    return Scaled(operator, scale), scale


def _problem(
    data: Any, normalized: bool, min_component: float, needed: int
) -> tuple[pd.Index, np.ndarray, Operator, np.ndarray]:
    """The nodes, a mask of at least ``needed`` that take part, and `symmetric_form` on those."""
    if not 0 <= min_component <= 1:
        raise ValueError(f"min_component must be a share from 0 to 1, not {min_component}.")
    data = Data(data)
    operator, scale = symmetric_form(data, normalized)
    sizes = np.bincount(operator.null_space.components)
    kept = (sizes >= min_component * sizes.max(initial=0))[operator.null_space.components]
    kept |= kept.sum() < needed
    return data.nodes, kept, operator if kept.all() else Restricted(operator, kept), scale[kept]


def _pack(sizes: np.ndarray, count: int) -> np.ndarray:
    """A cluster for each component: the largest first, each into the smallest cluster so far."""
    clusters, heap = np.empty(len(sizes), int), [(0, number) for number in range(count)]
    for component in np.argsort(-sizes, kind="stable").tolist():
        load, clusters[component] = heap[0]
        heapq.heapreplace(heap, (load + int(sizes[component]), heap[0][1]))
    return clusters


def _k_means(vectors: np.ndarray, random_state: Any) -> np.ndarray:
    from sklearn.cluster import KMeans

    # Sorted by length, the rows meet the random starts alike in any order of the input.
    order = np.argsort(np.abs(vectors).sum(axis=1), kind="stable")
    seed = int(np.random.default_rng(random_state).integers(2**31))
    means = KMeans(vectors.shape[1], n_init=10, random_state=seed)
    return means.fit_predict(vectors[order])[np.argsort(order)]
