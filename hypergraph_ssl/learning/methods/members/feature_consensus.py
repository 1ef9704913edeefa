"""Rounds of agreement among nodes that are linked or have similar features."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl.learning.methods.members.consensus import Consensus
from hypergraph_ssl.learning.task import Data


@dataclass(frozen=True, kw_only=True)
class FeatureConsensus(Consensus):
    """`Consensus` over the links and the nearest neighbours by features together.

    From a few labels it follows clusters that no linear regression can part, such as the middle one
    of three along a single measurement.

    Parameters
    ----------
    weight : float, default=2.0
        Its weight in a `Stack`, until held-out labels show better.
    min_labels_per_class, rounds, sharpness : int or float
        As for `Consensus`.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> lone = hs.Hypergraph([], nodes=range(90))
    >>> sizes = [[10 * (i // 30) + i / 100] for i in range(90)]
    >>> result = hs.label(lone, {0: "a", 30: "b", 60: "c"}, sizes, method=FeatureConsensus())
    >>> result.labels[[29, 59, 89]].tolist()
    ['a', 'b', 'c']
    """

    weight: float = 2.0
    name = "feature_consensus"
    uses_features = True
    needs = "measurements or embeddings as features"

    def applies_to(self, data: Data) -> bool:
        # Among thousands of words a linear regression can part any classes, and is the surer guide.
        return data.features is not None and isinstance(data.features.rows, np.ndarray)
