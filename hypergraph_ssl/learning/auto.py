"""The default method."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl.learning.method import Method, Scorer, Scores
from hypergraph_ssl.learning.smoothing import Clique
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.rows import Rows


@dataclass(frozen=True)
class Auto(Method):
    """The clique minimiser, less each class's degree-weighted mean in each component."""

    name = "auto"

    def prepare(self, data: Data, solves: int = 1) -> Scorer:
        clique, null = Clique().prepare(data, solves), data.graph.operator.null_space
        groups, degrees = Rows.grouping(null.components, null.count).csr(), data.graph.degrees()

        def score(known: Known) -> Scores:
            values = clique(known).values
            means = (
                groups @ (degrees[:, None] * values) / np.maximum(groups @ degrees, 1e-300)[:, None]
            )
            present = (groups @ values > 0).sum(axis=1, keepdims=True)
            centred = values - (means * (present > 1))[null.components]
            return Scores(
                np.where(np.abs(centred).max(axis=1, keepdims=True) > 1e-9, centred, values)
            )

        return score
