"""The affinity graph of the default method: links with their hubs damped, plus similar features."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.geometry.points import as_dense
from hypergraph_ssl.learning import similarity
from hypergraph_ssl.learning.smoothing import smooth
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.laplacians import Laplacian, PairLaplacian
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator, Sum

# The share of its weight that a link keeps if only one end counts the other among its nearest.
# Such links often cross between clusters of points. Features are noisier, and need more of them.
_ONE_SIDED_POINTS = 0.05
_ONE_SIDED_FEATURES = 0.5
# Before features are compared, each node takes this share from its links, which lessens the noise.
_SHARE_FROM_LINKS = 0.4


class Affinity:
    """What joins the nodes, whatever their labels. Each graph is built on first use."""

    def __init__(self, data: Data) -> None:
        self.data = data

    @staticmethod
    def of(data: Data) -> Affinity:
        """The one that all users of this data share."""
        return data.shared(Affinity)

    @cached_property
    def original(self) -> Laplacian:
        """The clique expansion, the graph itself, or the points' nearest neighbours."""
        if self.data.points is None:
            return self.data.graph.operator
        return similarity.neighbor_graph(
            self.point_coordinates, None, _ONE_SIDED_POINTS, self.data.seed
        )

    @cached_property
    def structure(self) -> Operator:
        """The original graph, `damped`."""
        return damped(self.original)

    @cached_property
    def similar(self) -> PairLaplacian | None:
        """The nearest neighbours by features, if there are features."""
        features = self.data.features
        if features is None:
            return None
        leading = self.data.feature_coordinates[:, : similarity.N_COMPARED]
        rows = smooth(self.structure, leading, share=_SHARE_FROM_LINKS, steps=2)
        return similarity.neighbor_graph(
            self.comparable(rows), features.present, _ONE_SIDED_FEATURES, self.data.seed
        )

    @cached_property
    def operator(self) -> Operator:
        """The `balanced_sum` of `structure` and `similar`."""
        if self.similar is None:
            return self.structure
        return balanced_sum(self.structure, self.similar)

    @cached_property
    def point_coordinates(self) -> np.ndarray:
        """The points as a dense matrix, cut to their principal components if they have many."""
        points = self.data.points
        assert points is not None
        if points.shape[1] <= similarity.N_COMPARED:
            return as_dense(points)
        if isinstance(points, np.ndarray):
            points = points - points.mean(axis=0)
        points = points / (abs(points).max() or 1)  # so that no square overflows
        return similarity.principal(points, similarity.N_COMPARED, self.data.seed)

    def reached(self, rows: np.ndarray) -> np.ndarray:
        """Whether links or shared features lead from each node to one of these rows."""
        return self._related.connected_to(rows)

    @cached_property
    def _related(self) -> NullSpace:
        """The components, where any two rows of measurements are related, and texts by a word."""
        features = self.data.features
        linked = self.original.null_space
        if self.data.points is not None:
            return NullSpace(np.zeros_like(linked.components), linked.vector)
        if features is None:
            return linked
        groups = features.rows.T if sp.issparse(features.rows) else features.present[None]
        components = column_components(CSR.from_scipy(sp.csr_array(groups)))
        return linked & NullSpace(components, linked.vector)

    def comparable(self, rows: np.ndarray) -> np.ndarray:
        """Features in rows about 1 long. Texts are compared by angle, so there exactly 1 long."""
        assert self.data.features is not None
        squares = np.einsum("ij,ij->i", rows, rows)[:, None]
        if not sp.issparse(self.data.features.rows):
            squares = squares.mean()
        return rows / np.sqrt(squares + 1e-20)


def damped(original: Laplacian) -> Operator:
    """The Laplacian of the weights w_ij / sqrt(d_i d_j), in which no hub drowns the rest."""
    return original.with_node_products(original.inverse_root_degrees())


def balanced_sum(first: Operator, second: Operator) -> Operator:
    """The first plus a multiple of the second, such that linked nodes feel both alike."""
    return Sum([(1.0, first), (balancing_factor(first, second), second)])


def balancing_factor(first: Operator, second: Operator) -> float:
    """The factor that gives the second's linked nodes the mean degree of the first's."""
    means = [d.sum() / max(np.count_nonzero(d), 1) for d in (first.diagonal(), second.diagonal())]
    return float(means[0] / means[1]) if all(means) else 1.0


def typical_degree(laplacian: Operator) -> float:
    """The median degree of the linked nodes."""
    degrees = laplacian.diagonal()
    return float(np.median(degrees[degrees > 0])) if degrees.any() else 1.0
