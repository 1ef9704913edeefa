"""The ways in which solving can fail."""

UNBOUNDED = (
    "The problem is unbounded: the linear term falls for ever along a direction that costs no "
    "energy. Fix a value, or add a soft target or a constraint, in that component."
)


class ConvergenceError(RuntimeError):
    """A solve did not reach its tolerance."""


class NotApplicable(Exception):
    """A preconditioner does not suit this system, so the solver goes on to the next stage."""
