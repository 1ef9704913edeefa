"""Labelling by sparse label propagation."""

from dataclasses import dataclass

from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl.learning.methods.componentwise import ComponentwiseMethod, Solve
from hypergraph_ssl.learning.methods.sparse_label_propagation.primal_dual import PrimalDual
from hypergraph_ssl.learning.task import Data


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
        The step σ. Up to 0.25 the steps always converge. The default is graphlearning's, which the
        published comparisons use. It oscillates on paths, trees and small cliques.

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
