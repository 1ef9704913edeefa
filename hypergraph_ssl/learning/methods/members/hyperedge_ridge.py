"""Ridge regression on the hyperedges that a node is in."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.learning.methods.members import regressions
from hypergraph_ssl.learning.methods.members.base import (
    Logits,
    Member,
    Rows,
    centered_one_hot,
    only_where,
)
from hypergraph_ssl.learning.methods.members.diffusion import Diffusion
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian


@dataclass(frozen=True, kw_only=True)
class HyperedgeRidge(Member):
    """Ridge regression on a node's hyperedges, of which the small and heavy count for more.

    It learns which single hyperedges tell the class, where a diffusion would mix them all.

    Parameters
    ----------
    weight : float, default=0.5
        Its weight in a `Stack`, until held-out labels show better.
    min_labels_per_class : int, default=0
        A `Stack` leaves it out if the classes have fewer labels than this on average.
    penalty : float, optional
        By default 0.05; or 1 with features, where exact fits to rare hyperedges are not needed.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=HyperedgeRidge()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    penalty: float | None = None
    weight: float = 0.5
    name = "hyperedge_ridge"
    needs = "a hypergraph"

    def applies_to(self, data: Data) -> bool:
        return data.points is None and isinstance(data.graph.operator, CliqueLaplacian)

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        cliques = data.graph.operator
        assert isinstance(cliques, CliqueLaplacian)
        default = 0.05 if data.features is None else 1.0
        penalty = default if self.penalty is None else check_positive(self.penalty, "penalty")
        regress = regressions.on_hyperedges(cliques, penalty)
        diffusion = Diffusion.of(data, solves)

        def logits(known: Known, rows: Rows) -> np.ndarray:
            normalizer = diffusion(known).normalizer
            scores = normalizer.regressed(regress(known.rows, centered_one_hot(known)))
            return only_where(normalizer.reached, scores, rows)

        return logits
