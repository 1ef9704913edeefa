"""How closely a problem is solved, by what means, and who hears of its progress."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from hypergraph_ssl._utils.checks import check_tolerance
from hypergraph_ssl.solvers.plan import Plan
from hypergraph_ssl.solvers.preconditioners.base import Preconditioner


@dataclass(frozen=True)
class Progress:
    """What the ``callback`` of `minimize` receives after each iteration.

    Parameters
    ----------
    iteration : int
        The number of iterations so far, on this block of columns.
    residual : float
        An estimate of the relative residual, which must fall to ``tol``.
    method : str
        The name of the preconditioner in use, or "Newton".
    """

    iteration: int
    residual: float
    method: str


Callback: TypeAlias = Callable[[Progress], object]
SolverChoice: TypeAlias = Plan | Preconditioner | str | None


@dataclass(frozen=True)
class Settings:
    """The arguments of `minimize` that leave the minimiser itself unchanged."""

    tol: float = 1e-8
    max_iterations: int = 50_000
    solver: SolverChoice = None
    callback: Callback | None = None
    n_jobs: int | None = None

    def __post_init__(self) -> None:
        check_tolerance(self.tol)
