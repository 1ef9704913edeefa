"""A preconditioner for a power of a long, thin operator: the same power of a sparse factor.

A preconditioner that only suits the base is too weak, since a power raises the condition number
to that power too.
"""

from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._sparse.backend import Backend, Block, spans
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.dense import CholeskyFactor
from hypergraph_ssl.solvers.errors import NotApplicable
from hypergraph_ssl.solvers.factorization import MAX_FACTOR_ENTRIES, Factorization, thin_matrix
from hypergraph_ssl.solvers.linear_system import LinearSystem
from hypergraph_ssl.solvers.operators import Operator, PowerForm, Scaled
from hypergraph_ssl.solvers.preconditioners.base import BlockInverse, Inverse, Preconditioner

_MAX_KNOWN_ROWS = 3_000  # each costs one right-hand side
_SIMILAR_WEIGHTS = 100  # the ratio within which soft targets on all rows count as one shift
_SHIFT_SAFETY = 0.1  # of the estimated eigenvalue; too small a shift does less harm than too large
_WELL_CONDITIONED_SHIFT = 1e-3  # from here on, a larger shift makes the solves no more exact
_SHIFT_SPACING = 30.0  # between the shifts of a fractional power; it is then right within 2x
_SMALLEST_SHIFT = 1e-13  # a solve with the factor of A + σ has a relative error of about this / σ
_LARGEST_EIGENVALUE = 2.0  # of a Laplacian whose diagonal is at most 1


@dataclass(frozen=True)
class PowerFactor(Preconditioner):
    """For one power of a long, thin graph, such as ``E ** 2.5`` on a chain or on planar points.

    It takes up to 3,000 known values, or soft targets of similar weight on all nodes.
    """

    name = "power"
    is_factorization = True

    def prepare(self, system: LinearSystem) -> Inverse:
        power = system.operator.as_power()
        if power is None:
            raise NotApplicable("The operator is not a single power.")
        return _PowerInverse(power, system)


class _PowerInverse(BlockInverse):
    """(A + σ)⁻ᵖ for a σ below the problem's eigenvalues, corrected by Woodbury's formula.

    The correction imposes the *known* rows: a soft target with its weight, and a held row with an
    infinite one. All this happens in the band's order, with A scaled to a diagonal of at most 1.
    """

    needs_double_precision = True

    def __init__(self, power: PowerForm, system: LinearSystem) -> None:
        self.backend = system.backend
        base, exponent, active = power.base, power.exponent, system.active
        component_scales = base.component_scales()
        unit = Scaled(base, component_scales**-0.5)
        self.banded = thin_matrix(unit)
        self.row_scales = active / (power.scale * component_scales ** (exponent / 2))

        weights = np.where(active, system.shift * self.row_scales**2, np.inf)
        sigma, is_known = _choose_shift(unit, self.banded.matrix, exponent, weights, active)
        if is_known.sum() > _MAX_KNOWN_ROWS:
            raise NotApplicable(f"More than {_MAX_KNOWN_ROWS:,} values are known.")

        self.free_inverse = _ShiftedInversePower(self.banded.matrix, sigma, exponent, self.backend)
        self.known = self.banded.positions[is_known]
        self.capacitance = self._capacitance(weights[is_known], sigma)

    def _capacitance(self, weights: np.ndarray, sigma: float) -> CholeskyFactor:
        """Woodbury's inner matrix: the free inverse on the known rows, plus 1 / their weights."""
        matrix = np.diag(1 / weights)
        for part in spans(len(matrix), self.backend.block_width):
            rows = self.known[part]
            spikes = self.backend.zeros(self.banded.size, self.backend.width_for(len(rows)))
            spikes[rows, np.arange(len(rows))] = 1
            matrix[:, part] += self.free_inverse(spikes)[self.known, : len(rows)]
        # Without a margin above the solves' error, the correction could turn indefinite.
        np.fill_diagonal(
            matrix, matrix.diagonal() * (1 + _SMALLEST_SHIFT / min(sigma, _WELL_CONDITIONED_SHIFT))
        )
        return CholeskyFactor(matrix)

    def __call__(self, block: Block) -> Block:
        b = self.backend.scale_rows(block, self.row_scales).take(self.banded.origins, axis=0)
        if len(self.known):
            b[self.known] -= self.capacitance.solve(self.free_inverse(b)[self.known])
        x = self.free_inverse(b).take(self.banded.positions, axis=0)
        return self.backend.scale_rows(x, self.row_scales)


class _ShiftedInversePower:
    """(A + σ)⁻ᵖ. The fraction f of p is a sum of t^(1−f) (A + t)⁻¹ over a ladder of shifts t."""

    def __init__(self, matrix: CSR, sigma: float, exponent: float, backend: Backend) -> None:
        self.backend = backend
        self.whole = int(exponent)
        self.factor = Factorization(matrix.to_scipy(), sigma)
        self.terms: list[tuple[float, Factorization]] = []
        fraction = exponent - self.whole
        if fraction:
            n_higher = np.ceil(np.log(_LARGEST_EIGENVALUE / sigma) / np.log(_SHIFT_SPACING))
            higher_shifts = sigma * _SHIFT_SPACING ** np.arange(1, n_higher + 1)
            if self.factor.nnz * (1 + len(higher_shifts)) > MAX_FACTOR_ENTRIES:
                raise NotApplicable("The factors would be too large.")
            self.terms.append((sigma ** (1 - fraction), self.factor))
            for shift in higher_shifts:
                factor = Factorization(matrix.to_scipy(), shift)
                self.terms.append((shift ** (1 - fraction), factor))

    def __call__(self, x: Block) -> Block:
        for _ in range(self.whole):
            x = self.factor.solve(x, self.backend)
        if not self.terms:
            return x
        parts = [weight * factor.solve(x, self.backend) for weight, factor in self.terms]
        return np.add.reduce(parts)


def _choose_shift(
    operator: Operator, banded: CSR, exponent: float, weights: np.ndarray, active: np.ndarray
) -> tuple[float, np.ndarray]:
    """σ, and a mask of the rows that Woodbury's formula must impose. Held rows weigh infinity."""
    is_solved = operator.null_space.connected_to(active)  # the other components play no part
    soft_weights = weights[active & (operator.diagonal() > 0)]
    if soft_weights.size and soft_weights.max() < _SIMILAR_WEIGHTS * soft_weights.min():
        # Every row has a target of about one weight w, and (A + σ)ᵖ is like Aᵖ + w if σᵖ = w.
        sigma = np.median(soft_weights) ** (1 / exponent)
        return max(sigma, _SMALLEST_SHIFT), is_solved & ~active

    # Otherwise σᵖ must stay below the lowest eigenvalue. Holding k rows lifts that to about the
    # k-th of the free graph, and soft targets alone lift it to no more than their mean weight.
    is_known = is_solved & (weights > 0)
    typical_degree = np.median(operator.diagonal()[is_solved])
    by_rows = typical_degree * _eigenvalue_at(is_known.sum() / is_solved.sum(), banded)
    by_weights = weights[is_solved].mean() ** (1 / exponent)
    return max(min(_SHIFT_SAFETY * by_rows, by_weights), _SMALLEST_SHIFT), is_known


def _eigenvalue_at(share: float, banded: CSR) -> float:
    """About the eigenvalue that this share of all lie below, by Weyl's law: share^(2/d).

    A thin graph is taken for a chain (d = 1) if its band is a few rows long, or else for a surface.
    """
    bandwidth = np.abs(banded.entry_rows() - banded.indices).max()
    is_one_dimensional = bandwidth < 3 * banded.lengths().max()
    return share**2 if is_one_dimensional else share
