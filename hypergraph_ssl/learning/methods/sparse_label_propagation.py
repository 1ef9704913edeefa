"""Sparse label propagation."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._sparse.backend import Block, spans
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl.learning.methods.componentwise import ComponentwiseMethod, Solve
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import Laplacian

MAX_PAIRS = 20_000_000  # about 2 GB
_DUAL_ENTRIES = 32_000_000  # about how many numbers of Z are held at once


@dataclass(frozen=True)
class SparseLabelPropagation(ComponentwiseMethod):
    """Primal-dual steps towards the least total variation, for each class against the rest.

    From u = 0 and Z = 0, a step is u⁺_i = u_i − Σ_j w_ij (Z_ij − Z_ji)/d_i, u⁺ = Y on the labelled
    nodes, v = 2u⁺ − u and Z_ij ← clip(Z_ij + σ(v_i − v_j), −1, 1). Y holds the one-hot labels.

    Z has a number for each pair, so a hypergraph is expanded: more than 20 million pairs are
    refused.

    Parameters
    ----------
    steps : int, default=100
        A label moves one edge a step, so nodes that far from all labels get none.
    step_size : float, default=0.5
        The step σ. The default is graphlearning's, which the published comparisons use. It
        oscillates on paths, trees and other nearly bipartite graphs; up to 0.25 the steps always
        converge.

    References
    ----------
    Jung, Hero, Mara and Jahromi, "Semi-supervised learning via sparse label propagation" (2016).

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([[0, 1, 2], [2, 3], [3, 4, 5]], weights=[9, 1, 9])
    >>> method = SparseLabelPropagation(step_size=0.25)
    >>> hs.label(H, {0: "a", 5: "b"}, method=method).labels.tolist()
    ['a', 'a', 'a', 'b', 'b', 'b']
    """

    steps: int = 100
    step_size: float = 0.5
    name = "sparse_label_propagation"

    def __post_init__(self) -> None:
        check_count(self.steps, "steps")
        check_positive(self.step_size, "step_size")

    def _prepare_solve(self, data: Data, solves: int) -> Solve:
        return PrimalDual(data.graph.operator, self.steps, self.step_size).solve


class PrimalDual:
    """The iteration on one graph. Z is antisymmetric, so it is stored for the pairs i < j only."""

    def __init__(self, laplacian: Laplacian, steps: int, step_size: float) -> None:
        n_pairs = laplacian.max_pairs()
        if n_pairs > MAX_PAIRS:
            raise ValueError(
                f"Sparse label propagation could need {n_pairs:,.0f} pairs of nodes, and the limit "
                f"is {MAX_PAIRS:,}. Every other method works without listing the pairs."
            )
        adjacency = laplacian.pair_weights()
        pairs = adjacency.where(adjacency.entry_rows() < adjacency.indices)
        differences = CSR.differences(pairs.entry_rows(), pairs.indices, laplacian.size)
        signs = differences.entry_values()
        weights = pairs.entry_values().repeat(2)
        self.steps = steps
        self.minus_gradient = differences.with_values(-step_size * signs)
        shares = 2 * signs * weights / laplacian.degrees[differences.indices]
        self.divergence = differences.with_values(shares).transposed()

    def solve(self, known: Known, dual_entries: int = _DUAL_ENTRIES) -> np.ndarray:
        """The scores, found for as many classes at a time as ``dual_entries`` has room for."""
        backend = DEFAULT_BACKEND
        width = backend.width_for(dual_entries // (len(self.minus_gradient) + 1))
        labels = known.one_hot()
        scores = np.empty((len(self.divergence), len(known.classes)))
        for part in spans(len(known.classes), min(width, backend.block_width)):
            block = self._iterate(known.rows, backend.pad(labels[:, part]))
            scores[:, part] = block[:, : part.stop - part.start]
        return scores

    def _iterate(self, rows: np.ndarray, labels: Block) -> Block:
        backend = DEFAULT_BACKEND
        u = backend.zeros(len(self.divergence), labels.shape[1])
        z = backend.zeros(len(self.minus_gradient), labels.shape[1])
        node_ones, pair_ones = np.ones(len(u)), np.ones(len(z))
        for _ in range(self.steps):
            previous = u
            u = backend.subtract_product(node_ones, u, self.divergence, z)
            u[rows] = labels
            z = backend.subtract_product(pair_ones, z, self.minus_gradient, 2 * u - previous)
            z.clip(-1, 1, out=z)
        return u
