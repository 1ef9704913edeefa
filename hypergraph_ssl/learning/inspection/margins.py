"""What makes up the margin of a node's label over the runner-up: members, and their features."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from hypergraph_ssl.geometry.points import as_dense
from hypergraph_ssl.learning.features import Features
from hypergraph_ssl.learning.folds import thinned
from hypergraph_ssl.learning.methods.stack.fitted import FittedStack
from hypergraph_ssl.learning.randomness import id_hashes
from hypergraph_ssl.learning.task import Data

FINAL_ADJUSTMENTS = "final adjustments"

_MAX_COMPARED = 10_000  # nodes, whose margins show what each feature does
_PENALTY = 1.0  # for rows of length 1, this is the weight of one node
_TOLERANCE = 1e-6
_NEGLIGIBLE = 1e-4  # in log-odds; less is rounding


def split_margin(
    fitted: FittedStack,
    feature_readers: Collection[str],
    row: int,
    rivals: tuple[int, int],
    log_odds: float,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of all members and features, for the ``log_odds`` of one class over another.

    ``feature_readers`` names the members that use features.
    """
    others = _compared_rows(fitted.data, row)
    label, runner_up = rivals
    terms = fitted.contributions(np.r_[row, others])
    margins = {name: logits[:, label] - logits[:, runner_up] for name, logits in terms.items()}

    own = {name: float(values[0]) for name, values in margins.items()}
    own[FINAL_ADJUSTMENTS] = log_odds - sum(own.values())
    members = member_table(own)
    if fitted.data.features is None or not len(others):
        return members, feature_table()
    read = np.zeros(len(others))
    for name in margins.keys() & feature_readers:
        read += margins[name][1:]
    return members, _attribute(fitted.data.features, row, others, read)


def member_table(margins: dict[str, float]) -> pd.DataFrame:
    """The members that have a say, the largest margin first."""
    table = pd.DataFrame({"margin": pd.Series(margins, dtype=float)}).rename_axis("member")
    table = table[table["margin"].abs() > _NEGLIGIBLE]
    return table.sort_values("margin", ascending=False, kind="stable")


def feature_table(
    names: Collection[object] = (), values: Collection[float] = (), margins: Collection[float] = ()
) -> pd.DataFrame:
    """The features that speak for the label, the largest margin first."""
    index = pd.Index(names, dtype=object, name="feature", tupleize_cols=False)
    table = pd.DataFrame({"value": values, "margin": margins}, index, dtype=float)
    table = table[table["margin"] > _NEGLIGIBLE]
    return table.sort_values("margin", ascending=False, kind="stable")


def _compared_rows(data: Data, row: int) -> np.ndarray:
    """A sample of the other nodes with features, whatever their order; none if this has none."""
    if data.features is None or not data.features.present[row]:
        return np.empty(0, int)
    others = np.flatnonzero(data.features.present)
    others = others[others != row]
    return thinned(others[np.argsort(id_hashes(data.nodes[others]))], _MAX_COMPARED)


def _attribute(
    features: Features, row: int, others: np.ndarray, margins: np.ndarray
) -> pd.DataFrame:
    """Regress the other nodes' margins on their features, and apply the slopes to this node's.

    The node is kept out of the fit, or its rarest words would be credited with all that is
    peculiar to it.
    """
    from sklearn.linear_model import Ridge

    fit = Ridge(_PENALTY, tol=_TOLERANCE).fit(features.rows[others].astype(float), margins)
    values = as_dense(features.rows[[row]])[0]
    own = np.flatnonzero(values)
    return feature_table(features.names[own], values[own], values[own] * fit.coef_[own])
