"""Ridge regression on the features."""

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


@dataclass(frozen=True, kw_only=True)
class FeatureRidge(Member):
    """Ridge regression on a node's own features, with no help from its neighbours.

    Parameters
    ----------
    weight : float, default=0.2
        Its weight in a `Stack`, until held-out labels show better.
    min_labels_per_class : int, default=0
        A `Stack` leaves it out if the classes have fewer labels than this on average.
    penalty : float, default=1.0
        For rows of length 1, this is the weight of one label.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> lone = hs.Hypergraph([], nodes=range(4))
    >>> texts = ["red rose", "red wine", "blue sea", "blue sky"]
    >>> hs.label(lone, {0: "a", 3: "b"}, texts, method=FeatureRidge()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    penalty: float = 1.0
    weight: float = 0.2
    name = "feature_ridge"
    uses_features = True
    needs = "features"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_positive(self.penalty, "penalty")

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        assert data.features is not None
        regress = regressions.on_matrix(data.features.rows, self.penalty)
        diffusion = Diffusion.of(data, solves, with_features=True)

        def logits(known: Known, rows: Rows) -> np.ndarray:
            predictions = regress(known.rows, centered_one_hot(known))
            scores = diffusion(known).normalizer.regressed(predictions)
            return only_where(diffusion.affinity.reached(known.rows), scores, rows)

        return logits
