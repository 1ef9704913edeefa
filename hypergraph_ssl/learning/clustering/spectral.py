"""Spectral clustering and embedding."""

import heapq

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.checks import check_count, check_tolerance
from hypergraph_ssl._utils.types import RandomState
from hypergraph_ssl.learning.randomness import sklearn_seed
from hypergraph_ssl.learning.spectral import SymmetricForm, symmetric_form
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.learning.types import DataLike
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Restricted
from hypergraph_ssl.solvers.spectral.eigenpairs import TOLERANCE, eigenpairs

_SET_ASIDE = -1  # the cluster of a node that takes no part
_ZERO = 1e-9  # of an eigenvector's largest entry; less is zero but for rounding


def cluster(
    data: DataLike,
    n_clusters: int = 2,
    *,
    normalized: bool = False,
    min_component: float = 0.01,
    random_state: RandomState = 0,
) -> pd.Series:
    """Split a hypergraph, a graph or points into clusters that little weight joins.

    Two clusters are the signs of the v that minimises the clique energy with Σv = 0 and Σv² = 1.
    More come from k-means on the lowest eigenvectors.

    Parameters
    ----------
    data : Hypergraph, Graph, networkx graph or array of shape (n_nodes, n_dimensions)
        What to split. Points are joined to their 10 nearest neighbours.
    n_clusters : int, default=2
        The number of clusters. With at least so many components, no component is split.
    normalized : bool, default=False
        Balance the clusters' degrees, not their numbers of nodes (Zhou, Huang and Schölkopf).
        This suits data with uneven degrees.
    min_component : float, default=0.01
        Components with less than this share of the largest one's nodes are set aside, or each
        stray node would use up a cluster. With 0, every component counts.
    random_state : int, numpy Generator or None, default=0
        The seed of k-means.

    Returns
    -------
    pandas.Series
        By node id, the clusters' numbers from 0, largest first; −1 for nodes set aside.

    See Also
    --------
    spectral_embedding : The eigenvectors themselves.

    References
    ----------
    Weihs, Bertozzi and Thorpe, "Analysis of Semi-Supervised Learning on Hypergraphs", equation 1.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["a", "b", "c", "d"], ["d", "e"], ["e", "f", "g"]])
    >>> cluster(H).to_dict()
    {'a': 0, 'b': 0, 'c': 0, 'd': 0, 'e': 1, 'f': 1, 'g': 1}
    """
    n_clusters = check_count(n_clusters, "n_clusters")
    parsed = Data(data)
    nodes = parsed.nodes
    if n_clusters > len(nodes):
        raise ValueError(f"Cannot form {n_clusters:,} clusters from {len(nodes):,} nodes.")
    form = symmetric_form(parsed, normalized)
    (operator, scale), is_kept = _without_small_components(form, min_component, n_clusters)

    components = operator.null_space.components
    if operator.null_space.n_components >= n_clusters:
        groups = _pack_components(np.bincount(components), n_clusters)[components]
    elif n_clusters == 2:
        _, vectors = eigenpairs(operator, 2)
        fiedler_vector = vectors[:, 1] * scale
        groups = fiedler_vector > _ZERO * fiedler_vector.max()
    else:
        _, vectors = eigenpairs(operator, n_clusters)
        if normalized:
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        groups = _k_means(vectors, n_clusters, random_state)

    numbers = np.full(len(nodes), _SET_ASIDE)
    numbers[is_kept] = _number_by_size(groups)
    return pd.Series(numbers, nodes, name="cluster")


def spectral_embedding(
    data: DataLike,
    n_components: int = 2,
    *,
    normalized: bool = False,
    min_component: float = 0.01,
    tol: float = TOLERANCE,
) -> pd.DataFrame:
    """Coordinates for the nodes: the lowest eigenvectors of the Laplacian, after the constant.

    Parameters
    ----------
    data : Hypergraph, Graph, networkx graph or array of shape (n_nodes, n_dimensions)
        What to embed. Points are joined to their 10 nearest neighbours.
    n_components : int, default=2
        The number of columns.
    normalized : bool, default=False
        Solve Lv = λDv, with D the weighted degrees, so that Σ d v² = 1. Otherwise Σ v² = 1.
    min_component : float, default=0.01
        As for `cluster`. Where several components remain, the first columns tell them apart.
    tol : float, default=1e-6
        For each residual, relative to the largest eigenvalue returned.

    Returns
    -------
    pandas.DataFrame of shape (n_nodes, n_components)
        By node id, NaN for nodes set aside. ``attrs["eigenvalues"]`` lists the eigenvalues.

    See Also
    --------
    cluster : Groups found from these eigenvectors.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> spectral_embedding(hs.Hypergraph([[0, 1], [1, 2], [2, 3]]), 1)[0].round(2).tolist()
    [0.65, 0.27, -0.27, -0.65]
    """
    n_components = check_count(n_components, "n_components")
    tol = check_tolerance(tol)
    parsed = Data(data)
    nodes = parsed.nodes
    n_vectors = n_components + 1  # with the constant one
    if n_vectors > len(nodes):
        raise ValueError(f"{n_components:,} coordinates need more nodes than {len(nodes):,}.")
    form = symmetric_form(parsed, normalized)
    (operator, scale), is_kept = _without_small_components(form, min_component, n_vectors)

    values, vectors = eigenpairs(operator, n_vectors, tol)
    _put_constant_first(vectors, operator.null_space)
    coordinates = np.full((len(nodes), n_components), np.nan)
    coordinates[is_kept] = vectors[:, 1:] * scale[:, None]
    frame = pd.DataFrame(coordinates, nodes, copy=False)
    frame.attrs["eigenvalues"] = values[1:].tolist()
    return frame


def _without_small_components(
    form: SymmetricForm, min_component: float, min_nodes: int
) -> tuple[SymmetricForm, np.ndarray]:
    """The form on the nodes that take part, and their mask. If they are too few, all take part."""
    if not 0 <= min_component <= 1:
        raise ValueError(f"min_component must be a share from 0 to 1, not {min_component}.")
    components = form.operator.null_space.components
    sizes = np.bincount(components)
    is_kept = (sizes >= min_component * sizes.max())[components]
    if is_kept.all() or is_kept.sum() < min_nodes:
        return form, np.ones(len(components), bool)
    return SymmetricForm(Restricted(form.operator, is_kept), form.scale[is_kept]), is_kept


def _put_constant_first(vectors: np.ndarray, null_space: NullSpace) -> None:
    """Rotate the null vectors, one a component, so that the first is constant across them."""
    n_null = min(null_space.n_components, vectors.shape[1])
    if n_null > 1:
        constant = vectors[:, :n_null].T @ null_space.vector  # in the basis of the null vectors
        rotation, _ = np.linalg.qr(np.column_stack([constant, np.eye(n_null)]))
        vectors[:, :n_null] @= rotation


def _pack_components(sizes: np.ndarray, n_clusters: int) -> np.ndarray:
    """A cluster for each component: the largest first, each into the smallest cluster so far."""
    clusters = np.empty(len(sizes), int)
    heap = [(0, number) for number in range(n_clusters)]
    for component in np.argsort(-sizes, kind="stable").tolist():
        cluster_size, number = heap[0]
        clusters[component] = number
        heapq.heapreplace(heap, (cluster_size + int(sizes[component]), number))
    return clusters


def _k_means(vectors: np.ndarray, n_clusters: int, random_state: RandomState) -> np.ndarray:
    from sklearn.cluster import KMeans

    # Sorted by length, the rows meet the random starts alike in any order of the input.
    order = np.argsort(np.abs(vectors).sum(axis=1), kind="stable")
    model = KMeans(n_clusters, n_init=10, random_state=sklearn_seed(random_state))
    groups = np.empty(len(vectors), int)
    groups[order] = model.fit_predict(vectors[order])
    return groups


def _number_by_size(groups: np.ndarray) -> np.ndarray:
    """The same groups, numbered from the largest. Of equal ones, the first met comes first."""
    as_first_met, _ = pd.factorize(groups)
    largest_first = np.argsort(-np.bincount(as_first_met), kind="stable")
    ranks = np.argsort(largest_first)
    return ranks[as_first_met]
