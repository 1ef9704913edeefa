"""Learning which classes meet which."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl.learning.methods.members import regressions
from hypergraph_ssl.learning.methods.members.base import (
    Logits,
    Member,
    Rows,
    centered_one_hot,
    only_where,
)
from hypergraph_ssl.learning.methods.members.diffusion import Diffusion
from hypergraph_ssl.learning.methods.members.votes import out_of_fold_votes
from hypergraph_ssl.learning.smoothing import neighbor_means
from hypergraph_ssl.learning.task import Data, Known

_N_FOLDS = 2  # the fewest, since each costs a product for every step
_GAIN = 4.0  # turns predictions of one-hot labels into logits of about the other members' size


@dataclass(frozen=True, kw_only=True)
class Compatibility(Member):
    """Ridge regression on the labels that lie one, two and more steps from a node.

    Its slopes are class-to-class compatibilities, so linked nodes need not share a class.

    Parameters
    ----------
    weight : float, default=0.0
        Its weight in a `Stack`, until held-out labels show better.
    min_labels_per_class : int, default=5
        A `Stack` leaves it out if the classes have fewer labels than this on average.
    steps : int, default=4
        The longest walks. Longer ones reach more labels, but blur them.
    penalty : float, default=0.3
        The ridge for each label, beside inputs of variance 1.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[i, i + 1] for i in range(40)])
    >>> known = {i: "ab"[i % 2] for i in range(38)}
    >>> hs.label(path, known, method=Compatibility()).labels.tolist()[38:]
    ['a', 'b', 'a']
    """

    steps: int = 4
    penalty: float = 0.3
    weight: float = 0.0
    min_labels_per_class: int = 5
    name = "compatibility"
    is_costly = True
    needs = "a hypergraph or a graph"

    def applies_to(self, data: Data) -> bool:
        return data.points is None  # near points are alike, or they would not be worth linking

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        check_count(self.steps, "steps")
        check_positive(self.penalty, "penalty")
        diffusion = Diffusion.of(data, solves)
        operator = diffusion.operator

        def logits(known: Known, rows: Rows) -> np.ndarray:
            targets = centered_one_hot(known)
            votes = out_of_fold_votes(operator, known, data.nodes, self.steps, _N_FOLDS)
            # All classes share a step's scale, so that a class that is seldom met stays faint.
            scales = np.sqrt(np.mean(votes**2, axis=(1, 2), keepdims=True)) + 1e-6
            inputs = np.hstack(list(votes / scales))
            slopes = regressions.ridge_slopes(inputs, targets, self.penalty * len(targets))
            slopes_by_step = slopes.reshape(self.steps, len(known.classes), -1) / scales

            # Horner's rule sums the steps' terms without storing each step's votes.
            scores = np.zeros((operator.size, len(known.classes)), np.float32)
            for step_slopes in slopes_by_step[::-1]:
                scores[known.rows] += _GAIN * targets @ step_slopes
                scores = neighbor_means(operator, scores)
            return only_where(operator.null_space.connected_to(known.rows), scores, rows)

        return logits
