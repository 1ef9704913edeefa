"""Powers of an operator, with any positive exponent.

A real power always has the integer power as a factor, which keeps the null space and the lowest
eigenvalues exact. The other factor comes by one of these methods:

============= ==========================================================================
"dense"       An eigendecomposition, for small operators
"factors"     A sum of solves with sparse factors, for long, thin graphs
"polynomial"  A Chebyshev series, for all others whose spectrum is not very wide
"solves"      A sum of iterative solves, for the rest
============= ==========================================================================
"""

import logging
import math
from typing import Literal

import numpy as np

from hypergraph_ssl._sparse.backend import Backend, Block
from hypergraph_ssl.solvers.factorization import MAX_FACTOR_ENTRIES, Band, Factorization
from hypergraph_ssl.solvers.lanczos import upper_bound
from hypergraph_ssl.solvers.operators import BandedMatrix, DenseMatrix, Operator, Power, Scaled, Sum
from hypergraph_ssl.solvers.operators.algebra import PowerOf
from hypergraph_ssl.solvers.spectral import negative_powers
from hypergraph_ssl.solvers.spectral.dense import eigenpairs_by_component
from hypergraph_ssl.solvers.spectral.eigenpairs import Eigensolver
from hypergraph_ssl.solvers.spectral.negative_powers import NegativePower, Spectrum

logger = logging.getLogger(__name__)

PowerMethod = Literal["dense", "factors", "polynomial", "solves"]

_DENSE_ROWS = 2_000  # up to here, a dense decomposition is the quickest way
_WIDEST_POLYNOMIAL = 1e7  # the ratio of eigenvalues up to which a polynomial beats iterative solves
_DEGREE_PER_ROOT = 9  # the polynomial's degree, over the root of that ratio
_LOWEST_TOLERANCE = 0.025  # of the lowest positive eigenvalue, which bounds the spectrum
_CROWDED_TOLERANCE = 0.125  # the same for a sum of powers, whose lowest eigenvalues crowd
_TOLERANCES_OF_MARGIN = 4  # below that estimate, which can only be too high
_NARROWEST_RATIO = 1e-15  # to the highest eigenvalue; anything lower is rounding
_FACTOR_SLOWDOWN = 4  # of a triangular solve against a product, for each entry


def power(operator: Operator, exponent: float, method: PowerMethod | None = None) -> Operator:
    """``operator ** exponent``, with the same null space. ``method`` overrides the choice."""
    if not 0 < exponent < np.inf:
        raise ValueError(f"A power must be positive and finite, not {exponent}.")
    if exponent == 1 or not operator.diagonal().any():
        return operator
    if isinstance(operator, Sum) and len(operator.terms) == 1:
        coefficient, term = operator.terms[0]
        return Sum([(coefficient**exponent, power(term, exponent, method))])
    if exponent == int(exponent):
        return Power(operator, int(exponent))
    if method == "dense" or (method is None and operator.size <= _DENSE_ROWS):
        return DensePower(operator, exponent)
    return MatrixFreePower(operator, exponent, method)


class DensePower(PowerOf):
    """Aˢ as A^⌊s⌋, followed by a dense matrix for the fraction.

    In a dense matrix for the whole of a high power, rounding would swamp the lowest eigenvalues.
    """

    def __init__(self, base: Operator, exponent: float) -> None:
        super().__init__(base, exponent)
        self.whole = Power(base, int(exponent))
        self.fraction = DenseMatrix(_dense_power(base, exponent % 1), base.null_space)
        self.cost = self.whole.cost + self.fraction.cost
        self.n_products = self.whole.n_products + 1

    def apply(self, block: Block, backend: Backend) -> Block:
        return self.fraction.apply(self.whole.apply(block, backend), backend)

    def dense(self) -> np.ndarray:
        matrix = self.whole @ self.fraction.matrix
        return (matrix + matrix.T) / 2


class MatrixFreePower(PowerOf):
    """Aˢ as an approximation of A^(s − ⌈s⌉), followed by A^⌈s⌉.

    Every eigenvalue of the result, and so every energy, is within a relative
    `negative_powers.TOLERANCE`, beyond the rounding error of a product with A.
    """

    def __init__(self, base: Operator, exponent: float, method: PowerMethod | None) -> None:
        super().__init__(base, exponent)
        # With all components at one scale, a faint one does not stretch the spectrum.
        component_scales = base.component_scales()
        unit = Scaled(base, component_scales**-0.5)
        self.row_scales = component_scales**exponent
        self.banded = BandedMatrix(unit) if unit.is_explicit() else None
        inner = self.banded or unit
        self.null_basis = inner.null_space.basis()
        self.whole = Power(inner, math.ceil(exponent))

        spectrum = _positive_spectrum(inner)
        degree = _DEGREE_PER_ROOT * np.sqrt(min(spectrum.ratio, _WIDEST_POLYNOMIAL))
        self.n_products = self.whole.n_products + degree
        self.cost = int(base.cost * (self.whole.exponent + degree))
        a = self.whole.exponent - exponent
        method = method or self._choose_method(a, spectrum)
        logger.debug("Taking the power %g of %d rows by %r", exponent, self.size, method)
        self.negative: NegativePower
        if method == "factors" and self.banded:
            self.negative = negative_powers.FactoredResolvents(self.banded, a, spectrum)
            self.cost = sum(factor.nnz for factor in self.negative.factors)
        elif method == "polynomial":
            self.negative = negative_powers.Polynomial(inner, a, spectrum)
        else:
            self.negative = negative_powers.SolvedResolvents(inner, a, spectrum)

    def _choose_method(self, a: float, spectrum: Spectrum) -> PowerMethod:
        if self.banded and Band(self.banded.matrix).is_thin():
            _, shifts = negative_powers.quadrature(a, spectrum)
            entries = len(shifts) * Factorization(self.banded.matrix.to_scipy(), shifts[0]).nnz
            if entries < min(self.cost / _FACTOR_SLOWDOWN, MAX_FACTOR_ENTRIES):
                return "factors"
        return "polynomial" if spectrum.ratio <= _WIDEST_POLYNOMIAL else "solves"

    def apply(self, block: Block, backend: Backend) -> Block:
        x = block.take(self.banded.origins, axis=0) if self.banded else block
        x = self.negative.apply(self._deflated(x, backend), backend)
        x = self._deflated(x, backend).astype(block.dtype, copy=False)
        x = self.whole.apply(x, backend)
        x = x.take(self.banded.positions, axis=0) if self.banded else x
        return backend.scale_rows(x, self.row_scales, out=x)

    def _deflated(self, x: Block, backend: Backend) -> Block:
        """Without its null vectors, on which a negative power would blow up."""
        return backend.pad(x - self.null_basis @ (self.null_basis.T @ x), x.dtype)

    def dense(self) -> np.ndarray:
        return _dense_power(self.base, self.exponent)


def _positive_spectrum(operator: Operator) -> Spectrum:
    tol = _LOWEST_TOLERANCE if operator.highest_power == 1 else _CROWDED_TOLERANCE
    lowest_values, _ = Eigensolver(operator).lowest(1, tol)
    low = lowest_values[0] * (1 - _TOLERANCES_OF_MARGIN * tol)
    high = upper_bound(operator)
    return Spectrum(max(low, _NARROWEST_RATIO * high), high)


def _dense_power(operator: Operator, exponent: float) -> np.ndarray:
    parts = list(eigenpairs_by_component(operator))  # this refuses a matrix that is too large
    matrix = np.zeros((operator.size, operator.size))
    for rows, values, vectors in parts:
        # An eigenvalue lost in rounding stays positive, so that the null space does not grow.
        root = vectors * np.maximum(values, 1e-16 * values[-1]) ** (exponent / 2)
        matrix[np.ix_(rows, rows)] = root @ root.T
    return matrix
