"""A check that a user's own operator leaves no value undetermined."""

import numpy as np

from hypergraph_ssl.solvers.iteration import SystemSolver

_VANISHED = 1e-4  # a random vector has so little of a given direction once in 10,000 times
_TOLERANCE = 1e-6


def check_definite(solver: SystemSolver) -> None:
    """Raise ValueError if some vector on the active rows costs no energy.

    Solving Ay = Av recovers all of a random v but its part in the null space. So v − y is taken as
    the next v, which either vanishes after a few passes or stops shrinking.
    """
    system = solver.system
    v = np.random.default_rng(0).standard_normal((len(system.active), 1))
    v[system.held_rows] = 0
    size = np.linalg.norm(v)
    while size > _VANISHED:
        b, y = solver.new_block(1), solver.new_block(1)
        b[:, :1] = system.shifted @ v
        solver.solve_block(b, y, 1, _TOLERANCE, uses_probe=False)
        v -= y[:, :1]
        previous_size, size = size, np.linalg.norm(v)
        if size > previous_size / 2:
            raise ValueError(
                "The problem is unbounded, or has many minimisers: a change that is largest "
                f"in row {np.abs(v).argmax()} costs no energy, as far as double "
                "precision can tell. Fix more values, or add soft targets."
            )
