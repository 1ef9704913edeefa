"""Projections on the K lowest eigenvectors, for all K at once, and the choice among them."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl.solvers.laplacians import Laplacian
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.spectral.eigenpairs import Eigensolver

PENALTY = 1.3  # what a degree of freedom counts for; plain cross-validation has 1
_FIRST = 44  # eigenvectors computed at first
_CHEAP = 1_000  # nodes up to which all eigenvectors cost little
_ROOM = 0.7  # the share of them that a choice may use without a look at more
_BEHIND = 0.02  # the share by which a score must be worse for its basis to stop growing
_PATTERN = 4.0  # standard deviations from which residuals are not noise


class Basis:
    """Eigenvectors of a Laplacian that is self-adjoint for ⟨u, v⟩ = Σ ``mass`` u v.

    ``symmetric`` is its symmetric form, and ``links`` its graph. Observations may share a node:
    ``nodes`` gives the node of each.

    Attributes
    ----------
    null : csr_array
        The null vectors, one a component. There may be thousands, so they stay sparse.
    values, vectors
        The lowest of the others, after `extend`. All vectors have norm 1, for a total mass of 1.
    """

    def __init__(
        self, symmetric: Operator, links: Laplacian, mass: np.ndarray, nodes: np.ndarray
    ) -> None:
        self.symmetric, self.links, self.nodes = symmetric, links, nodes
        mass = mass / mass.sum()
        self.scale, self.weights = mass**-0.5, (mass / np.bincount(nodes))[nodes]
        self.null = sp.csr_array(sp.diags_array(self.scale) @ symmetric.null_space.basis())
        self.rank = symmetric.size - self.null.shape[1]
        self.values, self.vectors = np.zeros(0), np.zeros((symmetric.size, 0))

    def extend(self, solver: Eigensolver, count: int) -> None:
        """Make sure of so many eigenvectors beside the null ones, if there are as many."""
        if min(count, self.rank) > len(self.values):
            self.values, self.vectors = solver.lowest(count)
            self.vectors *= self.scale[:, None]

    def is_rough(self) -> bool:
        """Whether further vectors are as rough as noise, and dear: their eigenvalues crowd."""
        diagonal = self.symmetric.diagonal()
        return bool(self.values[-1] >= 0.997 * np.median(diagonal[diagonal > 0]))


class Projection:
    """Weighted least squares on the null vectors and the first k others, for every k.

    ``targets`` has a column a target, and a row an observation; ``seen`` marks those known.
    A vector is left out if less than ``faint`` of its squared norm is new on the known rows.

    Attributes
    ----------
    scores
        A row for each k: generalised cross-validation's estimate of the error of prediction.
    noise
        The same for the standard deviation of the noise.
    steps
        The same for the norm of the change from k − 1 to k, with a sign.
    """

    def __init__(self, basis: Basis, targets: np.ndarray, seen: np.ndarray, faint: float) -> None:
        self.basis, self.nodes = basis, basis.nodes[seen]
        weights = basis.weights[seen] / basis.weights[seen].sum()
        null = basis.null[self.nodes]
        sizes = (null**2).T @ weights
        self.reached = basis.null @ (sizes > 0) != 0
        # Take the null vectors out of the targets and of the other vectors, then fit the rest.
        levels = (
            sp.diags_array(1 / np.where(sizes > 0, sizes, 1)) @ null.T @ sp.diags_array(weights)
        )
        self.targets, x = targets[seen], basis.vectors[self.nodes]
        self.unit = np.where(self.targets.any(axis=0), np.abs(self.targets).max(axis=0), 1)
        self.levels, self.offsets = levels @ (self.targets / self.unit), levels @ x
        y = self.targets / self.unit - null @ self.levels
        x -= null @ self.offsets
        weighted = x * weights[:, None]
        self.triangle = _orthonormalizer(weighted.T @ x, faint)
        z = self.triangle.T @ (weighted.T @ y)
        self.steps = np.vstack([np.zeros(y.shape[1]), z * self.unit])

        gram, total = self.triangle.T @ (x.T @ x) @ self.triangle, (y**2).sum(axis=0)
        gains = z * (2 * self.triangle.T @ (x.T @ y) - (np.tril(gram) + np.tril(gram, -1)) @ z)
        squares = np.maximum(total - _running(gains), 1e-10 * total + 1e-28)
        used, m = _running(self.triangle.diagonal() != 0), len(y)
        free = m - np.count_nonzero(sizes)
        self.noise = self.unit * np.sqrt(squares / np.maximum(free - used, 1)[:, None])
        # Where targets are missing, a fit varies more on all rows than on the known ones.
        spread = np.maximum(_running((self.triangle**2).sum(axis=0)) - used, 0) / m
        room = np.maximum(free - PENALTY * used, 1e-9)
        self.scores = squares * (m * (1 + spread) / room**2)[:, None]

    def best(self) -> np.ndarray:
        """For each target, the k with the lowest score."""
        return self.scores.argmin(axis=0)

    def coefficients(self, counts: np.ndarray) -> np.ndarray:
        """Of `Basis.vectors`, in each target's fit with its own k."""
        return self.triangle @ (self.steps[1:] * (np.arange(len(self.triangle))[:, None] < counts))

    def fitted(self, counts: np.ndarray) -> np.ndarray:
        """The fits at all nodes; NaN in components without a known target."""
        coefficients = self.coefficients(counts)
        values = self.basis.null @ (self.levels * self.unit - self.offsets @ coefficients)
        values += self.basis.vectors @ coefficients
        values[~self.reached] = np.nan
        return values

    def is_cramped(self) -> bool:
        """Whether more vectors may help: a choice is near the last, or leaves a pattern.

        Under noise, neighbours' residuals agree no more than they do with random signs.
        """
        counts, links = self.best(), self.basis.links
        if counts.max() > _ROOM * len(self.triangle):
            return True
        rng = np.random.default_rng(0)
        spans = np.ptp(self.targets, axis=0)
        misses = (self.targets - self.fitted(counts)[self.nodes]) / np.where(spans, spans, np.inf)
        for column in misses.T:
            residuals = np.bincount(self.nodes, column, links.size) * self.basis.scale
            trials = residuals[:, None] * rng.choice([-1, 1], (links.size, 16))
            trials[:, 0] = residuals
            agreement = np.einsum("ij,ij->j", trials, links.adjacency_product(trials))
            if np.abs(column).max() > 1e-5 and agreement[0] > _PATTERN * agreement[1:].std():
                return True
        return False


class Fits:
    """A `Projection` for each set of targets that are missing (NaN) at the same rows.

    With ``count``, the basis gets so many vectors, null ones included. Otherwise it grows until
    cross-validation has room for its choices, up to ``limit`` vectors beside the null ones,
    or until it falls behind the ``rival`` fits on another basis.
    """

    def __init__(
        self,
        basis: Basis,
        targets: np.ndarray,
        count: int | None,
        limit: int,
        rival: Fits | None = None,
    ) -> None:
        self.basis, known = basis, ~np.isnan(targets)
        self.counts = np.empty(targets.shape[1], int)  # the chosen k of each target
        self.outgrown: dict[int, float] = {}  # the score at each size that was too small
        groups: dict[bytes, list[int]] = {}
        for column, seen in enumerate(known.T):
            groups.setdefault(seen.tobytes(), []).append(column)
        limit = min(limit, basis.rank, known.sum(axis=0).max())
        size = min(_FIRST, limit) if count is None else count - basis.null.shape[1]
        solver = Eigensolver(basis.symmetric)  # holds far more than the vectors, so it is not kept
        while True:
            basis.extend(solver, size)
            faint = 1e-2 if count is None else 1e-10
            self.parts = [
                (columns, Projection(basis, targets[:, columns], known[:, columns[0]], faint))
                for columns in groups.values()
            ]
            for columns, part in self.parts:
                self.counts[columns] = len(basis.values) if count else part.best()
            if count or size >= limit or (basis.is_rough() and basis.rank > _CHEAP):
                break
            if rival and self.score() > rival.outgrown.get(size, np.inf) + _BEHIND:
                break
            if not any(part.is_cramped() for _, part in self.parts):
                break
            if not basis.is_rough():  # a rough basis has no promise to hold a rival to
                self.outgrown[size] = self.score()
            size = min(int(2.5 * size), limit)

    def gather(self, function: Callable[[Projection, np.ndarray], np.ndarray]) -> np.ndarray:
        """A function of each projection and its counts, with the targets along the last axis."""
        results = [function(part, self.counts[columns]) for columns, part in self.parts]
        order = np.argsort(np.concatenate([columns for columns, _ in self.parts]))
        return np.concatenate(results, axis=-1)[..., order]

    def score(self) -> float:
        """The mean logarithm of the targets' scores, to compare bases by."""
        scores = self.gather(lambda part, counts: part.scores[counts, np.arange(len(counts))])
        return float(np.log(scores).mean())


def check_known(targets: np.ndarray, count: int | None) -> int:
    """The fewest known values of any target, which must suffice for ``count`` eigenvectors."""
    known = int((~np.isnan(targets)).sum(axis=0).min())
    if known == 0:
        raise ValueError("A target is missing (NaN) everywhere: give at least one value.")
    if count is not None and count > 1 and known <= count and known < len(targets):
        raise ValueError(
            f"With missing targets, n_components must be below the number of known ones, "
            f"{known:,}, but it is {count:,}."
        )
    return known


def _orthonormalizer(gram: np.ndarray, faint: float) -> np.ndarray:
    """Gram-Schmidt as an upper triangular matrix, with zeros for the vectors left out."""
    rows = np.zeros_like(gram)
    for k in range(len(gram)):
        overlaps = rows[:k, :k] @ gram[k, :k]
        if (new := gram[k, k] - overlaps @ overlaps) > faint:
            rows[k, : k + 1] = np.r_[-overlaps @ rows[:k, :k], 1] / np.sqrt(new)
    return rows.T


def _running(terms: np.ndarray) -> np.ndarray:
    """The sums of the first 0, 1, 2, ... rows."""
    return np.concatenate([np.zeros((1, *terms.shape[1:])), terms.cumsum(axis=0)])
