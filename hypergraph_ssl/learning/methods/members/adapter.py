"""Any method, made fit to be a member of a stack."""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl.learning.methods.base import Method
from hypergraph_ssl.learning.methods.members.base import Logits, Member, Rows
from hypergraph_ssl.learning.task import Data, Known

_LEAST_CHANCE = 1e-4  # of a class, which bounds the logits
_ROUNDING = 1e-6  # of the largest score: smaller differences are not magnified


@dataclass(frozen=True, kw_only=True)
class Adapted(Member):
    """A method's log-probabilities if it states any, and otherwise its scores, standardised."""

    method: Method
    weight: float = 2.0  # scores of unit size then give a typical node a probability near 0.9

    def __post_init__(self) -> None:
        # The dataclass is frozen, and these two differ from one instance to the next.
        object.__setattr__(self, "name", self.method.name)
        object.__setattr__(self, "uses_features", self.method.uses_features)

    def applies_to(self, data: Data) -> bool:
        return True  # a method that accepts features may well do without them

    def prepare_logits(self, data: Data, solves: int) -> Logits:
        scorer = self.method.prepare(data, solves)

        def logits(known: Known, rows: Rows) -> np.ndarray:
            scores = scorer(known)
            values = np.array(scores.values, float)
            expected = (len(data.nodes), len(known.classes))
            if values.shape != expected:
                raise ValueError(
                    f"The method {self.name!r} gave scores of shape {values.shape}, not {expected}."
                )
            has_opinion = np.isfinite(values).all(axis=1) & values.any(axis=1)
            if scores.probabilities is not None:
                values = np.log(scores.probabilities + _LEAST_CHANCE) / self.weight
            elif (is_predicted := has_opinion & ~known.mask(len(values))).any():
                values[has_opinion] = _standardized(values[has_opinion], values[is_predicted])
            values[~has_opinion] = np.nan
            return values[rows].astype(np.float32)

        return logits


def _standardized(values: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Rows of sum 0, scaled so that the ``predicted`` ones have a mean square length of 1."""
    squares = predicted.var(axis=1) * predicted.shape[1]
    size = np.sqrt(squares.mean()) + _ROUNDING * np.abs(predicted).max()
    return (values - values.mean(axis=1, keepdims=True)) / size
