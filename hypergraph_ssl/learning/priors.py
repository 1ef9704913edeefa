"""Moving probabilities towards class shares that the user knows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.core import ids
from hypergraph_ssl.learning.labelling import predict, probabilities
from hypergraph_ssl.learning.method import Scores
from hypergraph_ssl.learning.task import Known

_INERTIA = 10  # nodes' worth of resistance: a handful of nodes need not match the shares
_STEPS = 1_000


def parse(priors: Any, classes: pd.Index) -> np.ndarray:
    """Each class's share, from positive numbers by class."""
    if not isinstance(priors, Mapping | pd.Series):
        raise TypeError(f"priors must be a mapping by class, not a {type(priors).__name__}.")
    given = {name: unwrap(share) for name, share in priors.items()}
    shares = np.full(len(classes), np.nan)
    shares[ids.locate(classes, given, "class")] = pd.to_numeric(list(given.values()), "coerce")
    if not (valid := np.isfinite(shares) & (shares > 0)).all():
        name = ids.show(classes[valid.argmin()])
        raise ValueError(f"priors must give every class a positive share, but {name} has none.")
    return shares / shares.sum()


def impose(shares: np.ndarray, known: Known, scores: Scores) -> Scores:
    """Scale each class by one factor, until its mean predicted probability is its share."""
    codes = predict(known, scores)
    values = probabilities(known, scores, codes)
    predicted = values[(codes >= 0) & ~known.mask(len(codes))]
    factors = np.ones(len(shares))
    for _ in range(_STEPS):
        masses = (1 / (predicted @ factors)) @ predicted + _INERTIA * shares / (shares @ factors)
        previous, factors = factors, shares / masses
        factors = np.maximum(factors / factors.max(), 1e-100)
        if np.allclose(factors, previous, rtol=1e-5, atol=0):
            break
    values *= factors
    values /= values.sum(axis=1, keepdims=True)
    return replace(scores, values=values, probabilities=values)
