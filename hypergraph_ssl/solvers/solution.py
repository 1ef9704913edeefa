"""What a solve returns."""

from dataclasses import dataclass, field

import numpy as np

from hypergraph_ssl.solvers.plan import Plan


@dataclass(frozen=True, eq=False)
class Solution:
    """A minimiser.

    Parameters
    ----------
    values : ndarray of shape (n_nodes,) or (n_nodes, n_columns)
        In node order. NaN where nothing determines them.
    residual : float
        The true, diagonally scaled relative residual: the worst of all columns and components.
    iterations : int
        The most that any column took.
    method : str
        The name of the last preconditioner: "direct", "Jacobi", "multilevel", "factor", "power"
        or that of your own. It is "direct" if no iteration was needed, and
        "Newton" for the p-energy.
    plan : Plan
        The plan that was followed.
    converged : bool
        Always true, since a solve that fails raises `ConvergenceError`.
    """

    values: np.ndarray = field(repr=False)
    residual: float
    iterations: int
    method: str
    plan: Plan = field(repr=False)
    converged: bool = True


@dataclass
class Report:
    """What the solves so far have cost and reached."""

    residual: float = 0.0
    iterations: int = 0
    method: str = "direct"

    def include(self, other: "Report") -> None:
        """Take in the report on further columns."""
        self.residual = max(self.residual, other.residual)
        self.iterations = max(self.iterations, other.iterations)
        self.method = other.method
