"""A preconditioner for a power of a long, thin operator: the same power of a sparse factor.

A preconditioner that suits the base is too weak, since a power raises the condition number too.
"""

import numpy as np
import scipy.linalg

from hypergraph_ssl.solvers import blocks
from hypergraph_ssl.solvers.eigen.factor import MAX_FACTOR_ENTRIES, Factor, is_thin
from hypergraph_ssl.solvers.eigen.layouts import Written
from hypergraph_ssl.solvers.eigen.pairs import component_units
from hypergraph_ssl.solvers.operators import Root, Scaled

_SPACING = 30.0  # of the shifts whose inverses add up to a fractional power, within a factor of 2
_KNOWN = 3_000  # rows that are fixed or have a soft target; each costs one right-hand side
_EVEN = 100  # contrast up to which soft targets on all rows count as one shift
_ROUNDING = 1e-13  # of a solve with a factor, times σ; known values must not cancel so closely


class PowerInverse:
    """About the inverse of ``S Aᵖ S + diag(shift)`` on the active rows.

    It is ``(A + σ)^−p`` for a σ below the problem's eigenvalues, with the known values imposed by
    Woodbury's formula. Raises `LinAlgError` if that would not be cheap.
    """

    def __init__(self, root: Root, shift: np.ndarray, active: np.ndarray) -> None:
        base, exponent, scale = root
        units = component_units(base)
        unit = Scaled(base, units**-0.5)
        if not Written.suits(unit) or not is_thin((written := Written(unit)).rows):
            raise np.linalg.LinAlgError("The operator is not thin.")
        self.origins, self.places = written.origins, written.places
        self.factors = active / (scale * units ** (exponent / 2))

        live = unit.null_space.reached(active)
        pulls = np.where(active, shift * self.factors**2, np.inf)
        known, soft = live & (pulls > 0), pulls[active & (base.diagonal() > 0)]
        if soft.size and soft.max() < _EVEN * soft.min():
            known, sigma = live & ~active, np.median(soft) ** (1 / exponent)
        else:
            share = known.sum() / live.sum()
            sigma = 0.1 * np.median(unit.diagonal()[live]) * share ** _weyl(written)
            sigma = min(sigma, pulls[live].mean() ** (1 / exponent))
        if known.sum() > _KNOWN:
            raise np.linalg.LinAlgError("Too many values are known.")
        self._factor(written, exponent, sigma := max(sigma, _ROUNDING))

        self.known = self.places[known]
        gram = np.diag(1 / pulls[known])
        for start in range(0, len(gram), blocks.WIDTH):
            part = self.known[start : start + blocks.WIDTH]
            x = blocks.zeros(len(active), blocks.fit(len(part)))
            x[part, np.arange(len(part))] = 1
            gram[:, start : start + len(part)] += self._free(x)[self.known, : len(part)]
        gram.flat[:: len(gram) + 1] *= 1 + _ROUNDING / min(sigma, 1e-3)
        self.gram = scipy.linalg.cho_factor(gram, overwrite_a=True, check_finite=False)

    def __call__(self, block: np.ndarray) -> np.ndarray:
        b = (self.factors[:, None] * block).take(self.origins, axis=0)
        if len(self.known):
            found = self._free(b)[self.known]
            b[self.known] -= scipy.linalg.cho_solve(self.gram, found, check_finite=False)
        return blocks.pad(self.factors[:, None] * self._free(b).take(self.places, axis=0))

    def _factor(self, written: Written, exponent: float, sigma: float) -> None:
        self.whole, fraction = int(exponent), exponent % 1
        count = max(int(np.ceil(np.log(2 / sigma) / np.log(_SPACING))), 0) + 1 if fraction else 0
        self.first = Factor(written.rows, sigma)
        if self.first.cost * count > MAX_FACTOR_ENTRIES:
            raise np.linalg.LinAlgError("The factors are too large.")
        self.terms = [
            (t ** (1 - fraction), self.first if t == sigma else Factor(written.rows, t))
            for t in sigma * _SPACING ** np.arange(count)
        ]

    def _free(self, x: np.ndarray) -> np.ndarray:
        """``(A + σ)^−p @ x``."""
        for _ in range(self.whole):
            x = self.first(x)
        return np.add.reduce([w * factor(x) for w, factor in self.terms]) if self.terms else x


def _weyl(written: Written) -> float:
    """The k-th of n eigenvalues is near (k/n)^(2/d): 2/d, for a chain or else a surface."""
    rows = written.rows
    band = np.abs(rows.entry_rows() - rows.indices).max()
    return 2.0 if band < 3 * rows.lengths().max() else 1.0
