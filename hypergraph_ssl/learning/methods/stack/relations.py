"""Learning a weight for each kind of hyperedge.

A kind's *agreement* is how far a node's neighbours by that kind point to the node's class: 1 if
they all do, and 0 for random groups. It is measured twice.

1. On all the nodes, against the classes that the other kinds and the features suggest. This is
   precise, but two useless kinds may agree with each other, and a lone useful one with none.
2. On held-out labels. This is unbiased, but rough where labels are few.

The weight is the first, moved as little as possible to lie within the second's confidence interval.
"""

import logging

import numpy as np

from hypergraph_ssl.learning.affinity import damped
from hypergraph_ssl.learning.methods.members import regressions
from hypergraph_ssl.learning.methods.members.base import Logits, Rows, centered_one_hot
from hypergraph_ssl.learning.methods.members.normalizer import ScoreNormalizer, to_unit_rows
from hypergraph_ssl.learning.methods.stack.validation import Trial
from hypergraph_ssl.learning.smoothing import neighbor_means, smooth
from hypergraph_ssl.learning.task import Data, Known, with_edge_factors
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator

logger = logging.getLogger(__name__)

_MAX_KINDS = 100  # each kind costs about a hundred products with the graph
# The interval, in standard errors. Its upper part is short, because the first measure errs upwards
# for columns that repeat each other, such as year and volume.
_ERRORS_BELOW = 1.5
_ERRORS_ABOVE = 0.5
_CHANCE_ERRORS = 3.0  # so many standard errors of the first measure are put down to chance
_NO_EVIDENCE = 1e-3  # added to all agreements, so that the kinds weigh alike if none has any
_LEAST_WEIGHT = 0.01  # so that a node is still labelled if only a useless kind reaches it
_TELLING = 0.1  # a kind with less weight counts as useless
_SHARE, _STEPS = 0.9, 8  # of the short diffusion that makes the guesses
_FEWEST_LABELS = 4  # held out, that give a standard error


def learn_weights(data: Data, known: Known, trials: list[Trial]) -> np.ndarray:
    """A weight for each kind, of which the largest is 1."""
    kinds = data.kinds
    assert kinds is not None
    n_kinds = len(kinds.names)
    if n_kinds < 2 or len(known.classes) < 2:
        return np.ones(n_kinds)
    if n_kinds > _MAX_KINDS:
        logger.info("Past %d kinds no weights are learnt, and there are %d.", _MAX_KINDS, n_kinds)
        return np.ones(n_kinds)
    labellings = [known, *(trial.shown for trial in trials)]
    by_features = [_guess_by_features(data, labels) for labels in labellings]
    agreements = [
        _agreement(data, kinds.codes == kind, known, trials, by_features) for kind in range(n_kinds)
    ]
    weights = np.maximum(agreements, 0) + _NO_EVIDENCE
    return np.maximum(weights / weights.max(), _LEAST_WEIGHT)


def telling_links(data: Data, weights: np.ndarray) -> NullSpace | None:
    """The components that the telling kinds form, or None if all kinds tell."""
    assert data.kinds is not None
    is_telling = weights >= _TELLING
    if is_telling.all():
        return None
    return with_edge_factors(data, is_telling[data.kinds.codes]).graph.operator.null_space


def muted_beyond(telling: NullSpace, member: Logits) -> Logits:
    """A member that says little about the nodes that only useless kinds join to a label.

    Small weights alone would not do that, since each node's links are taken relative to its degree.
    """

    def logits(known: Known, rows: Rows) -> np.ndarray:
        found = member(known, rows)
        found[~telling.connected_to(known.rows)[rows]] *= _TELLING
        return found

    return logits


def _agreement(
    data: Data,
    is_kind: np.ndarray,
    known: Known,
    trials: list[Trial],
    by_features: list[np.ndarray | float],
) -> float:
    own = damped(with_edge_factors(data, is_kind).graph.operator)
    others = damped(with_edge_factors(data, ~is_kind).graph.operator)
    is_covered = own.diagonal() > 0
    if not is_covered.any():
        return 0.0

    # Without labels to check them, kinds may not vouch for each other.
    guesses = _as_classes(bool(trials) * _diffuse(others, known) + by_features[0], known)
    on_all = np.einsum("ij,ij->i", guesses, neighbor_means(own, guesses))[is_covered]
    agreement = max(on_all.mean() - _CHANCE_ERRORS * _standard_error(on_all), 0)

    directions = _class_directions(known)
    on_held_out = [np.zeros(0)]
    for trial, from_features in zip(trials, by_features[1:], strict=True):
        scores = _diffuse(others, trial.shown) + _diffuse(own, trial.shown) + from_features
        votes = neighbor_means(own, _as_classes(scores, trial.shown))[trial.tested_rows]
        towards_class = np.einsum("ij,ij->i", votes, directions[trial.tested_codes])
        on_held_out.append(towards_class[is_covered[trial.tested_rows]])
    measured = np.concatenate(on_held_out)
    if len(measured) < _FEWEST_LABELS:
        return agreement
    mean, error = measured.mean(), _standard_error(measured)
    return float(np.clip(agreement, mean - _ERRORS_BELOW * error, mean + _ERRORS_ABOVE * error))


def _diffuse(laplacian: Operator, known: Known) -> np.ndarray:
    """Rough scores of unit size, from a few steps in which each class has the same total say."""
    sources = np.zeros((laplacian.size, len(known.classes)), np.float32)
    sources[known.rows] = _class_directions(known)[known.codes] / known.counts()[known.codes, None]
    normalizer = ScoreNormalizer(laplacian, known, by_component=False)  # a journal is a component
    return normalizer.diffused(smooth(laplacian, sources, _SHARE, _STEPS))


def _guess_by_features(data: Data, known: Known) -> np.ndarray | float:
    """Scores of unit size, from a ridge regression."""
    if data.features is None:
        return 0.0
    regress = regressions.on_matrix(data.feature_coordinates, penalty=1.0)
    scores = regress(known.rows, centered_one_hot(known))
    scores -= scores.mean(axis=0)
    return scores / np.sqrt(np.einsum("ij,ij->", scores, scores) / len(scores) + 1e-20)


def _as_classes(scores: np.ndarray, known: Known) -> np.ndarray:
    """Each node's guess or label as a direction of length 1, less the mean direction."""
    directions = to_unit_rows(scores)
    directions[known.rows] = _class_directions(known)[known.codes]
    return directions - directions.mean(axis=0)


def _class_directions(known: Known) -> np.ndarray:
    """For each class, its one-hot row made to have sum 0 and length 1."""
    n_classes = len(known.classes)
    return (np.eye(n_classes, dtype=np.float32) - 1 / n_classes) / (1 - 1 / n_classes) ** 0.5


def _standard_error(values: np.ndarray) -> float:
    return float(values.std() / np.sqrt(max(len(values) - 1, 1)))
