"""Restoring the contrast that a minimiser loses when it has few targets.

Such a minimiser is nearly constant, though its departures from that constant point the right way.
Held-out targets show by how much to stretch them.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from hypergraph_ssl.learning.folds import held_out
from hypergraph_ssl.learning.randomness import id_hashes
from hypergraph_ssl.solvers.null_space import NullSpace

_N_FOLDS = 4
_MIN_TESTED = 20  # fewer held-out targets cannot show that stretching helps
_ENOUGH_TESTED = 1_000  # more would hardly change the two slopes, and each fold costs a solve
# Stretching must cut the squared error by a share of 0.02 + 8 / (the number of held-out targets).
# The second term is well above what two slopes would gain from noise.
_MIN_GAIN = 0.02
_CHANCE_GAIN = 8

# From the rows of some nodes and their targets, to the minimiser's values at all nodes.
Interpolate = Callable[[np.ndarray, np.ndarray], np.ndarray]


class _Decomposition(NamedTuple):
    """A minimiser's values, as a level and the departure from it.

    Attributes
    ----------
    levels : ndarray of shape (n_nodes, n_columns)
        The mean over the unknown nodes of each node's component.
    departures : ndarray of shape (n_nodes, n_columns, 2)
        The departure from that level, and its signed square root. Both have a mean square of 1
        over the unknown nodes, so that a slope found in a fold also suits all the targets.
    """

    levels: np.ndarray
    departures: np.ndarray


def restore_contrast(
    values: np.ndarray,
    interpolate: Interpolate,
    rows: np.ndarray,
    targets: np.ndarray,
    nodes: pd.Index,
    null_space: NullSpace,
) -> None:
    """Stretch the unknown nodes' values in place, in each column where held-out targets gain."""
    unknown = np.delete(np.arange(len(values)), rows)
    if len(rows) < _MIN_TESTED or not len(unknown):
        return
    # In the order of their size, the targets give each fold their whole range.
    order = np.lexsort((id_hashes(nodes[rows]), targets[:, 0]))
    reached_from = partial(_is_determined, null_space)
    parts = []
    for fold in held_out(rows, order, _N_FOLDS, reached_from=reached_from, enough=_ENOUGH_TESTED):
        shown_rows = np.delete(rows, fold.hidden)
        guesses = interpolate(shown_rows, np.delete(targets, fold.hidden, axis=0))
        levels, departures = _decompose(guesses, shown_rows, null_space.components)
        tested = rows[fold.tested]
        parts.append((targets[fold.tested], guesses[tested], levels[tested], departures[tested]))
    if sum(len(part[0]) for part in parts) < _MIN_TESTED:
        return
    truth, guesses, levels, departures = map(np.concatenate, zip(*parts, strict=True))

    final = _decompose(values, rows, null_space.components)
    for j in range(targets.shape[1]):
        slopes = _fit_slopes(truth[:, j], guesses[:, j], levels[:, j], departures[:, j])
        if slopes is not None:
            stretched = final.levels[unknown, j] + final.departures[unknown, j] @ slopes
            values[unknown, j] = np.clip(stretched, targets[:, j].min(), targets[:, j].max())


def _is_determined(null_space: NullSpace, rows: np.ndarray) -> np.ndarray:
    """Whether the minimiser has a value at each node, given targets at these rows."""
    is_definite = null_space.vector == 0
    return is_definite | null_space.connected_to(rows)


def _decompose(values: np.ndarray, rows: np.ndarray, components: np.ndarray) -> _Decomposition:
    is_unknown = ~np.isnan(values[:, 0])
    is_unknown[rows] = False
    counts = np.maximum(np.bincount(components, is_unknown), 1)
    means = [np.bincount(components, column * is_unknown) / counts for column in values.T]
    levels = np.column_stack(means)[components]

    offsets = values - levels
    signed_roots = np.sign(offsets) * np.sqrt(np.abs(offsets))
    departures = np.stack([offsets, signed_roots], axis=2)
    mean_squares = np.square(departures[is_unknown]).sum(axis=0) / max(is_unknown.sum(), 1)
    scales = np.where(mean_squares > 0, np.sqrt(mean_squares), np.inf)
    return _Decomposition(levels, departures / scales)


def _fit_slopes(
    truth: np.ndarray, guesses: np.ndarray, levels: np.ndarray, departures: np.ndarray
) -> np.ndarray | None:
    """The two slopes for one column, or None unless they clearly beat the plain guesses."""
    slopes, _ = nnls(departures, truth - levels)
    stretched_error = np.sum((truth - levels - departures @ slopes) ** 2)
    plain_error = np.sum((truth - guesses) ** 2)
    margin = 1 + _MIN_GAIN + _CHANCE_GAIN / len(truth)
    return slopes if stretched_error * margin < plain_error else None
