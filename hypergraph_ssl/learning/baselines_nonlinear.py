"""The baselines that are not quadratic."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from hypergraph_ssl.core.attributes import check_count
from hypergraph_ssl.geometry.points import check_length
from hypergraph_ssl.learning.baselines import Baseline, Solve
from hypergraph_ssl.learning.method import TOLERANCE
from hypergraph_ssl.learning.task import Data, Known
from hypergraph_ssl.solvers import blocks, threads
from hypergraph_ssl.solvers.laplacians import CliqueLaplacian, Laplacian, PairLaplacian
from hypergraph_ssl.solvers.quadratic import ConvergenceError, QuadraticSolver
from hypergraph_ssl.solvers.rows import Rows

MAX_PAIRS = 50_000_000  # of sparse label propagation: about 5 GB
_FLOWS = 32_000_000  # numbers in one block of its dual variable
_SWEEPS, _MOST_SWEEPS = 4, 4_096  # of the p-Laplace iteration between two extrapolations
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
        if check_length(self.p, "p") < 2:
            raise ValueError(f"p must be at least 2, not {self.p}.")

    def solver(self, data: Data, solves: int) -> Solve:
        laplacian, a = data.graph.operator, 1 / (self.p - 1)
        laplace, pull = QuadraticSolver(laplacian, solves), -a * _reciprocal(laplacian.degrees)

        def sweep(rows: np.ndarray, labels: np.ndarray, u: np.ndarray) -> np.ndarray:
            high, low = _neighboring_extremes(laplacian, u)
            out = laplacian.apply(u)
            blocks.combine(out, a, u, out, pull)
            blocks.combine(out, (1 - a) / 2, blocks.combine(high, 1, low, high), out)
            out[rows] = labels
            return out

        def solve(known: Known) -> np.ndarray:
            def settle(u: np.ndarray) -> np.ndarray:
                return _fixed_point(partial(sweep, known.rows, u[known.rows]), u)

            start = laplace.solve((known.rows, known.one_hot()), tol=TOLERANCE).values
            return blocks.by_blocks(settle, np.nan_to_num(start, copy=False))

        return solve


@dataclass(frozen=True)
class SparseLabelPropagation(Baseline):
    """Primal-dual steps towards the least total variation, for each class against the rest.

    From u = 0 and Z = 0, a step is u⁺_i = u_i − Σ_j w_ij (Z_ij − Z_ji)/d_i, u⁺ = Y on the labelled
    nodes, v = 2u⁺ − u and Z_ij ← clip(Z_ij + σ(v_i − v_j), −1, 1). Jung, Hero, Mara and Jahromi,
    "Semi-supervised learning via sparse label propagation" (2016).

    Z has a number for each pair, so a hypergraph is expanded: more than 50 million pairs are
    refused.

    Parameters
    ----------
    steps
        A label moves one edge a step, so nodes that far from all labels get none.
    step_size
        σ. The default is graphlearning's, which the published comparisons use. It oscillates on
        paths, trees and other nearly bipartite graphs; up to 0.25 the steps always converge.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([[0, 1, 2], [2, 3], [3, 4, 5]], weights=[9, 1, 9])
    >>> method = SparseLabelPropagation(step_size=0.25)
    >>> hs.label(H, {0: "a", 5: "b"}, method=method).labels.tolist()
    ['a', 'a', 'a', 'b', 'b', 'b']
    """

    steps: int = 100
    step_size: float = 0.5
    name = "sparse_label_propagation"

    def __post_init__(self) -> None:
        check_count(self.steps, "steps", 1)
        check_length(self.step_size, "step_size")

    def solver(self, data: Data, solves: int) -> Solve:
        laplacian = data.graph.operator
        gradient, divergence = _differences(laplacian)
        gradient = gradient.with_values(self.step_size * gradient.csr().data)
        nodes, pairs = np.ones(len(divergence)), np.ones(len(gradient))
        width = min(blocks.fit(_FLOWS // (len(pairs) + 1)), blocks.WIDTH)

        def iterate(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
            u, flows = (blocks.zeros(len(ones), labels.shape[1]) for ones in (nodes, pairs))
            for _ in range(self.steps):  # Z is antisymmetric, so ``flows`` holds each pair once
                last, u = u, blocks.product(divergence, flows, nodes, u)
                u[rows] = labels
                flows = blocks.product(gradient, 2 * u - last, pairs, flows)
                flows.clip(-1, 1, out=flows)
            return u

        def solve(known: Known) -> np.ndarray:
            parts = np.split(known.one_hot(), range(width, len(known.classes), width), axis=1)
            return np.hstack([iterate(known.rows, blocks.pad(y))[:, : y.shape[1]] for y in parts])

        return solve


def _differences(laplacian: Laplacian) -> tuple[Rows, Rows]:
    """The maps from values to v_j − v_i on the pairs i < j, and from Z to 2 Σ_j w_ij Z_ij/d_i."""
    if isinstance(laplacian, CliqueLaplacian):
        reach = laplacian.by_node.with_values(None).csr() @ (laplacian.groups.lengths() - 1)
        count = np.minimum(reach, np.count_nonzero(reach)).sum() // 2
    else:
        count = (laplacian.cost - laplacian.size) // 2
    if count > MAX_PAIRS:
        raise ValueError(
            f"Sparse label propagation could need {count:,.0f} pairs of nodes, and the limit is "
            f"{MAX_PAIRS:,}. Every other method works without listing the pairs."
        )
    pairs = Rows.from_csr(laplacian.adjacency())
    pairs = pairs.where(pairs.owners() < pairs.indices)
    ends = np.column_stack([pairs.owners(), pairs.indices]).ravel()
    signs = np.tile([-1.0, 1.0], len(pairs.indices))
    gradient = Rows(np.arange(0, len(ends) + 1, 2), ends, signs, laplacian.size)
    shares = -2 * signs * pairs.csr().data.repeat(2) / laplacian.degrees[ends]
    return gradient, gradient.with_values(shares).transposed()


def _neighboring_extremes(laplacian: Laplacian, u: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(laplacian, PairLaplacian):
        return _extremes(laplacian.weights, u, u)
    # Through the cliques a node meets its own value too. That changes no solution, in which
    # every free value lies between its neighbours'.
    assert isinstance(laplacian, CliqueLaplacian)
    return _extremes(laplacian.by_node, *_extremes(laplacian.groups, u, u))


def _extremes(rows: Rows, highs: np.ndarray, lows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The greatest of ``highs`` and the least of ``lows`` at each row's indices; 0 without any."""
    width = highs.shape[1]
    highest, lowest = blocks.zeros(len(rows), width), blocks.zeros(len(rows), width)
    if blocks.is_compiled(len(rows.indices) * width):
        from hypergraph_ssl.learning.baselines_kernels import extremes

        arrays = rows.offsets, rows.indices, highs, lows, highest, lowest
        parts = None if len(rows.indices) > 100_000 else 1
        threads.run(partial(extremes, *arrays, (0,) * width), threads.balanced(rows.offsets, parts))
    else:
        filled = np.flatnonzero(rows.lengths())
        highest[filled] = np.maximum.reduceat(highs[rows.indices], rows.offsets[filled])
        lowest[filled] = np.minimum.reduceat(lows[rows.indices], rows.offsets[filled])
    return highest, lowest


def _fixed_point(sweep: Callable[[np.ndarray], np.ndarray], u: np.ndarray) -> np.ndarray:
    """Sweep until no value moves, with Anderson's extrapolation in each column between rounds."""
    changes: list[np.ndarray] = []
    results: list[np.ndarray] = []
    gram = np.zeros((u.shape[1], _MEMORY, _MEMORY))
    sweeps, best, waited = _SWEEPS, np.inf, 0
    for turn in itertools.count():
        result = u
        for _ in range(sweeps):
            last, result = result, sweep(result)
        error = np.abs(blocks.combine(result, -1, last, last), out=last).max()
        if error <= TOLERANCE:
            return result
        best, waited = (error, 0) if error < best / 2 else (best, waited + 1)
        if waited == _PATIENCE:  # sweeps alone always converge, so lean on them more
            sweeps, waited = 2 * sweeps, 0
        if sweeps > _MOST_SWEEPS:
            break
        slot, count = turn % _MEMORY, min(turn + 1, _MEMORY)
        changes[slot : slot + 1] = [blocks.combine(result, -1, u, u)]
        results[slot : slot + 1] = [result]
        for i, change in enumerate(changes):
            gram[:, slot, i] = gram[:, i, slot] = blocks.dots(change, changes[slot])
        ridge = 1e-10 * gram.max(axis=(1, 2), keepdims=True) + 1e-100
        shares = np.linalg.inv(gram[:, :count, :count] + ridge * np.eye(count)).sum(axis=2)
        u = blocks.zeros(*u.shape)
        for share, earlier in zip(shares.T / shares.sum(axis=1), results, strict=True):
            blocks.combine(u, share, earlier, u)
        u.clip(0, 1, out=u)
    raise ConvergenceError(
        f"The p-Laplace iteration stalled at a residual of {error:.1e}: use a smaller p."
    )


def _reciprocal(degrees: np.ndarray) -> np.ndarray:
    return np.divide(1, degrees, out=np.zeros(len(degrees)), where=degrees > 0)
