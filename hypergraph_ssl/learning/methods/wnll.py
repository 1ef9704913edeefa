"""The weighted nonlocal Laplacian."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl.learning.methods.componentwise import ComponentwiseMethod, Solve
from hypergraph_ssl.learning.methods.reweighting import reweighted_laplace
from hypergraph_ssl.learning.task import Data, Known


@dataclass(frozen=True)
class WNLL(ComponentwiseMethod):
    """The weighted nonlocal Laplacian: Laplace learning with the weights (a_i + a_j)w_ij.

    a is n/m on the m labelled nodes and 1 on the others; n counts the nodes that a label can reach.

    References
    ----------
    Shi, Osher and Zhu, "Weighted nonlocal Laplacian on interpolation from sparse data".

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=WNLL()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    name = "wnll"

    def _prepare_solve(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator

        def solve(known: Known) -> np.ndarray:
            n_reached = np.count_nonzero(laplacian.null_space.connected_to(known.rows))
            return reweighted_laplace(laplacian, known, n_reached / len(known.rows))

        return solve
