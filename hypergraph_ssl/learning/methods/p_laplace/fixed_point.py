"""The fixed point of a sweep, found in rounds of a few sweeps with Anderson acceleration."""

from collections.abc import Callable

import numpy as np

from hypergraph_ssl._sparse.backend import Block
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl.learning.methods.base import TOLERANCE
from hypergraph_ssl.solvers.errors import ConvergenceError

SWEEPS_PER_ROUND = 6  # at first; an extrapolation costs about as much as a sweep
_MAX_SWEEPS_PER_ROUND = 5_000
_PATIENCE = 30  # rounds in which the residual must halve, or else the rounds get longer
_MEMORY = 6  # rounds that an extrapolation combines
_RIDGE = 1e-10  # keeps an extrapolation solvable where the rounds' changes are nearly parallel


def fixed_point(sweep: Callable[[Block], None], u: Block) -> Block:
    """Sweep a block of values between 0 and 1, in place, until none of them moves."""
    anderson = _Anderson(u)
    scratch = DEFAULT_BACKEND.empty(*u.shape)
    sweeps_per_round = SWEEPS_PER_ROUND
    n_sweeps = 0
    best_residual = np.inf
    stalled_rounds = 0
    while sweeps_per_round <= _MAX_SWEEPS_PER_ROUND:
        anderson.start_round(u)
        for _ in range(sweeps_per_round - 1):
            sweep(u)
        residual = _largest_move(sweep, u, scratch)
        n_sweeps += sweeps_per_round
        if residual <= _allowed_residual(n_sweeps):
            return u

        if residual < best_residual / 2:
            best_residual = residual
            stalled_rounds = 0
        else:
            stalled_rounds += 1
        if stalled_rounds == _PATIENCE:  # sweeps alone always converge, but extrapolation may not
            sweeps_per_round *= 2
            stalled_rounds = 0

        anderson.extrapolate(u)
        u.clip(0, 1, out=u)
    raise ConvergenceError(
        f"The p-Laplace iteration stalled at a residual of {residual:.1e}: use a smaller p."
    )


def _largest_move(sweep: Callable[[Block], None], u: Block, scratch: Block) -> float:
    """Sweep once, and return the largest change of any value."""
    scratch[:] = u
    sweep(u)
    moves = DEFAULT_BACKEND.combine(u, -1, scratch, out=scratch)
    return max(moves.max(), -moves.min())


def _allowed_residual(n_sweeps: int) -> float:
    """The slower the iteration is, the more error hides behind a residual.

    So after the first hundred sweeps the tolerance tightens, down to the level of rounding.
    """
    return np.clip(TOLERANCE * (100 / n_sweeps) ** 2, 1e-12, TOLERANCE)


class _Anderson:
    """Extrapolates each column from the last few rounds.

    It finds the weights, with a sum of 1, under which those rounds' changes cancel best. The same
    combination of the rounds' results is the next iterate. Each round overwrites the oldest one.
    """

    def __init__(self, u: Block) -> None:
        self.changes = [DEFAULT_BACKEND.empty(*u.shape) for _ in range(_MEMORY)]
        self.results = [DEFAULT_BACKEND.empty(*u.shape) for _ in range(_MEMORY)]
        self.gram = np.zeros((u.shape[1], _MEMORY, _MEMORY))  # of the changes, for each column
        self.n_rounds = 0

    def start_round(self, u: Block) -> None:
        """Note where a round starts, in the place that its change will take."""
        self.changes[self.n_rounds % _MEMORY][:] = u

    def extrapolate(self, u: Block) -> None:
        """Note that the round has ended at u, and overwrite u with the next iterate."""
        backend = DEFAULT_BACKEND
        newest = self.n_rounds % _MEMORY
        self.n_rounds += 1
        n_stored = min(self.n_rounds, _MEMORY)

        self.results[newest][:] = u
        start = self.changes[newest]
        change = backend.combine(u, -1, start, out=start)
        for i in range(n_stored):
            products = backend.dots(self.changes[i], change)
            self.gram[:, newest, i] = self.gram[:, i, newest] = products

        gram = self.gram[:, :n_stored, :n_stored]
        ridge = _RIDGE * gram.max(axis=(1, 2), keepdims=True) + 1e-100  # a column may be at rest
        weights = np.linalg.inv(gram + ridge * np.eye(n_stored)).sum(axis=2)
        weights /= weights.sum(axis=1, keepdims=True)
        u.fill(0)
        for i in range(n_stored):
            backend.combine(u, weights[:, i], self.results[i], out=u)
