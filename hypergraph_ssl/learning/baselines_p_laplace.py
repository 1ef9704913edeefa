"""The game-theoretic p-Laplacian."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._sparse.numba_backend import array_kernels_pay, rows_by_length
from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.learning.baselines import Baseline, Solve
from hypergraph_ssl.learning.method import TOLERANCE
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers.errors import ConvergenceError
from hypergraph_ssl.solvers.laplacians import Laplacian
from hypergraph_ssl.solvers.problem import Fixed, Problem
from hypergraph_ssl.solvers.quadratic import QuadraticSolver
from hypergraph_ssl.solvers.settings import Settings

_SLOW_SWEEP = 100  # products that an uncompiled sweep costs, allowing for the hundreds to come
_SWEEPS, _MOST_SWEEPS = 6, 5_000  # between two extrapolations
_MEMORY = 6  # rounds of sweeps that an extrapolation uses
_PATIENCE = 30  # rounds in which the residual should halve


@dataclass(frozen=True)
class PLaplace(Baseline):
    """The game-theoretic p-Laplacian, for each class against the rest.

    On the unlabelled nodes, u_i = a Σ_j w_ij u_j/d_i + (1 − a)(max u_j + min u_j)/2 to within
    10⁻⁶, over the neighbours j and with a = 1/(p − 1). Flores Rios, Calder and Lerman,
    "Algorithms for ℓp-based semi-supervised learning on graphs" (2019).

    Parameters
    ----------
    p
        At least 2, where it is Laplace learning.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> path = hs.Hypergraph([[0, 1], [1, 2], [2, 3]])
    >>> hs.label(path, {0: "a", 3: "b"}, method=PLaplace(p=4)).labels.tolist()
    ['a', 'a', 'b', 'b']
    """

    p: float = 10
    name = "p_laplace"

    def __post_init__(self) -> None:
        if check_positive(self.p, "p") < 2:
            raise ValueError(f"p must be at least 2, not {self.p}.")

    def solver(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        relax, laplace = _Relaxation(laplacian, 1 / (self.p - 1)), QuadraticSolver(laplacian)

        def solve(known: Known) -> np.ndarray:
            is_free = laplacian.null_space.connected_to(known.rows)
            is_free[known.rows] = False
            order = rows_by_length(relax.links)
            free = order[is_free[order]]
            sweep, u = partial(relax, free), np.zeros((laplacian.size, len(known.classes)))
            u[known.rows] = known.one_hot()
            probe = 1.0 - is_free[:, None]
            for _ in range(_SWEEPS):
                sweep(probe)
                if probe.min() > 1e-4:
                    break
            else:  # some nodes are far from all labels, and sweeps are local
                u[free] = laplace.solve(
                    Problem(Fixed(known.rows, known.one_hot())), Settings(TOLERANCE)
                ).values[free]
            if relax.suits_single:
                u = DEFAULT_BACKEND.map_blocks(partial(_fixed_point, sweep), u.astype(np.float32))
            u = DEFAULT_BACKEND.map_blocks(partial(_fixed_point, sweep), _with_labels(u, known))
            return _with_labels(u, known)

        return solve


def _with_labels(u: np.ndarray, known: Known) -> np.ndarray:
    """In double precision, and without the rounding that extrapolation leaves on the labels."""
    u = u.astype(float, copy=False)
    u[known.rows] = known.one_hot()
    return u


class _Relaxation:
    """Replaces free values, in place, by the right side of their equations.

    Through factored cliques a node meets its own value among the extremes too. That changes no
    solution, in which every free value lies between its neighbours'.
    """

    def __init__(self, laplacian: Laplacian, a: float) -> None:
        self.links, self.groups, echoes = laplacian.adjacency_factors()
        pull = a / np.where(laplacian.degrees > 0, laplacian.degrees, 1)
        self.factors = np.column_stack([pull, -pull * echoes, np.full_like(pull, (1 - a) / 2)])
        self.suits_single = (
            len(self.links.indices) > 50_000 and 1e-20 < pull.min() <= pull.max() < 1e20
        )

    def __call__(self, free: np.ndarray, u: np.ndarray) -> None:
        lanes = (0,) * u.shape[1]
        if not array_kernels_pay(_SLOW_SWEEP * self.links.nnz * len(lanes)):
            parts = (u, u, u) if self.groups is None else _summaries(self.groups, u, u, u)
            total, high, low = _summaries(self.links, *parts)
            pull, own, middle = self.factors.T[:, :, None]
            u[free] = (pull * total + own * u + middle * (high + low))[free]
            return
        from hypergraph_ssl.learning.baselines_kernels import relax, summarize

        sums, extremes = u, None
        if self.groups is not None:
            sums, highs, lows = (
                DEFAULT_BACKEND.empty(len(self.groups), len(lanes), u.dtype) for _ in range(3)
            )
            summarize(*_arrays(self.groups), u, sums, highs, lows, lanes)
            extremes = highs, lows
        relax(*_arrays(self.links), free, self.factors, sums, extremes, u, lanes)


def _arrays(rows: CSR) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return rows.offsets, rows.indices, rows.entry_values()


def _summaries(rows: CSR, *parts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Over each row: the first part's weighted sum, the second's maximum, the third's minimum."""
    filled = np.flatnonzero(rows.lengths())
    high, low = np.zeros((2, len(rows), parts[0].shape[1]))
    high[filled] = np.maximum.reduceat(parts[1][rows.indices], rows.offsets[filled])
    low[filled] = np.minimum.reduceat(parts[2][rows.indices], rows.offsets[filled])
    return rows.to_scipy() @ parts[0], high, low


def _fixed_point(sweep: Callable[[np.ndarray], None], u: np.ndarray) -> np.ndarray:
    """Sweep until no value moves, with Anderson's extrapolation in each column between rounds.

    In single precision this is a first guess, which stops after a few rounds at most.
    """
    n, width = u.shape
    changes, results = DEFAULT_BACKEND.empty(2 * _MEMORY * n, width, u.dtype).reshape(
        2, _MEMORY, n, width
    )
    gram = np.zeros((width, _MEMORY, _MEMORY))
    sweeps, done, best, waited = _SWEEPS, 0, np.inf, 0
    for turn in itertools.count():
        slot, count = turn % _MEMORY, min(turn + 1, _MEMORY)
        changes[slot] = u
        for _ in range(sweeps - 1):
            sweep(u)
        results[slot] = u
        sweep(u)
        done += sweeps
        step = DEFAULT_BACKEND.combine(u, -1, results[slot], out=results[slot])
        error = max(step.max(), -step.min())
        # The slower the iteration, the more error hides behind a residual.
        if error <= np.clip(0.01 / done**2, 1e-12, TOLERANCE):
            return u
        if u.dtype == np.float32 and (error < 10 * TOLERANCE or turn == _MEMORY):
            return u
        best, waited = (error, 0) if error < best / 2 else (best, waited + 1)
        if waited == _PATIENCE:  # sweeps alone always converge, so lean on them more
            sweeps, waited = 2 * sweeps, 0
        if sweeps > _MOST_SWEEPS:
            break
        results[slot] = u
        DEFAULT_BACKEND.combine(u, -1, changes[slot], out=changes[slot])
        for i in range(count):
            gram[:, slot, i] = gram[:, i, slot] = DEFAULT_BACKEND.dots(changes[i], changes[slot])
        ridge = 1e-10 * gram.max(axis=(1, 2), keepdims=True) + 1e-100
        shares = np.linalg.inv(gram[:, :count, :count] + ridge * np.eye(count)).sum(axis=2)
        u.fill(0)
        for i, share in enumerate(shares.T / shares.sum(axis=1)):
            DEFAULT_BACKEND.combine(u, share, results[i], out=u)
        u.clip(0, 1, out=u)
    raise ConvergenceError(
        f"The p-Laplace iteration stalled at a residual of {error:.1e}: use a smaller p."
    )
