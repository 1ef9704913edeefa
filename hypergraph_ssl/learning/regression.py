"""Real-valued targets."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl.energies.energy import BaseEnergy, Energy
from hypergraph_ssl.energies.values import by_id, match
from hypergraph_ssl.learning import folds
from hypergraph_ssl.learning.auto import Auto
from hypergraph_ssl.learning.auto.links import Links, balanced_sum, typical_degree
from hypergraph_ssl.learning.method import Method
from hypergraph_ssl.learning.methods import resolve
from hypergraph_ssl.learning.smoothing import Clique, Interpolation
from hypergraph_ssl.learning.task import Data
from hypergraph_ssl.solvers.operators import Permuted
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver

_FOLDS = 4
_FEWEST = 20  # held-out targets that can show a better contrast
_ENOUGH = 1_000  # after which no further fold is solved


def regress(
    data: Any,
    targets: Any,
    features: Any = None,
    method: str | Method | BaseEnergy = "auto",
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
        "clique", "hohl", an object of theirs, or a quadratic energy, for the minimiser itself.
        "auto" is "clique", with the contrast that best predicts held-out targets.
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
    base = Clique() if isinstance(chosen, Auto) else chosen
    energy = base.energy(data) if isinstance(base, Interpolation) else None
    if not isinstance(energy, Energy):
        raise ValueError(
            f"{chosen.name!r} cannot regress: use 'auto', 'clique', 'hohl' or a quadratic energy."
        )
    operator = energy.operator
    if (places := match(energy.nodes, data.nodes)) is not None:
        operator = Permuted(operator, places)
    if features is not None and (similar := Links(data, random_state).similar) is not None:
        operator = balanced_sum(operator, similar)

    columns, solver = given.reshape(len(rows), -1), QuadraticSolver(operator)
    # Where constants cost no energy, a large common offset need not use up the tolerance.
    offset = columns.mean(axis=0) * (operator.null_space.vector == 1).all()

    def solve(shown: np.ndarray) -> np.ndarray:
        known = rows[shown], columns[shown] - offset
        if smoothing:
            values = solver.solve(
                Problem(soft=Soft(*known, typical_degree(operator) / smoothing))
            ).values
        else:
            values = solver.solve(Problem(Fixed(*known))).values
        return values + offset

    values = solve(np.arange(len(rows)))
    if isinstance(chosen, Auto) and _FEWEST <= len(rows) < len(values):
        order = np.lexsort((folds.id_hashes(data.nodes[rows]), columns[:, 0]))
        _restore_contrast(values, solve, rows, columns, order, operator.null_space.components)
    if not smoothing:
        values[rows] = columns
    if given.ndim == 1:
        return pd.Series(values[:, 0], data.nodes, name=getattr(targets, "name", None))
    return pd.DataFrame(values, data.nodes, getattr(targets, "columns", None))


def _restore_contrast(
    values: np.ndarray,
    solve: Callable[[np.ndarray], np.ndarray],
    rows: np.ndarray,
    targets: np.ndarray,
    order: np.ndarray,
    components: np.ndarray,
) -> None:
    """Stretch the unknown nodes' values in place, in each column where held-out targets gain.

    With few targets a minimiser is nearly constant, though its departures point the right way.
    """
    parts = []
    for start in range(_FOLDS):
        hidden, shown = order[start::_FOLDS], np.delete(order, np.s_[start::_FOLDS])
        guesses = solve(shown)
        hidden = hidden[~np.isnan(guesses[rows[hidden], 0])]
        found = guesses, *_departures(guesses, rows[shown], components)
        parts.append([targets[hidden], *(each[rows[hidden]] for each in found)])
        if sum(len(part[0]) for part in parts) >= _ENOUGH:
            break
    truth, guesses, held_levels, held_shapes = map(np.concatenate, zip(*parts, strict=True))
    if len(truth) < _FEWEST:
        return
    levels, shapes = _departures(values, rows, components)
    free = np.delete(np.arange(len(values)), rows)
    for j, known in enumerate(targets.T):
        wanted = truth[:, j] - held_levels[:, j]
        slopes = nnls(held_shapes[:, j], wanted)[0]
        error = np.sum((wanted - held_shapes[:, j] @ slopes) ** 2)
        if error * (1.02 + 8 / len(truth)) < np.sum((truth[:, j] - guesses[:, j]) ** 2):
            stretched = levels[free, j] + shapes[free, j] @ slopes
            values[free, j] = np.clip(stretched, known.min(), known.max())


def _departures(
    values: np.ndarray, rows: np.ndarray, components: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each component's mean off these rows; and the departures from it, with their signed roots.

    Both have a mean square of 1 off the rows, since their size grows with the number of targets.
    """
    free = ~np.isnan(values[:, 0])
    free[rows] = False
    counts = np.maximum(np.bincount(components, free), 1)
    levels = np.column_stack([np.bincount(components, v * free) / counts for v in values.T])
    levels = levels[components]
    apart = values - levels
    shapes = np.stack([apart, np.sign(apart) * np.sqrt(np.abs(apart))], axis=2)
    sizes = np.sqrt(np.square(shapes[free]).sum(axis=0) / max(free.sum(), 1))
    return levels, shapes / np.where(sizes > 0, sizes, np.inf)


def _without_unknown(targets: Any) -> Any:
    if isinstance(targets, pd.Series | pd.DataFrame):
        return targets.dropna(how="all")
    if hasattr(targets, "items"):
        items = ((node, unwrap(value)) for node, value in targets.items())
        return {node: value for node, value in items if pd.isna(value) is not True}
    return targets
