"""The classes that share a node's component."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.methods.members.base import Logits, Member, Rows
from hypergraph_ssl.learning.task import Data, Known


@dataclass(frozen=True, kw_only=True)
class ComponentShare(Member):
    """The log of how much commoner each class is in a node's component than among all labels.

    Parameters
    ----------
    weight : float, default=0.5
        Its weight in a `Stack`, until held-out labels show better.
    min_labels_per_class : int, default=0
        A `Stack` leaves it out if the classes have fewer labels than this on average.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> pairs = hs.Hypergraph([[0, 1], [2, 3]])
    >>> hs.label(pairs, {0: "a", 3: "b"}, method=ComponentShare()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    weight: float = 0.5
    name = "component_share"
    needs = "several components"

    def applies_to(self, data: Data) -> bool:
        return Affinity.of(data).original.null_space.n_components > 1

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        null_space = Affinity.of(data).original.null_space

        def logits(known: Known, rows: Rows) -> np.ndarray:
            labelled, owners = np.unique(null_space.components[known.rows], return_inverse=True)
            counts = np.zeros((len(labelled) + 1, len(known.classes)), np.float32)
            np.add.at(counts, (owners, known.codes), 1)
            shares = (known.counts() + 1e-3) / len(known.rows)
            # Each component gets one more label, which is split by the overall shares.
            ratios = (counts / shares + 1) / (counts.sum(axis=1, keepdims=True) + 1)
            ratios[-1] = np.nan  # the row for the components without a label
            places = np.full(null_space.n_components, -1)
            places[labelled] = np.arange(len(labelled))
            return np.log(ratios).astype(np.float32)[places[null_space.components[rows]]]

        return logits
