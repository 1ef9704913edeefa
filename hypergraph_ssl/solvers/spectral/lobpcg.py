"""Locally optimal block preconditioned conjugate gradients, Knyazev's LOBPCG.

It serves where hubs or uneven weights stretch the spectrum too far for polynomial filters.
"""

import numpy as np

from hypergraph_ssl._sparse.backends import DEFAULT_BACKEND
from hypergraph_ssl.solvers.errors import NotApplicable
from hypergraph_ssl.solvers.lanczos import upper_bound
from hypergraph_ssl.solvers.linear_system import LinearSystem
from hypergraph_ssl.solvers.operators import Operator
from hypergraph_ssl.solvers.preconditioners.base import Inverse
from hypergraph_ssl.solvers.preconditioners.jacobi import Jacobi
from hypergraph_ssl.solvers.preconditioners.multilevel import Multilevel
from hypergraph_ssl.solvers.spectral.filtering import start_at_random
from hypergraph_ssl.solvers.spectral.subspace import Subspace, orthonormalizer_of

_MAX_STEPS = 1_000
_RESTING_ERROR_RATIO = 0.3  # a vector this far within its tolerance gets no search direction


def lobpcg(subspace: Subspace) -> None:
    """Improve the subspace, from where it stands or else from noise, until it has converged."""
    operator = subspace.operator
    if subspace.vectors.shape[1] < subspace.count + 1:  # it is empty, or has no vector to spare
        start_at_random(subspace, upper_bound(operator))
    inverse = _approximate_inverse(operator)
    last_step = None
    for _ in range(_MAX_STEPS):
        if subspace.has_converged:
            return
        active = subspace.error_ratios > _RESTING_ERROR_RATIO
        directions = DEFAULT_BACKEND.map_blocks(inverse, subspace.residuals[:, active])
        if last_step is not None:
            directions = np.hstack([directions, last_step[:, active]])
        for _ in range(2):  # a second pass removes what rounding left of the first
            subspace.deflate(directions)
            directions -= subspace.vectors @ (subspace.vectors.T @ directions)
            directions = directions @ orthonormalizer_of(directions.T @ directions)

        # The operator on the span of the vectors X and the directions D. As XᵀD = 0, XᵀAD = RᵀD.
        coupling = subspace.residuals.T @ directions
        on_directions = directions.T @ (operator @ directions)
        projected = np.block([[np.diag(subspace.values), coupling], [coupling.T, on_directions]])
        width = len(subspace.values)
        lowest = np.linalg.eigh(projected)[1][:, :width]
        last_step = directions @ lowest[width:]
        subspace.rayleigh_ritz(subspace.vectors @ lowest[:width] + last_step)


def _approximate_inverse(operator: Operator) -> Inverse:
    """Multilevel, with the heaviest row of each singular component held at zero; or else Jacobi."""
    null, no_shift = operator.null_space, np.zeros(operator.size)
    heaviest_first = np.argsort(-operator.diagonal(), kind="stable")
    hubs = heaviest_first[np.unique(null.components[heaviest_first], return_index=True)[1]]
    active = np.ones(operator.size, bool)
    active[hubs] = null.vector[hubs] == 0
    try:
        return Multilevel().prepare(LinearSystem(operator, no_shift, active, DEFAULT_BACKEND))
    except NotApplicable:
        all_rows = np.ones(operator.size, bool)
        return Jacobi().prepare(LinearSystem(operator, no_shift, all_rows, DEFAULT_BACKEND))
