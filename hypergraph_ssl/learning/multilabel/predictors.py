"""The models that `multilabel` blends. Each scores all classes at once, a column for each."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from hypergraph_ssl.geometry.points import Points
from hypergraph_ssl.learning.affinity import Affinity
from hypergraph_ssl.learning.features import scaled, standardized
from hypergraph_ssl.learning.folds import sorted_by_class, thinned
from hypergraph_ssl.learning.methods.members import regressions
from hypergraph_ssl.learning.methods.members.base import Rows
from hypergraph_ssl.learning.methods.members.diffusion import Diffusion, interpolate
from hypergraph_ssl.learning.methods.members.kernel_ridge import gaussian_ridge, kernel_coordinates
from hypergraph_ssl.learning.methods.members.regressions import Regression
from hypergraph_ssl.learning.methods.members.self_training import smoothed_features
from hypergraph_ssl.learning.randomness import id_hashes
from hypergraph_ssl.learning.smoothing import neighbor_means
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian

# From the labelled nodes, their centred targets and some rows to the scores of those rows.
Predict: TypeAlias = Callable[[Known, np.ndarray, Rows], np.ndarray]

_PENALTY = 1.0  # of every ridge regression; for rows of length 1, it is the weight of one label
_KERNEL_WIDTH = 0.5
_KERNEL_LABELS = 2_000  # at most, since the kernel's time grows with their cube


class Predictor(NamedTuple):
    """A model, and its say beside the others until held-out labels show better."""

    predict: Predict
    weight: float = 1.0


def prepare_predictors(data: Data, solves: int) -> list[Predictor]:
    """All those that the data allows, set up for about so many sets of labels."""
    predictors = _of_links(data, solves)
    affinity = Affinity.of(data)
    if data.points is not None:
        points = data.points
        rows = standardized(points) if isinstance(points, np.ndarray) else scaled(points)
        predictors.append(_ridge(rows))
    if data.features is not None:
        smoothed = smoothed_features(affinity)
        predictors += [_ridge(data.features.rows), _ridge(smoothed), _kernel(smoothed, data)]
    elif data.points is not None:
        predictors.append(_kernel(kernel_coordinates(affinity)[0], data))
    return predictors


def _of_links(data: Data, solves: int) -> list[Predictor]:
    diffusion = Diffusion.of(data, solves)
    links = diffusion.affinity.original
    if not links.diagonal().any():
        return []

    def along_links(regress: Regression, weight: float = 1.0) -> Predictor:
        """The scores are centred, and zero where the links lead to no label."""

        def predict(known: Known, targets: np.ndarray, rows: Rows) -> np.ndarray:
            normalizer = diffusion(known).normalizer
            scores = normalizer.center(regress(known.rows, targets))
            return scores[rows] * normalizer.reached[rows, None]

        return Predictor(predict, weight)

    def harmonic(rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return interpolate(diffusion.solver, rows, targets)

    def vote(rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        votes = np.zeros((len(data.nodes), targets.shape[1]), np.float32)
        votes[rows] = targets
        return neighbor_means(diffusion.operator, votes)

    def vote_of_two_steps(rows: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return neighbor_means(diffusion.operator, vote(rows, targets))

    predictors = [along_links(harmonic), along_links(vote), along_links(vote_of_two_steps)]
    if isinstance(links, CliqueLaplacian):
        predictors.append(along_links(regressions.on_hyperedges(links, _PENALTY)))
    # Some classes are commoner among hubs, but only many labels can show it.
    degrees = links.diagonal()[:, None]
    predictors.append(_ridge(standardized(np.log1p(degrees / degrees.mean())), weight=0))
    return predictors


def _ridge(matrix: Points, weight: float = 1.0) -> Predictor:
    regress = regressions.on_matrix(matrix, _PENALTY)
    return Predictor(lambda known, targets, rows: regress(known.rows, targets)[rows], weight)


def _kernel(coordinates: np.ndarray, data: Data) -> Predictor:
    coordinates = coordinates.astype(np.float32, copy=False)
    keys = id_hashes(data.nodes)

    def predict(known: Known, targets: np.ndarray, rows: Rows) -> np.ndarray:
        used = thinned(sorted_by_class(known, keys), _KERNEL_LABELS)
        centers = coordinates[known.rows[used]]
        return gaussian_ridge(centers, targets[used], coordinates[rows], _KERNEL_WIDTH, _PENALTY)

    return Predictor(predict)
