"""Sparse label propagation."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl.learning.baselines import Baseline, Solve
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import Laplacian

MAX_PAIRS = 20_000_000  # about 2 GB
_FLOWS = 32_000_000  # numbers in one block of the dual variable


@dataclass(frozen=True)
class SparseLabelPropagation(Baseline):
    """Primal-dual steps towards the least total variation, for each class against the rest.

    From u = 0 and Z = 0, a step is u⁺_i = u_i − Σ_j w_ij (Z_ij − Z_ji)/d_i, u⁺ = Y on the labelled
    nodes, v = 2u⁺ − u and Z_ij ← clip(Z_ij + σ(v_i − v_j), −1, 1). Jung, Hero, Mara and Jahromi,
    "Semi-supervised learning via sparse label propagation" (2016).

    Z has a number for each pair, so a hypergraph is expanded: more than 20 million pairs are
    refused.

    Parameters
    ----------
    steps
        A label moves one edge a step, so nodes that far from all labels get none.
    step_size
        σ. The default is graphlearning's, which the published comparisons use. It oscillates on
        paths, trees and other nearly bipartite graphs; up to 0.25 the steps always converge.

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
        check_count(self.steps, "steps", 1)
        check_positive(self.step_size, "step_size")

    def solver(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        gradient, divergence = _differences(laplacian)
        gradient = gradient.with_values(self.step_size * gradient.entry_values())
        nodes, pairs = np.ones(len(divergence)), np.ones(len(gradient))
        width = min(
            DEFAULT_BACKEND.width_for(_FLOWS // (len(pairs) + 1)), DEFAULT_BACKEND.block_width
        )

        def iterate(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
            u, flows = (
                DEFAULT_BACKEND.zeros(len(ones), labels.shape[1]) for ones in (nodes, pairs)
            )
            for _ in range(self.steps):  # Z is antisymmetric, so ``flows`` holds each pair once
                last, u = u, DEFAULT_BACKEND.subtract_product(nodes, u, divergence, flows)
                u[rows] = labels
                flows = DEFAULT_BACKEND.subtract_product(pairs, flows, gradient, 2 * u - last)
                flows.clip(-1, 1, out=flows)
            return u

        def solve(known: Known) -> np.ndarray:
            parts = np.split(known.one_hot(), range(width, len(known.classes), width), axis=1)
            return np.hstack(
                [iterate(known.rows, DEFAULT_BACKEND.pad(y))[:, : y.shape[1]] for y in parts]
            )

        return solve


def _differences(laplacian: Laplacian) -> tuple[CSR, CSR]:
    """The maps from values to v_j − v_i on the pairs i < j, and from Z to 2 Σ_j w_ij Z_ij/d_i."""
    count = laplacian.max_pairs()
    if count > MAX_PAIRS:
        raise ValueError(
            f"Sparse label propagation could need {count:,.0f} pairs of nodes, and the limit is "
            f"{MAX_PAIRS:,}. Every other method works without listing the pairs."
        )
    pairs = laplacian.pair_weights()
    pairs = pairs.where(pairs.entry_rows() < pairs.indices)
    ends = np.column_stack([pairs.entry_rows(), pairs.indices]).ravel()
    signs = np.tile([-1.0, 1.0], len(pairs.indices))
    gradient = CSR(np.arange(0, len(ends) + 1, 2), ends, signs, laplacian.size)
    shares = -2 * signs * pairs.entry_values().repeat(2) / laplacian.degrees[ends]
    return gradient, gradient.with_values(shares).transposed()
