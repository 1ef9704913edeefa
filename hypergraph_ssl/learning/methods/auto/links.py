"""The energy of the default method: structure with its hubs damped, plus similar features."""

from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.components import column_components
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.learning.methods.auto import similarity
from hypergraph_ssl.learning.randomness import in_id_order
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.laplacians import Laplacian, PairLaplacian
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator, Sum

_RANK = 200  # coordinates kept of the features
_PROBES = 32  # columns of noise, which show how alike linked nodes are by chance
_SIGNIFICANT = 6  # times that chance likeness
_TELLING = 0.3  # a correlation along links that the test must be able to detect


def damped(original: Laplacian) -> Operator:
    """The Laplacian of the weights w_ij / sqrt(d_i d_j), in which no hub drowns the rest."""
    return original.with_node_products(original.inverse_root_degrees())


class Links:
    """What joins the nodes, whatever their labels.

    Attributes
    ----------
    original : Laplacian
        The clique expansion, the graph itself, or the points' neighbours.
    structure : Operator
        The same, `damped`.
    similar : Laplacian or None
        The neighbours by features.
    operator : Operator
        `balanced_sum` of the last two.
    """

    def __init__(self, data: Data, random_state: Any = 0) -> None:
        self.data, self.random_state = data, random_state
        self.original = data.graph.operator if data.points is None else self._near_points()
        self.structure = damped(self.original)
        self.similar = None if data.features is None else self._near_features()
        self.operator: Operator = self.structure
        if self.similar is not None:
            self.operator = balanced_sum(self.structure, self.similar)

    def reached(self, rows: np.ndarray) -> np.ndarray:
        """Whether links or shared features lead from each node to one of these rows."""
        return self._related.connected_to(rows)

    @cached_property
    def _related(self) -> NullSpace:
        """The components, where any two rows of measurements are related, and texts by a word."""
        features, null = self.data.features, self.original.null_space
        if self.data.points is not None:
            return NullSpace(np.zeros_like(null.components), null.vector)
        if features is None:
            return null
        columns = features.rows.T if sp.issparse(features.rows) else features.present[None]
        return null & NullSpace(
            column_components(CSR.from_scipy(sp.csr_array(columns))), null.vector
        )

    @cached_property
    def coordinates(self) -> np.ndarray:
        """The features' principal components; zero for a node without features."""
        assert self.data.features is not None
        return similarity.principal(self.data.features.rows, _RANK, self.random_state)

    def features_disagree(self) -> bool:
        """Whether linked nodes are demonstrably no more alike in their features than any others.

        Then the links and the features cannot both tell the classes. The measure is Moran's I,
        the correlation of a coordinate across links, beside that of noise.
        """
        assert self.data.features is not None
        present = self.data.features.present
        if not (masses := self.structure.diagonal() * present).any():
            return False

        def likeness(columns: np.ndarray) -> np.ndarray:
            columns = (columns - masses @ columns / masses.sum()) * present[:, None]
            squares = masses @ columns**2
            alike = squares - np.einsum("ij,ij->j", columns, self.structure @ columns)
            return alike / (squares + 1e-9 * squares.max() + 1e-300)

        noise = np.random.default_rng(0).standard_normal((len(masses), _PROBES), np.float32)
        chance = likeness(in_id_order(noise, self.data.nodes))
        if chance.std() < 1e-7:  # all nodes are linked alike
            return False
        found = likeness(self.coordinates[:, : similarity.COORDINATES]).max()
        return bool(found < chance.mean() + _SIGNIFICANT * chance.std() < _TELLING)

    def smoothed_coordinates(self) -> np.ndarray:
        """The coordinates, each mixed with those of the nodes a few links away."""
        assert self.data.features is not None
        present = self.data.features.present[:, None]
        centre = self.coordinates.sum(axis=0) / max(int(present.sum()), 1)
        rows = smooth(self.operator, (self.coordinates - centre) * present, share=0.75, steps=6)
        return self._comparable(rows)

    def _near_points(self) -> PairLaplacian:
        points: Any = self.data.points
        if points.shape[1] > similarity.COORDINATES:
            points = points if sp.issparse(points) else points - points.mean(axis=0)
            points = points / (abs(points).max() or 1)
            points = similarity.principal(points, similarity.COORDINATES, self.random_state)
        points = points.toarray() if sp.issparse(points) else points
        return similarity.neighbor_links(points, None, 0.05, self.random_state)

    def _near_features(self) -> PairLaplacian:
        assert self.data.features is not None
        rows = smooth(
            self.structure, self.coordinates[:, : similarity.COORDINATES], share=0.4, steps=2
        )
        present = self.data.features.present
        return similarity.neighbor_links(self._comparable(rows), present, 0.5, self.random_state)

    def _comparable(self, rows: np.ndarray) -> np.ndarray:
        """Rows about 1 long. Texts are compared by angle, so there each is exactly so."""
        assert self.data.features is not None
        squares = np.einsum("ij,ij->i", rows, rows)[:, None]
        squares = squares if sp.issparse(self.data.features.rows) else squares.mean()
        return rows / np.sqrt(squares + 1e-20)


def balanced_sum(first: Operator, second: Operator) -> Operator:
    """The first plus a multiple of the second, such that linked nodes feel both alike."""
    means = [d.sum() / max(np.count_nonzero(d), 1) for d in (first.diagonal(), second.diagonal())]
    return Sum([(1.0, first), (means[0] / means[1] if all(means) else 1.0, second)])


def typical_degree(laplacian: Operator) -> float:
    """The median degree of the linked nodes."""
    degrees = laplacian.diagonal()
    return float(np.median(degrees[degrees > 0])) if degrees.any() else 1.0


def smooth(laplacian: Operator, values: np.ndarray, share: float, steps: int) -> np.ndarray:
    """Repeat ``x = (1 − share) values + share (the mean of x over each node's neighbours)``."""
    degrees = laplacian.diagonal()
    step = np.divide(-share, degrees, out=np.zeros(len(degrees)), where=degrees > 0)

    def run(start: np.ndarray) -> np.ndarray:
        x = start
        for _ in range(steps):
            x = DEFAULT_BACKEND.combine(
                laplacian.apply(x, DEFAULT_BACKEND), share, x, row_scales=step
            )
            if share < 1:
                DEFAULT_BACKEND.combine(x, 1 - share, start, out=x)
        return x

    return DEFAULT_BACKEND.map_blocks(run, values)
