"""Choosing the nodes to label next."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._utils.checks import check_count
from hypergraph_ssl.learning.auto.links import Links, typical_degree
from hypergraph_ssl.learning.auto.method import AutoScorer
from hypergraph_ssl.learning.folds import in_id_order
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_LEAK = 0.03  # of a typical degree: the pull to zero that limits how far a label's effect reaches
_POOL = 240  # nodes whose covariances are computed, for each batch of at most `_BATCH`
_BATCH = 60
_TOLERANCE = 1e-2
_TIE = 1e-4  # gains come from single precision


def suggest(
    data: Any,
    labels: Any,
    n: int = 10,
    features: Any = None,
    *,
    strategy: Literal["variance", "uncertainty"] = "variance",
    random_state: Any = 0,
) -> pd.DataFrame:
    """The ``n`` unlabelled nodes whose labels would help most, the best first.

    Parameters
    ----------
    data, labels, features, random_state
        As for `label`, but ``labels`` may be empty.
    strategy
        "variance" chooses each node to settle the most doubt among the nodes around it, given
        those chosen before it, so a batch spreads out. "uncertainty" takes the nodes whose two
        likeliest classes are closest; it is quicker, but a batch may crowd in one place.

    Returns
    -------
    pandas.DataFrame
        By node: the present guess as ``label``, its ``confidence``, and the ``gain`` by which
        the node was chosen: about how many nodes' doubt its label would settle.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[i, i + 1] for i in range(6)])
    >>> suggest(path, {0: "a", 6: "b"}, n=1).index.tolist()
    [3]
    """
    if strategy not in ("variance", "uncertainty"):
        raise ValueError(f"strategy must be 'variance' or 'uncertainty', not {strategy!r}.")
    data, n = Data(data, features), check_count(n, "n")
    links, size = Links(data, random_state), len(data.nodes)
    rows, doubt = np.zeros(0, int), np.ones(size)
    guesses = pd.DataFrame({"label": None, "confidence": np.nan}, data.nodes.rename("node"))
    if not isinstance(labels, Mapping | pd.Series) or pd.Series(labels, dtype=object).notna().any():
        known = Known.parse(labels, data.nodes)
        result = Labelling(data.nodes, known, AutoScorer(links)(known), "auto")
        rows, guesses = known.rows, result.to_frame().drop(columns="source")
        if len(known.classes) > 1:
            doubt = _doubt(result.probabilities.to_numpy())
    n = min(n, size - len(rows))
    luck = in_id_order(np.random.default_rng(random_state).exponential(1, size), data.nodes)
    if strategy == "variance":
        chosen, gains = _by_variance(links.operator, rows, doubt, n, luck)
    else:
        doubt[rows] = -1
        chosen = np.lexsort((luck, -links.operator.diagonal() * (doubt == 1), -doubt))[:n]
        gains = doubt[chosen]
    return guesses.iloc[chosen].assign(gain=gains)


def _doubt(probabilities: np.ndarray) -> np.ndarray:
    """One less the lead of each node's likeliest class; 1 for a node without a guess."""
    top = np.partition(probabilities, -2, axis=1)
    return np.nan_to_num(1 - top[:, -1] + top[:, -2], nan=1)


def _by_variance(
    laplacian: Operator, rows: np.ndarray, doubt: np.ndarray, n: int, luck: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Choose greedily under the Gaussian field whose precision is the Laplacian plus a leak.

    With C its covariance given the labels so far, a label at i moves node j by C_ji / C_ii, so it
    settles (C doubt)_i / C_ii. That is computed exactly for a random pool of promising nodes.
    """
    size, degrees = laplacian.size, laplacian.diagonal()
    leak = _LEAK * typical_degree(laplacian)
    solver, first = QuadraticSolver(laplacian), len(rows)
    gains: list[float] = []

    def covariance_times(x: np.ndarray) -> np.ndarray:
        fixed = Fixed(rows, np.zeros((len(rows), x.shape[1])))
        soft = Soft(np.arange(size), np.broadcast_to(0.0, x.shape), leak)
        return solver.solve(Problem(fixed, soft, linear=-2 * x), Settings(_TOLERANCE)).values

    while len(gains) < n:
        pull = covariance_times(doubt[:, None] + 1e-9)[:, 0]
        promise = np.maximum(pull, 0) * (degrees + leak) / luck
        promise[rows] = -1
        pool = np.argsort(-promise)[: min(_POOL, size - len(rows))]
        covariance = np.empty((len(pool), len(pool)))
        for start in range(0, len(pool), DEFAULT_BACKEND.block_width):
            part = pool[start : start + DEFAULT_BACKEND.block_width]
            units = np.zeros((size, len(part)))
            units[part, np.arange(len(part))] = 1
            covariance[start : start + len(part)] = covariance_times(units)[pool].T
        pull, least = pull[pool], 1 / (degrees[pool] + leak)
        for _ in range(min(_BATCH, n - len(gains))):
            variances = np.maximum(covariance.diagonal(), least)
            settled = np.where(np.isin(pool, rows), -np.inf, pull / variances)
            # Of nodes that tie but for rounding, the first in the pool wins.
            best = (settled >= settled.max() - _TIE * abs(settled.max())).argmax()
            moves = covariance[best] / variances[best]
            pull = pull - moves * pull[best]
            covariance -= np.outer(moves, covariance[best])
            rows = np.append(rows, pool[best])
            gains.append(settled[best])
    return rows[first:], np.array(gains)
