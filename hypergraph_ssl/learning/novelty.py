"""How unlike every known class each node is.

Two signs are read, because each is blind where the other sees. A large group of strangers keeps a
random walk away from the labels. A handful is too few for that, but no labelled node resembles it.
"""

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl.geometry.metrics import Metric
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.geometry.points import Points, squared_norms
from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.folds import thinned
from hypergraph_ssl.learning.randomness import id_hashes
from hypergraph_ssl.learning.smoothing import smooth
from hypergraph_ssl.learning.task import Known
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.problem import Fixed, Problem, Soft
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

NOVEL_FROM = 1.0  # a node with this novelty or more is said to fit no known class

# A walk gives up after about this many times the steps in which a typical one meets a label.
# That keeps its length finite, and the solve quick.
_PATIENCE = 30
_TOLERANCE = 1e-4

# In logarithms, a novel node's walk is longer than typical by so many standard deviations, and by
# no less than 1, which is a factor of 2.7.
_WALK_DEVIATIONS = 2.0
_LEAST_WALK_EXCESS = 1.0

# A typical node's walk is longer than the labels' own by at most this logarithm. That holds only
# with labels enough, because a walk from one of a few soon falls back to where it began.
_MOST_TYPICAL_EXCESS = 2.0
_LABELS_TO_BOUND_TYPICAL = 20

# The same for a novel node's similarity to the nearest label, which is at least a quarter lower.
_SIMILARITY_DEVIATIONS = 3.0
_LEAST_SIMILARITY_DROP = 0.3

# This share of the typical similarity is added to each, since a short text may have 0 by chance.
_CHANCE_SHARE = 0.25
_SHARE_FROM_NEIGHBORS = 0.7  # one similarity is noisy, but strangers are near one another
_SMOOTHING_STEPS = 4

# Past this many pairs of a node and a label, a sample of the labels stands for them all.
_MAX_PAIRS = 200_000_000
_SMALLEST_SAMPLE = 1_000

_DEVIATIONS_PER_MAD = 1.4826  # of a normal distribution


def novelty(affinity: Affinity, known: Known) -> np.ndarray:
    """How far each node is from the known classes: 0 is typical, and `NOVEL_FROM` is novel.

    A node without links or features gives no sign, and gets 0. The labelled nodes get the lowest
    value of all.
    """
    values = np.fmax(_by_walks(affinity, known), _by_similarity(affinity, known.rows))
    values[np.isnan(values)] = 0
    values[known.rows] = values.min()
    return values


def _by_walks(affinity: Affinity, known: Known) -> np.ndarray:
    """How much longer than typical a node's walk to a label is; NaN without links."""
    laplacian = affinity.operator
    degrees = laplacian.diagonal()
    is_linked = degrees > 0
    known = known.without(np.flatnonzero(~is_linked[known.rows]))
    if not len(known.rows):
        return np.where(is_linked, np.log(_PATIENCE), np.nan)
    is_connected = laplacian.null_space.connected_to(known.rows)
    mean_return_time = degrees[is_connected].sum() / degrees[known.rows].sum()  # by Kac's lemma
    logs = np.log(_walk_lengths(laplacian, known.rows, _PATIENCE * mean_return_time))

    excess = logs - _typical_walk(logs, is_connected, known)
    ordinary = excess[is_connected & (excess < _LEAST_WALK_EXCESS)]
    excess /= max(_WALK_DEVIATIONS * _deviation(ordinary), _LEAST_WALK_EXCESS)
    return np.where(is_linked, excess, np.nan)


def _typical_walk(logs: np.ndarray, is_connected: np.ndarray, known: Known) -> float:
    """The median of the walks' logarithms, kept near that of the class whose own are longest.

    A large class with few labels has long walks, and is not novel for that. Nor do strangers
    become typical by being the majority.
    """
    longest_class = pd.Series(logs[known.rows]).groupby(known.codes).median().max()
    typical = max(np.median(logs[is_connected]), longest_class)
    if len(known.rows) < _LABELS_TO_BOUND_TYPICAL:
        return float(typical)
    return float(min(typical, longest_class + _MOST_TYPICAL_EXCESS))


def _walk_lengths(laplacian: Operator, rows: np.ndarray, longest: float) -> np.ndarray:
    """The mean number of steps until a random walk from each node next meets one of these rows.

    A walk gives up after about ``longest`` steps. The steps t that remain after its first one
    solve (L + D / longest) t = d, with t = 0 at the rows.
    """
    degrees = laplacian.diagonal()
    linked = np.flatnonzero(degrees > 0)
    problem = Problem(
        Fixed(rows, np.zeros((len(rows), 1))),
        Soft(linked, np.full((len(linked), 1), longest), degrees[linked] / longest),
    )
    remaining = QuadraticSolver(laplacian).solve(problem, Settings(_TOLERANCE)).values
    remaining = np.nan_to_num(remaining).clip(min=0)
    return 1 + smooth(laplacian, remaining, share=1, steps=1)[:, 0]


def _by_similarity(affinity: Affinity, rows: np.ndarray) -> np.ndarray:
    """How much less than typical the nearest label resembles a node; NaN without features."""
    data = affinity.data
    values = np.full(len(data.nodes), np.nan)
    if data.features is not None:
        points, is_present = data.features.rows, data.features.present
    elif data.points is not None:
        points, is_present = affinity.point_coordinates, np.ones(len(values), bool)
    else:
        return values
    labelled = rows[is_present[rows]]
    if len(labelled) < 2:
        return values
    labelled = labelled[np.argsort(id_hashes(data.nodes[labelled]))]
    labelled = thinned(labelled, max(_MAX_PAIRS // len(values), _SMALLEST_SAMPLE))

    present = np.flatnonzero(is_present)
    similarities = _similarities(points[present], np.searchsorted(present, labelled))
    logs = np.log(similarities + _CHANCE_SHARE * (similarities.mean() or 1))
    drops = np.zeros((len(values), 1))  # so a node without features passes on the typical value
    drops[present, 0] = np.median(logs) - logs
    drops = smooth(affinity.operator, drops, _SHARE_FROM_NEIGHBORS, _SMOOTHING_STEPS)[present, 0]

    drops -= np.median(drops)
    values[present] = drops / max(
        _SIMILARITY_DEVIATIONS * _deviation(drops), _LEAST_SIMILARITY_DROP
    )
    return values


def _similarities(points: Points, labelled: np.ndarray) -> np.ndarray:
    """Of each point to the nearest labelled one but itself, from 0 to 1.

    For sparse rows this is the cosine. For dense rows it is 1 less the squared distance, as a share
    of that between two random rows, which for centred rows of one length is the cosine too.
    """
    is_sparse = sp.issparse(points)
    metric: Metric = "angular" if is_sparse else "euclidean"
    _, distances = nearest(points[labelled], 2, queries=points, metric=metric)
    to_other = distances[:, 0].copy()
    to_other[labelled] = distances[labelled, 1]
    variance = 1.0 if is_sparse else squared_norms(points - points.mean(axis=0)).mean()
    return np.maximum(1 - to_other**2 / (2 * variance or 1), 0)


def _deviation(values: np.ndarray) -> float:
    """A standard deviation that outliers do not inflate."""
    return float(_DEVIATIONS_PER_MAD * np.median(np.abs(values - np.median(values))))
