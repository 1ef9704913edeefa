"""The frame of the methods that were defined for connected graphs, which it extends to any.

In these methods' formulas, S is the set of labelled nodes and U the rest. Y is one-hot on S, C is Y
less its mean row on S, and both are zero on U.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from hypergraph_ssl.learning.methods.base import Method, Scorer
from hypergraph_ssl.learning.scores import Scores
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.null_space import NullSpace

# From the known labels to a new array of scores, with a row a node and a column a class.
Solve: TypeAlias = Callable[[Known], np.ndarray]


class ComponentwiseMethod(Method):
    """A component with one known class takes it, and one with none gets no label.

    A subclass scores the *contested* components, which have several known classes.
    """

    @abstractmethod
    def _prepare_solve(self, data: Data, solves: int) -> Solve:
        """Like `prepare`. Scores outside the contested components are ignored."""

    def prepare(self, data: Data, solves: int = 1) -> Scorer:
        solve = self._prepare_solve(data, solves)
        null_space = data.graph.operator.null_space
        components = null_space.components

        def score(known: Known) -> Scores:
            shares = class_shares(known, null_space)
            n_classes = np.count_nonzero(shares, axis=1)
            shares[n_classes == 0] = np.nan
            is_contested = (n_classes > 1)[components]
            needs_solving = is_contested & ~known.mask(len(components))
            if not needs_solving.any():
                return Scores(shares[components])
            values = solve(known)
            values[~is_contested] = shares[components[~is_contested]]
            return Scores(values)

        return score


def class_shares(known: Known, null_space: NullSpace) -> np.ndarray:
    """For each component, each class's share of its labels; zeros if it has none."""
    counts = np.zeros((null_space.n_components, len(known.classes)))
    np.add.at(counts, (null_space.components[known.rows], known.codes), 1)
    return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)


def centered_labels(known: Known, null_space: NullSpace) -> np.ndarray:
    """C on the labelled nodes, with the mean taken in each component by itself."""
    components = null_space.components[known.rows]
    return known.one_hot() - class_shares(known, null_space)[components]


def break_ties(values: np.ndarray, is_tied: np.ndarray, known: Known, null: NullSpace) -> None:
    """Give the commonest label of its component to each node at which all classes tie.

    Scores from centred labels sum to zero, so such a tie is a row of zeros, or of rounding errors.
    It becomes a row that is still zero but for rounding, in proportion to the classes' shares.
    """
    shares = class_shares(known, null)
    values[is_tied] = np.finfo(float).eps * shares[null.components[is_tied]]
