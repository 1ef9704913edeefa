"""What is asked of a minimiser, by row number."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp


class Fixed(NamedTuple):
    """Distinct rows, and the values at which they are held."""

    rows: np.ndarray
    values: np.ndarray


class Soft(NamedTuple):
    """Distinct rows, their targets, and one weight for all or for each."""

    rows: np.ndarray
    targets: np.ndarray
    weights: np.ndarray | float


class Constraints(NamedTuple):
    """The equations ``matrix @ x = right_sides``."""

    matrix: sp.csr_array
    right_sides: np.ndarray


@dataclass(frozen=True, eq=False)
class Problem:
    """Minimise ``energy(x) + Σ weights (x[rows] − targets)² + linearᵀx`` under the conditions.

    All values are finite 2-D arrays with equally many columns, and each column is a problem of
    its own. ``linear`` and the first guess ``initial`` have a row for each of the energy's.
    """

    fixed: Fixed | None = None
    soft: Soft | None = None
    constraints: Constraints | None = None
    linear: np.ndarray | None = None
    initial: np.ndarray | None = None

    def given_values(self) -> list[np.ndarray]:
        """The fixed values, targets, right sides and linear terms, as far as there are any."""
        arrays = (
            self.fixed.values if self.fixed else None,
            self.soft.targets if self.soft else None,
            self.constraints.right_sides if self.constraints else None,
            self.linear,
        )
        return [array for array in arrays if array is not None]

    @property
    def n_columns(self) -> int:
        return next((array.shape[1] for array in self.given_values()), 1)
