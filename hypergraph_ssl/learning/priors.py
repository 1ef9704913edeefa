"""Moving probabilities towards class shares that the user knows."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core import ids
from hypergraph_ssl.learning.scores import NO_CLASS, Scores, predict_codes, predict_probabilities
from hypergraph_ssl.learning.task import Known
from hypergraph_ssl.learning.types import Priors

# So many imagined nodes already have the wanted shares. They resist the scaling, because a handful
# of real nodes need not match the shares.
_PSEUDO_NODES = 10
_MAX_STEPS = 1_000
_TOLERANCE = 1e-5  # of each factor
_SMALLEST_FACTOR = 1e-100  # so that no row of probabilities becomes all zeros


def parse_priors(priors: Priors, classes: pd.Index) -> np.ndarray:
    """Each class's share, from positive numbers by class."""
    if not isinstance(priors, Mapping | pd.Series):
        raise TypeError(f"priors must be a mapping by class, not a {type(priors).__name__}.")
    given = {name: unwrap(share) for name, share in priors.items()}
    shares = np.full(len(classes), np.nan)
    shares[ids.locate(classes, given, "class")] = pd.to_numeric(list(given.values()), "coerce")
    is_valid = np.isfinite(shares) & (shares > 0)
    if not is_valid.all():
        name = ids.show(classes[is_valid.argmin()])
        raise ValueError(f"priors must give every class a positive share, but {name} has none.")
    return shares / shares.sum()


def impose_priors(shares: np.ndarray, known: Known, scores: Scores) -> Scores:
    """Scale each class by one factor, so that its mean predicted probability is its share."""
    codes = predict_codes(known, scores)
    probabilities = predict_probabilities(known, scores, codes)
    is_predicted = (codes != NO_CLASS) & ~known.mask(len(codes))
    factors = _class_factors(probabilities[is_predicted], shares)
    probabilities *= factors
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    learnt = scores.learnt
    if learnt is not None:
        validation = learnt.validation and learnt.validation.with_class_factors(factors)
        learnt = replace(learnt, class_shares=shares, validation=validation)
    return replace(scores, values=probabilities, probabilities=probabilities, learnt=learnt)


def _class_factors(probabilities: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Sinkhorn's iteration: scale the rows to sum to 1, then the columns to the shares."""
    factors = np.ones(len(shares))
    for _ in range(_MAX_STEPS):
        row_scales = 1 / (probabilities @ factors)
        column_sums = row_scales @ probabilities + _PSEUDO_NODES * shares / (shares @ factors)
        previous = factors
        factors = shares / column_sums
        factors = np.maximum(factors / factors.max(), _SMALLEST_FACTOR)
        if np.allclose(factors, previous, rtol=_TOLERANCE, atol=0):
            break
    return factors
