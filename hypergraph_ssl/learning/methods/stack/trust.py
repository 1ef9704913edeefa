"""How far to trust the features against the links, and the data without links that mislead."""

import copy

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.randomness import in_id_order
from hypergraph_ssl.learning.similarity import N_COMPARED
from hypergraph_ssl.learning.task import Data, with_edge_factors

_YIELD_TO_FEATURES = 0.6  # the share of their weight that the other members give up to features
_TRUST_IF_UNRELATED = 0.25  # what is left of the trust in features that disagree with the links
_N_PROBES = 32  # columns of noise, which show how alike linked nodes are by chance
_SIGNIFICANT = 6  # standard deviations above that chance; many columns are tested
_DETECTABLE = 0.3  # a correlation along links that the test must be able to detect


def trust_factors(affinity: Affinity, disagree: bool) -> tuple[float, float]:
    """The factors on the prior weights of the members without features, and of those with them."""
    features = affinity.data.features
    if features is None:
        return 1.0, 1.0
    trust = features.present.astype(float)
    if disagree:
        trust[affinity.structure.diagonal() > 0] *= _TRUST_IF_UNRELATED
    return 1 - _YIELD_TO_FEATURES * trust.mean(), trust.mean()


def without_links(data: Data) -> Data:
    """The same data with only the links that a node without features needs."""
    assert data.features is not None
    is_bare = ~data.features.present
    if data.hypergraph is not None:
        return with_edge_factors(data, data.hypergraph.by_edge.to_scipy() @ is_bare > 0)
    links = data.graph.adjacency().tocoo()
    weights = links.data * (is_bare[links.row] | is_bare[links.col])
    unlinked = copy.copy(data)
    unlinked.graph = Graph(sp.csr_array((weights, (links.row, links.col)), links.shape), data.nodes)
    return unlinked


def features_disagree(affinity: Affinity) -> bool:
    """Whether linked nodes are demonstrably no more alike in their features than any others.

    Then the links and the features cannot both tell the classes. The measure is Moran's I, the
    correlation of a coordinate across links, beside that of noise.
    """
    data = affinity.data
    if data.features is None:
        return False
    present = data.features.present
    degrees = affinity.structure.diagonal() * present
    if not degrees.any():
        return False

    def morans_i(columns: np.ndarray) -> np.ndarray:
        columns = (columns - degrees @ columns / degrees.sum()) * present[:, None]
        variances = degrees @ columns**2
        covariances = variances - np.einsum("ij,ij->j", columns, affinity.structure @ columns)
        return covariances / (variances + 1e-9 * variances.max() + 1e-300)

    noise = np.random.default_rng(0).standard_normal((len(degrees), _N_PROBES), np.float32)
    by_chance = morans_i(in_id_order(noise, data.nodes))
    if by_chance.std() < 1e-7:  # all nodes are linked alike
        return False
    threshold = by_chance.mean() + _SIGNIFICANT * by_chance.std()
    found = morans_i(data.feature_coordinates[:, :N_COMPARED]).max(initial=0)
    return bool(found < threshold < _DETECTABLE)
