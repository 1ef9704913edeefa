"""Powers of an operator whose exponent is not an integer.

A^s is applied as A^⌈s⌉ times an approximation of A^(s − ⌈s⌉) between the smallest positive
eigenvalue and the largest. The integer power keeps the null space, and the approximation's
error is relative: every eigenvalue of the result, and so every energy, is within `TOLERANCE`,
beyond the rounding error of a product with A. The approximation is a polynomial, or for a wide
spectrum a sum of solves with A + t.
"""

from collections.abc import Callable
from functools import cached_property, partial

import numpy as np
import scipy.fft
import scipy.sparse as sp

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.dense import Dense
from hypergraph_ssl.solvers.eigen.chebyshev import Recurrence, upper_bound
from hypergraph_ssl.solvers.eigen.factor import MAX_FACTOR_ENTRIES, Factor, is_thin
from hypergraph_ssl.solvers.eigen.layouts import Written
from hypergraph_ssl.solvers.eigen.pairs import by_component, component_units, positive_eigenpairs
from hypergraph_ssl.solvers.linear import LinearSystem
from hypergraph_ssl.solvers.null_space import NullSpace
from hypergraph_ssl.solvers.operators import Operator, Root, Scaled, power_sketch

TOLERANCE = 1e-8
_SINGLE_TOLERANCE = 1e-4  # single precision serves only inside a refinement in double
_DENSE_ROWS = 2_000  # up to which a dense decomposition is always the quicker way
_STIFF_ROWS = 6_000  # up to which it is so where the polynomial is long
_WIDEST = 1e7  # the ratio of eigenvalues up to which a polynomial beats iterative solves


def real_power(operator: Operator, exponent: float) -> Operator:
    """``operator ** exponent``, for a positive exponent, with the same null space."""
    if not operator.diagonal().any():
        return operator
    if operator.size > _DENSE_ROWS:
        power = RealPower(operator, exponent)
        if operator.size > _STIFF_ROWS or 300 * power.cost < operator.size**3:
            return power
    return DensePower(operator, exponent)


class DensePower(Operator):
    """A real power, as an integer power followed by a dense matrix for the fraction.

    The rounding of a whole high power's entries would swamp its lowest eigenvalues.
    """

    def __init__(self, base: Operator, exponent: float) -> None:
        self.base, self.whole = base, int(exponent)
        self.fraction = Dense(_dense_power(base, exponent % 1), base.null_space)
        self.size, self.order = base.size, base.order * exponent
        self.cost = self.fraction.cost + self.whole * base.cost
        self.contrast = _contrast(base, exponent)
        self.exponent = exponent

    def apply(self, block: np.ndarray) -> np.ndarray:
        for _ in range(self.whole):
            block = self.base.apply(block)
        return self.fraction.apply(block)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal() ** self.exponent

    def _null_space(self) -> NullSpace:
        return self.base.null_space

    def dense(self) -> np.ndarray:
        matrix = self.fraction.matrix
        for _ in range(self.whole):
            matrix = self.base @ matrix
        return (matrix + matrix.T) / 2


class RealPower(Operator):
    """A real power that is never formed."""

    def __init__(self, base: Operator, exponent: float) -> None:
        self.base, self.exponent, self.whole = base, exponent, int(np.ceil(exponent))
        self.size, self.contrast = base.size, _contrast(base, exponent)
        # At a common scale, a faint component does not stretch the spectrum.
        units = component_units(base)
        self.factors, self.unit = units**exponent, Scaled(base, units**-0.5)
        self.written = Written(self.unit) if Written.suits(self.unit) else None
        self.inner = self.written or self.unit
        self.null = self.inner.null_space.basis()
        self.high = upper_bound(self.inner)
        # The lowest eigenvalues of a sum of powers crowd, so they are found less closely.
        tol, margin = (0.02, 0.9) if base.order == 1 else (0.2, 0.5)
        gap = positive_eigenpairs(self.unit, 1, tol)[0][0]
        self.low = max(margin * gap, 1e-15 * self.high)
        degree = 9 * np.sqrt(min(self.high / self.low, _WIDEST))
        self.cost = int(base.cost * (self.whole + degree))
        # Products are dear, so solves should soon precondition, unless that means a dense factor.
        self.order = self.whole + (degree if self.size > _STIFF_ROWS else 0)
        self.resolvents = self._plan()

    def apply(self, block: np.ndarray) -> np.ndarray:
        x = block.take(self.written.origins, axis=0) if self.written else block
        x = self._resolvents(x) if self.resolvents else self._polynomial(x)
        for _ in range(self.whole):
            x = self.inner.apply(x)
        x = x.take(self.written.places, axis=0) if self.written else x
        return blocks.combine(x, 0, x, x, self.factors)

    def diagonal(self) -> np.ndarray:
        return self.base.diagonal() ** self.exponent

    def _null_space(self) -> NullSpace:
        return self.base.null_space

    def dense(self) -> np.ndarray:
        return _dense_power(self.base, self.exponent)

    def root(self) -> Root:
        return self.base, self.exponent, 1.0

    def sketch(self) -> sp.csr_array | None:
        # A low power is more like its diagonal than like its base.
        return power_sketch(self.base, self.exponent) if self.exponent > 0.5 else None

    def _deflated(self, x: np.ndarray) -> np.ndarray:
        return blocks.pad(x - self.null @ (self.null.T @ x), x.dtype)

    def _polynomial(self, x: np.ndarray) -> np.ndarray:
        """The Chebyshev series, summed by Clenshaw's recurrence."""
        series, tails = self._series
        tol = _SINGLE_TOLERANCE if x.dtype == np.float32 else TOLERANCE
        matrix = self.written.rows if self.written else None
        recurrence, x = Recurrence(self.inner, self.low, self.high, matrix), self._deflated(x)
        z, before = (blocks.zeros(len(x), x.shape[1], x.dtype) for _ in range(2))
        for coefficient in series[1 : np.count_nonzero(tails > tol / 2)][::-1]:
            recurrence.step(z, before, np.full(x.shape[1], coefficient), x)
            z, before = before, z
        before *= 2
        recurrence.step(z, before, np.full(x.shape[1], series[0]), x)
        return self._deflated(before / 2)

    @cached_property
    def _series(self) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients, the first doubled, and the relative error of stopping before each."""
        count = int(32 + 20 * np.sqrt(self.high / self.low))
        angles = np.pi * (np.arange(count) + 0.5) / count
        points = self.low + (self.high - self.low) * np.sin(angles / 2) ** 2
        series = scipy.fft.dct(points ** (self.exponent - self.whole)) / count
        tails = np.abs(series)[::-1].cumsum()[::-1]
        return series, tails / self.high ** (self.exponent - self.whole)

    def _resolvents(self, x: np.ndarray) -> np.ndarray:
        b, total = self._deflated(x.astype(float)), np.zeros(x.shape)
        for weight, solve in self.resolvents:
            total += weight * solve(b)
        return self._deflated(total).astype(x.dtype)

    def _plan(self) -> list[tuple[float, Callable[[np.ndarray], np.ndarray]]]:
        """Weights and solvers of A + t whose sum beats the polynomial, or none."""
        weights, shifts = _quadrature(self.whole - self.exponent, self.low, self.high)
        solvers: list[Callable[[np.ndarray], np.ndarray]] = []
        if self.written and is_thin(rows := self.written.rows):
            first = Factor(rows, shifts[0])
            if (cost := first.cost * len(shifts)) < min(self.cost / 4, MAX_FACTOR_ENTRIES):
                solvers = [first, *(Factor(rows, shift) for shift in shifts[1:])]
                self.cost = cost
        if not solvers and self.high > _WIDEST * self.low:
            everywhere = np.ones(self.size, bool)
            systems = (LinearSystem(self.inner, t * everywhere, everywhere, 50_000) for t in shifts)
            solvers = [partial(_solve, system) for system in systems]
        return list(zip(weights, solvers, strict=False))


def _solve(system: LinearSystem, b: np.ndarray) -> np.ndarray:
    return system.solve_columns(b, TOLERANCE / 10)[0]


def _quadrature(a: float, low: float, high: float) -> tuple[np.ndarray, np.ndarray]:
    """Weights w and shifts t with x^−a ≈ Σ w / (x + t) between low and high, for 0 < a < 1.

    They come from x^−a = sin(πa)/π ∫ t^−a / (x + t) dt: Gauss-Legendre in log t over the
    spectrum, and Gauss-Jacobi on the singular ends.
    """
    from scipy.special import roots_jacobi, roots_legendre

    span = np.log(high / low)
    nodes, weights = roots_legendre(int(1.6 * span) + 4)
    middle = low * np.exp(span * (nodes + 1) / 2)
    parts = [(weights * span / 2 * middle ** (1 - a), middle)]
    nodes, weights = roots_jacobi(6, 0, -a)
    parts.append((weights * (low / 2) ** (1 - a), low * (nodes + 1) / 2))
    nodes, weights = roots_jacobi(6, 0, a - 1)
    above = 2 * high / (nodes + 1)
    parts.append((weights * (2 * high) ** -a * above, above))
    weights, shifts = np.hstack(parts)
    return weights * np.sin(np.pi * a) / np.pi, shifts


def _dense_power(operator: Operator, exponent: float) -> np.ndarray:
    parts = list(by_component(operator))
    matrix = np.zeros((operator.size, operator.size))
    for rows, values, vectors in parts:
        # An eigenvalue lost in rounding stays positive, so that the null space does not grow.
        half = vectors * np.maximum(values, 1e-16 * values[-1]) ** (exponent / 2)
        matrix[np.ix_(rows, rows)] = half @ half.T
    return matrix


def _contrast(operator: Operator, exponent: float) -> float:
    return float(np.exp(min(exponent * np.log(operator.contrast), 70)))
