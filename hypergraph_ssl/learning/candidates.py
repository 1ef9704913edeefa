"""The few models whose scores the default method blends."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.core.graph import Graph
from hypergraph_ssl.learning import ridge
from hypergraph_ssl.learning.features import scaled, standardized
from hypergraph_ssl.learning.footing import Footing
from hypergraph_ssl.learning.links import Links, smooth
from hypergraph_ssl.learning.smoothing import HOHL
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian
from hypergraph_ssl.solvers.quadratic import QuadraticSolver

# Each candidate's weight in the blend before any label is held out.
PRIOR = {
    "clique": 0.5,
    "hohl": 0.5,
    "consensus": 1.5,
    "neighbours": 2.0,
    "components": 0.5,
    "hyperedges": 0.5,
    "coordinates": 0.5,
    "features": 0.5,
    "self-training": 6.0,
}
HOHL_UP_TO = 100_000  # entries in a product; HOHL costs several times all the others together
_HOHL_CONTRAST = 1e4  # of the weights; its third power needs more than double precision beyond
_ROUNDS = 4
_SHARPNESS = 5.0
_TIE = 0.01
_SELF_SHARPNESS = 10.0
_PENALTIES = {"hyperedges": 0.1, "coordinates": 0.1, "features": 1.0, "self-training": 2.0}


class Candidates:
    """Set up once; each call scores every node under one set of labels."""

    def __init__(self, links: Links, solves: int) -> None:
        data, original = links.data, links.original
        self.links, self.clique = links, QuadraticSolver(links.operator, solves)
        self.operator = self.clique.operator
        self.hohl = None
        if original.cost <= HOHL_UP_TO and original.contrast <= _HOHL_CONTRAST:
            graph = Data(Graph._from_operator(original, data.nodes))
            self.hohl = HOHL().energy(data if data.points is None else graph).solver(solves)
        self.regressions: dict[str, ridge.Regression] = {}
        if isinstance(original, CliqueLaplacian):
            self.regressions["hyperedges"] = ridge.on_hyperedges(original, _PENALTIES["hyperedges"])
        matrices = {}
        if (points := data.points) is not None:
            matrices["coordinates"] = (
                scaled(points) if sp.issparse(points) else standardized(points)
            )
        if data.features is not None:
            matrices["features"] = data.features.rows
            matrices["self-training"] = links.smoothed_coordinates()
        for name, matrix in matrices.items():
            self.regressions[name] = ridge.on_matrix(matrix, _PENALTIES[name])
        self.names = ["clique", "consensus", "neighbours", *self.regressions]
        self.names += ["hohl"] * (self.hohl is not None)
        self.names += ["components"] * (self.operator.null_space.count > 1)

    def __call__(self, known: Known) -> Iterator[tuple[str, np.ndarray]]:
        """Each candidate's name and float32 scores, one at a time to spare memory."""
        rows, footing = known.rows, Footing(self.operator, known)
        one_hot = known.one_hot(np.float32)
        centred = one_hot - one_hot.mean(axis=0)
        scores = _interpolate(self.clique, rows, centred)
        if self.hohl is not None:
            yield "hohl", footing.spread(_interpolate(self.hohl, rows, centred, scores))
        yield "clique", footing.spread(scores)
        scores = self._consensus(scores.copy(), rows, one_hot, footing)
        yield "consensus", footing.spread(scores)
        scores = np.zeros_like(scores)
        scores[rows] = one_hot / np.maximum(one_hot.sum(axis=0), 1)
        scores = smooth(self.operator, scores, 1, 1)
        yield "neighbours", footing.spread(scores, soften=False)
        for name, regression in self.regressions.items():
            scores = regression(rows, centred)
            if name == "self-training":
                scores[rows] = centred
                scores = _beliefs(_SELF_SHARPNESS * smooth(self.operator, scores, 0.6, 4))
                scores[rows] = one_hot
                scores = regression(np.arange(len(scores)), scores - scores.mean(axis=0))
            yield name, footing.regressed(scores)
        if "components" in self.names:
            yield "components", self._components(known)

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

    def _components(self, known: Known) -> np.ndarray:
        """The log of how much commoner each class is in a node's component than in all."""
        components = self.operator.null_space.components
        touched, owners = np.unique(components[known.rows], return_inverse=True)
        counts = np.zeros((len(touched) + 1, len(known.classes)), np.float32)
        np.add.at(counts, (owners, known.codes), 1)
        shares = (known.counts() + 1e-3) / len(known.rows)
        ratios = (counts / shares + 1) / (counts.sum(axis=1, keepdims=True) + 1)
        places = np.full(self.operator.null_space.count, -1)
        places[touched] = np.arange(len(touched))
        return np.log(ratios).astype(np.float32)[places[components]]


def _interpolate(
    solver: Any, rows: np.ndarray, targets: np.ndarray, initial: np.ndarray | None = None
) -> np.ndarray:
    """The minimiser with these rows fixed, and 0 where they do not reach.

    A blend needs few digits, but the fewer the labels, the more error a residual hides.
    """
    tolerance = min(1e-2, len(rows) / solver.operator.size / 2)
    values = solver.solve((rows, targets), tol=tolerance, initial=initial).values
    if not (values != 0).any(axis=1).all():  # the labels have yet to reach the end of a chain
        values = solver.solve((rows, targets), tol=1e-7).values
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
