"""The few models whose scores the default method blends."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.core.internal import graph_from_laplacian
from hypergraph_ssl.geometry.neighbors import nearest
from hypergraph_ssl.learning.features import scaled, standardized
from hypergraph_ssl.learning.methods.auto import ridge
from hypergraph_ssl.learning.methods.auto.footing import Footing
from hypergraph_ssl.learning.methods.auto.links import Links, smooth
from hypergraph_ssl.learning.methods.hohl import HOHL
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.errors import ConvergenceError
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

HOHL_UP_TO = 100_000  # entries in a product; HOHL costs more than all the others together
_HOHL_CONTRAST = 1e4  # of the weights; beyond it, their powers are slow to converge
_HOHL = HOHL(powers=[1, 2], coefficients=[1, 1])  # a third level is slow, and adds no accuracy
_ROUNDS = 4
_SHARPNESS = 5.0
_TIE = 0.01
_DOUBT = 0.25  # what is left of the trust in features that disagree with the links


class Candidates:
    """Set up once; each call scores every node under one set of labels.

    The candidates of structure never see the features, so useless features cannot spoil them.
    """

    def __init__(self, links: Links, solves: int) -> None:
        data, original = links.data, links.original
        self.links, self.clique = links, QuadraticSolver(links.structure, solves)
        self.operator = self.clique.quickest_operator  # perhaps a quicker form of the same
        self.hohl = None
        if original.cost <= HOHL_UP_TO and original.weight_ratio <= _HOHL_CONTRAST:
            graph = Data(graph_from_laplacian(original, data.nodes))
            self.hohl = _HOHL.energy(data if data.points is None else graph).solver(solves)
        self.regressions: dict[str, ridge.Regression] = {}
        if isinstance(original, CliqueLaplacian):
            penalty = 0.05 if data.features is None else 1.0
            self.regressions["hyperedges"] = ridge.on_hyperedges(original, penalty)
        if (points := data.points) is not None:
            rows = scaled(points) if sp.issparse(points) else standardized(points)
            self.regressions["coordinates"] = ridge.on_matrix(rows, 0.1)
        if data.features is not None:
            self.joint = QuadraticSolver(links.operator, solves)
            self.on_features = ridge.on_matrix(data.features.rows, 1.0)
            self.on_smoothed = ridge.on_matrix(links.smoothed_coordinates(), 2.0)

    @cached_property
    def prior(self) -> dict[str, float]:
        """Each candidate's weight in the blend before any label is held out."""
        weights = {"consensus": 1.5, "neighbours": 2.0, "clique": 0.5}
        weights |= {"hohl": 0.5} if self.hohl is not None else {}
        weights |= {"components": 0.5} if self.operator.null_space.n_components > 1 else {}
        weights |= dict.fromkeys(self.regressions, 0.5)
        if (features := self.links.data.features) is None:
            return weights
        covered = features.present.mean()
        if self.links.features_disagree():  # linked nodes trust their links, until labels object
            covered = np.mean(features.present * np.where(self.operator.diagonal() > 0, _DOUBT, 1))
        weights = {name: (1 - 0.6 * covered) * w for name, w in weights.items()}
        return weights | {"joint": 0.5, "features": 0.2, "self-training": 4 * covered}

    def __call__(self, known: Known) -> Iterator[tuple[str, np.ndarray]]:
        """Each candidate's name and float32 scores, one at a time and the caller's to change."""
        yield from self._of_structure(known)
        if self.links.data.features is not None:
            yield from self._of_features(known)

    def _of_structure(self, known: Known) -> Iterator[tuple[str, np.ndarray]]:
        rows, footing = known.rows, Footing(self.operator, known)
        one_hot = known.one_hot(np.float32)
        centred = one_hot - one_hot.mean(axis=0)
        scores = _interpolate(self.clique, rows, centred)
        if self.hohl is not None:
            yield "hohl", footing.spread(self._higher_order(rows, centred, scores))
        yield "clique", footing.spread(scores).copy()
        yield "consensus", footing.spread(self._consensus(scores, rows, one_hot, footing))
        del scores
        yield "neighbours", self._neighbours(rows, one_hot, footing)
        for name, regression in self.regressions.items():
            yield name, footing.regressed(regression(rows, centred))
        if self.operator.null_space.n_components > 1:
            yield "components", self._components(known)

    def _of_features(self, known: Known) -> Iterator[tuple[str, np.ndarray]]:
        rows, footing = known.rows, Footing(self.links.operator, known)
        one_hot = known.one_hot(np.float32)
        centred = one_hot - one_hot.mean(axis=0)
        yield "joint", footing.spread(_interpolate(self.joint, rows, centred))
        yield "features", footing.regressed(self.on_features(rows, centred))
        scores = self.on_smoothed(rows, centred)
        scores[rows] = centred
        scores = _beliefs(2 * _SHARPNESS * smooth(self.links.operator, scores, share=0.6, steps=4))
        scores[rows] = one_hot
        scores = self.on_smoothed(np.arange(len(scores)), scores - scores.mean(axis=0))
        yield "self-training", footing.regressed(scores)

    def _higher_order(
        self, rows: np.ndarray, targets: np.ndarray, clique: np.ndarray
    ) -> np.ndarray:
        """HOHL's minimiser, or the clique's where HOHL is slow to converge, as on long chains."""
        if self.hohl is not None:
            with suppress(ConvergenceError):
                return _interpolate(self.hohl, rows, targets, initial=clique, max_iterations=250)
        return clique.copy()

    def _consensus(
        self, guess: np.ndarray, rows: np.ndarray, one_hot: np.ndarray, footing: Footing
    ) -> np.ndarray:
        """Nodes sharpen their guesses and hear their neighbours', for a few rounds."""
        guess = _unit(guess)
        for left in reversed(range(_ROUNDS)):
            heard = _beliefs(_SHARPNESS * guess)
            heard[rows] = one_hot
            heard = smooth(self.operator, heard, 1, 1)
            if left:
                guess += _unit(footing.centred(heard))
                guess /= 2
        return heard

    def _neighbours(self, rows: np.ndarray, one_hot: np.ndarray, footing: Footing) -> np.ndarray:
        """The vote of a node's labelled neighbours, times the share of the classes among them."""
        votes = np.zeros((self.operator.size, one_hot.shape[1]), np.float32)
        votes[rows] = one_hot / np.maximum(one_hot.sum(axis=0), 1)
        votes = smooth(self.operator, votes, 1, 1)
        heard = (votes > 0) @ np.full(votes.shape[1], 1 / votes.shape[1], np.float32)
        footing.spread(votes, soften=False)
        votes *= heard[:, None]
        if (points := self.links.data.points) is not None and not footing.reached.all():
            closest = nearest(points[rows], 1, queries=points[~footing.reached])[0][:, 0]
            votes[~footing.reached] = 2 * one_hot[closest]
        return votes

    def _components(self, known: Known) -> np.ndarray:
        """The log of how much commoner each class is in a node's component than in all."""
        components = self.operator.null_space.components
        touched, owners = np.unique(components[known.rows], return_inverse=True)
        counts = np.zeros((len(touched) + 1, len(known.classes)), np.float32)
        np.add.at(counts, (owners, known.codes), 1)
        shares = (known.counts() + 1e-3) / len(known.rows)
        ratios = (counts / shares + 1) / (counts.sum(axis=1, keepdims=True) + 1)
        places = np.full(self.operator.null_space.n_components, -1)
        places[touched] = np.arange(len(touched))
        return np.log(ratios).astype(np.float32)[places[components]]


def _interpolate(
    solver: Any,
    rows: np.ndarray,
    targets: np.ndarray,
    initial: np.ndarray | None = None,
    max_iterations: int = 50_000,
) -> np.ndarray:
    """The minimiser with these rows fixed, and 0 where they do not reach.

    A blend needs few digits, but the fewer the labels, the more error a residual hides.
    """
    tolerance = min(1e-2, len(rows) / solver.operator.size / 2)
    problem = Problem(Fixed(rows, targets), initial=initial)
    values = solver.solve(problem, Settings(tolerance, max_iterations)).values
    if not (values != 0).any(axis=1).all():  # the labels have yet to reach the end of a chain
        values = solver.solve(problem, Settings(1e-7, max_iterations)).values
    values = values.astype(np.float32)
    values[np.isnan(values[:, 0])] = 0
    return values


def _unit(scores: np.ndarray) -> np.ndarray:
    """Rows of length 1, in place; but a near tie stays one."""
    squares = np.einsum("ij,ij->i", scores, scores)
    scores /= np.sqrt(squares + _TIE * squares.mean() + 1e-8)[:, None]
    return scores


def _beliefs(logits: np.ndarray) -> np.ndarray:
    """A softmax in place, quicker than `blend.softmax` because the logits are modest."""
    np.exp(np.clip(logits, -30, 30, out=logits), out=logits)
    logits /= (logits @ np.ones(logits.shape[1], np.float32))[:, None]
    return logits
