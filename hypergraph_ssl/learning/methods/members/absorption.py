"""The chance that a random walk ends at each class."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.learning.methods.members.base import Logits, Member, Rows
from hypergraph_ssl.learning.methods.members.diffusion import Diffusion
from hypergraph_ssl.learning.task import Data, Known


@dataclass(frozen=True, kw_only=True)
class Absorption(Member):
    """The log of the chance that a random walk from a node meets each class first.

    Unlike the other members it is not rescaled. So it is emphatic where a gap parts the classes,
    whatever their sizes, and says little where the walks mix.

    Parameters
    ----------
    floor : float, default=0.02
        So much chance is shared among the classes before the logarithm, which bounds the logits.
    weight : float, default=0.5
        Its weight in a `Stack`, until held-out labels show better.
    min_labels_per_class : int, default=0
        A `Stack` leaves it out if the classes have fewer labels than this on average.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=Absorption()).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    floor: float = 0.02
    weight: float = 0.5
    name = "absorption"

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        check_positive(self.floor, "floor")
        diffusion = Diffusion.of(data, solves)

        def logits(known: Known, rows: Rows) -> np.ndarray:
            diffused = diffusion(known)
            label_shares = (known.counts() / len(known.rows)).astype(np.float32)
            chances = np.clip(diffused.harmonic[rows] + label_shares, 0, 1)
            scores = np.log(chances + self.floor / len(known.classes))
            scores[~diffused.normalizer.reached[rows]] = np.nan
            return scores

        return logits
