"""The solver's choices, as values that can be printed, changed and passed back."""

from dataclasses import dataclass
from typing import Literal

from hypergraph_ssl._sparse.backends import BACKENDS, BackendName
from hypergraph_ssl._utils.checks import check_choice, check_count, check_positive
from hypergraph_ssl.solvers.preconditioners.base import Preconditioner


@dataclass(frozen=True)
class Stage:
    """One attempt at a linear system: conjugate gradients with one preconditioner.

    Parameters
    ----------
    preconditioner : Preconditioner
        For example ``Jacobi()``.
    precision : {"double", "single"}, default="double"
        Of the inner loop. The residual that ends a solve is always computed in double precision.
    patience : int, optional
        The iterations in which the residual must fall a thousandfold, or the next stage takes over.
    fails_on_stall : bool, default=False
        Whether the solve fails if this stage stalls, since no later one is stronger. Later stages
        then serve only if the preconditioner is not applicable.
    """

    preconditioner: Preconditioner
    precision: Literal["double", "single"] = "double"
    patience: int | None = None
    fails_on_stall: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.preconditioner, Preconditioner):
            raise TypeError(f"A stage needs a Preconditioner, not {self.preconditioner!r}.")
        check_choice(self.precision, "precision", "double", "single")
        if self.patience is not None:
            check_count(self.patience, "patience", 0)


@dataclass(frozen=True)
class Plan:
    """How one problem is solved. Change it with `dataclasses.replace`.

    Parameters
    ----------
    stages : tuple of Stage
        They are tried in turn, each from where the last one stopped.
    probe_tolerance : float, optional
        If given, one more column is solved whose answer is known, and the solve goes on until that
        is right to this share. It guards against errors that leave no trace in the residual.
    stores_inverse : bool, default=False
        Whether a `Minimizer` inverts the dense matrix once, and starts each problem from the answer
        that this inverse gives.
    backend : {"auto", "numpy", "numba"}, default="auto"
        What does the arithmetic. "auto" is numpy until the process has met enough work to repay
        loading numba.

    See Also
    --------
    hypergraph_ssl.plan : The solver's own plan for a problem.
    """

    stages: tuple[Stage, ...]
    probe_tolerance: float | None = None
    stores_inverse: bool = False
    backend: BackendName = "auto"

    def __post_init__(self) -> None:
        object.__setattr__(self, "stages", tuple(self.stages))
        if not self.stages or not all(isinstance(stage, Stage) for stage in self.stages):
            raise TypeError(f"stages must list one or more Stage objects, not {self.stages!r}.")
        if self.probe_tolerance is not None:
            check_positive(self.probe_tolerance, "probe_tolerance")
        check_choice(self.backend, "backend", *BACKENDS)

    def __str__(self) -> str:
        stages = "".join(f"        {stage},\n" for stage in self.stages)
        return (
            f"Plan(\n    stages=(\n{stages}    ),\n"
            f"    probe_tolerance={self.probe_tolerance},\n"
            f"    stores_inverse={self.stores_inverse},\n"
            f"    backend={self.backend!r},\n)"
        )
