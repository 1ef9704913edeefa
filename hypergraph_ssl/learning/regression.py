"""Real-valued targets."""

from typing import Any

import numpy as np
import pandas as pd

from hypergraph_ssl.energies.energy import BaseEnergy, Energy
from hypergraph_ssl.energies.values import by_id, match
from hypergraph_ssl.learning.auto.links import Links, balanced_sum
from hypergraph_ssl.learning.method import Method
from hypergraph_ssl.learning.methods import resolve
from hypergraph_ssl.learning.smoothing import Interpolation
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.operators import Permuted
from hypergraph_ssl.solvers.quadratic import QuadraticSolver


def regress(
    data: Any,
    targets: Any,
    features: Any = None,
    method: str | Method | BaseEnergy = "clique",
    *,
    smoothing: float = 0.0,
    random_state: Any = 0,
) -> pd.Series | pd.DataFrame:
    """Extend known numbers to all nodes, as the values of least energy.

    Parameters
    ----------
    data, features, random_state
        As for `label`. Features add the energy of their nearest-neighbour graph.
    targets
        A mapping or Series from node id to number, in which None and NaN mean unknown; or a
        DataFrame by node id with a column for each quantity, and no gaps within a row.
    method
        "clique", "hohl", an object of theirs, or a quadratic energy.
    smoothing
        At 0 the targets are kept exactly. For noisy targets, this is how much a typical node's
        neighbours count against its own target: at 1, as much.

    Returns
    -------
    pandas.Series or pandas.DataFrame
        By node id; NaN where no target reaches.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["a", "b"], ["b", "c"], ["c", "d"]])
    >>> regress(H, {"a": 10, "d": 40}).round(6).tolist()
    [10.0, 20.0, 30.0, 40.0]
    """
    if not 0 <= smoothing < np.inf:
        raise ValueError(f"smoothing must be finite and not negative, not {smoothing}.")
    data, chosen = Data(data, features), resolve(method)
    rows, given = by_id(_without_unknown(targets), data.nodes, "targets")
    if not given.size:
        raise ValueError("No target was given: give at least one node a number.")
    energy = chosen.energy(data) if isinstance(chosen, Interpolation) else None
    if not isinstance(energy, Energy):
        raise ValueError(
            f"{chosen.name!r} cannot regress: use 'clique', 'hohl' or a quadratic energy."
        )
    operator = energy.operator
    if (places := match(energy.nodes, data.nodes)) is not None:
        operator = Permuted(operator, places)
    if features is not None and (similar := Links(data, random_state).similar) is not None:
        operator = balanced_sum(operator, similar)

    columns, solver = given.reshape(len(rows), -1), QuadraticSolver(operator)
    # Where constants cost no energy, a large common offset need not use up the tolerance.
    offset = columns.mean(axis=0) * (operator.null_space.vector == 1).all()
    if smoothing:
        degrees = operator.diagonal()
        weight = (np.median(degrees[degrees > 0]) if degrees.any() else 1) / smoothing
        values = solver.solve(soft=(rows, columns - offset, weight)).values + offset
    else:
        values = solver.solve((rows, columns - offset)).values + offset
        values[rows] = columns
    if given.ndim == 1:
        return pd.Series(values[:, 0], data.nodes, name=getattr(targets, "name", None))
    return pd.DataFrame(values, data.nodes, getattr(targets, "columns", None))


def _without_unknown(targets: Any) -> Any:
    if isinstance(targets, pd.Series | pd.DataFrame):
        return targets.dropna(how="all")
    if hasattr(targets, "items"):
        return {node: value for node, value in targets.items() if pd.isna(value) is not True}
    return targets
