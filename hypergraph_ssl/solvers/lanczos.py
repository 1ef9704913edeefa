"""Lanczos estimates of the ends of a spectrum."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.solvers.operators import Operator

# After so many steps from a random start, the chance of falling 5% short is below √n / 10⁷.
_STEPS_FOR_A_BOUND = 40
_BOUND_MARGIN = 1.05
_STEPS_PER_CHECK = 10


class SpectrumEnds(NamedTuple):
    """Numbers within the spectrum's range and near its two ends, for each component."""

    lowest: np.ndarray
    highest: np.ndarray

    @property
    def radius(self) -> np.ndarray:
        return np.maximum(-self.lowest, self.highest)


def spectrum_ends(
    product: Callable[[np.ndarray], np.ndarray],
    components: np.ndarray,
    max_steps: int,
    tol: float | None = None,
) -> SpectrumEnds:
    """Run the Lanczos recurrence in each component of a symmetric matrix, all at once.

    ``product`` multiplies one column by the matrix. With ``tol``, a component is done once ten
    steps add less than that share to its spectral radius.
    """
    members = CSR.from_groups(components, int(components.max(initial=0)) + 1)
    sizes = members.lengths()
    ends = SpectrumEnds(np.zeros(len(sizes)), np.zeros(len(sizes)))
    is_open = sizes > 0
    alphas, betas = [], []
    v = np.random.default_rng(0).standard_normal((len(components), 1))
    previous = np.zeros_like(v)
    for step in range(1, max_steps + 1):
        beta = np.sqrt(DEFAULT_BACKEND.product(members, v**2))
        v /= np.where(beta > 0, beta, 1)[components]
        w = product(v) - beta[components] * previous
        alpha = DEFAULT_BACKEND.product(members, w * v)
        previous, v = v, w - alpha[components] * v
        alphas.append(alpha)
        betas.append(beta)

        is_last = (sizes == step) | (step == max_steps)
        is_check = tol is not None and step % _STEPS_PER_CHECK == 0
        due = np.flatnonzero(is_open & (is_last | is_check))
        if len(due):
            earlier = ends.radius[due]
            ritz_values = _ritz_values(
                [each[due] for each in alphas], [each[due] for each in betas]
            )
            ends.lowest[due] = ritz_values[:, 0]
            ends.highest[due] = ritz_values[:, -1]
            is_open[due] = ~is_last[due] & (ends.radius[due] > earlier * (1 + (tol or 0)))
        if not is_open.any():
            break
    return ends


def spectrum_range(operator: Operator) -> tuple[float, float]:
    """Two numbers within the range of an operator's eigenvalues, and near its ends."""
    unit = operator.diagonal().max(initial=0) or 1.0  # so that no square overflows

    def product(v: np.ndarray) -> np.ndarray:
        return operator.apply(v, DEFAULT_BACKEND) / unit

    ends = spectrum_ends(product, np.zeros(operator.size, np.int32), _STEPS_FOR_A_BOUND)
    return unit * ends.lowest[0], unit * ends.highest[0]


def upper_bound(operator: Operator) -> float:
    """A number a little above the largest eigenvalue."""
    return _BOUND_MARGIN * spectrum_range(operator)[1]


def _ritz_values(alphas: list[np.ndarray], betas: list[np.ndarray]) -> np.ndarray:
    """The eigenvalues of each component's tridiagonal matrix, from a column for each step."""
    diagonals = np.hstack(alphas)
    steps = np.arange(len(alphas))
    matrices = np.zeros((*diagonals.shape, len(steps)))
    matrices[:, steps, steps] = diagonals
    matrices[:, steps[1:], steps[:-1]] = np.hstack(betas)[:, 1:]
    return np.linalg.eigvalsh(matrices)
