"""A⁻ᵃ for 0 < a < 1, on vectors outside the null space, without forming a matrix.

Each approximation has a relative error below `TOLERANCE` on a given range of eigenvalues.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl.solvers.factorization import Factorization
from hypergraph_ssl.solvers.iteration import SystemSolver
from hypergraph_ssl.solvers.linear_system import LinearSystem
from hypergraph_ssl.solvers.operators import BandedMatrix, Operator
from hypergraph_ssl.solvers.planner import make_plan
from hypergraph_ssl.solvers.problem import Problem, Soft
from hypergraph_ssl.solvers.settings import Settings
from hypergraph_ssl.solvers.spectral.chebyshev import ChebyshevRecurrence

TOLERANCE = 1e-8
_SINGLE_TOLERANCE = 1e-4  # single precision serves only inside a refinement in double
_NODES_PER_LOG = 1.6  # of the quadrature, for each factor e in the spectrum's range
_NODES_PER_END = 6


@dataclass(frozen=True)
class Spectrum:
    """A range that holds all positive eigenvalues."""

    low: float
    high: float

    @property
    def ratio(self) -> float:
        return self.high / self.low


class NegativePower(ABC):
    """An approximation of A⁻ᵃ."""

    @abstractmethod
    def apply(self, block: Block, backend: Backend) -> Block: ...


class Polynomial(NegativePower):
    """The Chebyshev series of x⁻ᵃ, whose degree grows with the root of the spectrum's ratio."""

    def __init__(self, operator: Operator, a: float, spectrum: Spectrum) -> None:
        import scipy.fft

        self.operator = operator
        self.spectrum = spectrum
        n_points = int(32 + 20 * np.sqrt(spectrum.ratio))  # about twice the degree that is needed
        angles = np.pi * (np.arange(n_points) + 0.5) / n_points
        points = spectrum.low + (spectrum.high - spectrum.low) * np.sin(angles / 2) ** 2
        self.coefficients = scipy.fft.dct(points**-a) / n_points  # the first comes out doubled
        # The relative error of stopping before each term.
        self.errors = np.abs(self.coefficients)[::-1].cumsum()[::-1] / spectrum.high**-a

    def apply(self, block: Block, backend: Backend) -> Block:
        """By Clenshaw's recurrence."""
        tol = _SINGLE_TOLERANCE if block.dtype == np.float32 else TOLERANCE
        n_terms = np.count_nonzero(self.errors > tol / 2)
        low, high = self.spectrum.low, self.spectrum.high
        recurrence = ChebyshevRecurrence(self.operator, low, high, backend)
        current = backend.zeros_like(block)
        previous = backend.zeros_like(block)
        for coefficient in self.coefficients[1:n_terms][::-1]:
            current, previous = recurrence.step(current, previous, block, coefficient), current
        return recurrence.step(current, 2 * previous, block, self.coefficients[0]) / 2


class FactoredResolvents(NegativePower):
    """Σ w (A + t)⁻¹ over the `quadrature`, with a sparse factor for each shift t."""

    def __init__(self, operator: BandedMatrix, a: float, spectrum: Spectrum) -> None:
        self.weights, shifts = quadrature(a, spectrum)
        self.factors = [Factorization(operator.matrix.to_scipy(), shift) for shift in shifts]

    def apply(self, block: Block, backend: Backend) -> Block:
        total = backend.zeros(*block.shape)
        for weight, factor in zip(self.weights, self.factors, strict=True):
            total += weight * factor.solve(block, backend)
        return total


class SolvedResolvents(NegativePower):
    """The same sum by iterative solves, whose preconditioners cope with any width of spectrum."""

    def __init__(self, operator: Operator, a: float, spectrum: Spectrum) -> None:
        self.weights, shifts = quadrature(a, spectrum)
        self.solvers = [_shifted_solver(operator, shift) for shift in shifts]

    def apply(self, block: Block, backend: Backend) -> Block:
        total = backend.zeros(*block.shape)
        for weight, solver in zip(self.weights, self.solvers, strict=True):
            total += weight * solver.solve_columns(block, TOLERANCE / 10)[0]
        return total


def _shifted_solver(operator: Operator, shift: float) -> SystemSolver:
    n = operator.size
    plan = make_plan(operator, Problem(soft=Soft(np.arange(n), np.zeros((n, 1)), shift)))
    system = LinearSystem(operator, np.full(n, shift), np.ones(n, bool), DEFAULT_BACKEND)
    return SystemSolver(system, plan, Settings())


def quadrature(a: float, spectrum: Spectrum) -> tuple[np.ndarray, np.ndarray]:
    """Weights w and shifts t with x⁻ᵃ ≈ Σ w / (x + t) over the spectrum.

    They come from x⁻ᵃ = sin(πa)/π ∫ t⁻ᵃ / (x + t) dt, over t from 0 to ∞.
    """
    from scipy.special import roots_jacobi, roots_legendre

    low, high, log_ratio = spectrum.low, spectrum.high, np.log(spectrum.ratio)
    # From low to high: Gauss-Legendre in log t.
    nodes, weights = roots_legendre(int(_NODES_PER_LOG * log_ratio) + 4)
    middle_shifts = low * np.exp(log_ratio * (nodes + 1) / 2)
    middle_weights = weights * log_ratio / 2 * middle_shifts ** (1 - a)
    # From 0 to low: Gauss-Jacobi in t, whose weight function is the singular t⁻ᵃ.
    nodes, weights = roots_jacobi(_NODES_PER_END, 0, -a)
    low_shifts = low * (nodes + 1) / 2
    low_weights = weights * (low / 2) ** (1 - a)
    # From high to ∞: the same in 1 / t.
    nodes, weights = roots_jacobi(_NODES_PER_END, 0, a - 1)
    high_shifts = 2 * high / (nodes + 1)
    high_weights = weights * (2 * high) ** -a * high_shifts

    weights = (
        np.concatenate([middle_weights, low_weights, high_weights]) * np.sin(np.pi * a) / np.pi
    )
    return weights, np.concatenate([middle_shifts, low_shifts, high_shifts])
