"""The one place that decides whether to compile.

Loading numba and a kernel takes about half a second, and far longer before the kernel is cached
on disk. So work runs uncompiled until it has cost the process that much. Both forms of any work
give the same result, up to rounding.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache
from typing import Literal, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# "eager" does not wait until a kernel has been earned, and "never" runs everything uncompiled.
Policy = Literal["auto", "eager", "never"]

NUMPY_STEP_SECONDS = 1e-9  # one multiplication in numpy or scipy
PYTHON_STEP_SECONDS = 2e-6  # one turn of an inner loop in Python
_LOADING_SECONDS = 0.4
_CALL_SECONDS = 4e-6  # work shorter than this is over before a kernel could be called

_policy: Policy = "auto"
_uncompiled_seconds: defaultdict[Hashable, float] = defaultdict(float)
_helpers: list[Callable[..., object]] = []


def set_policy(policy: Policy) -> Policy:
    """Change when this process compiles, and return the earlier policy."""
    global _policy
    earlier, _policy = _policy, policy
    return earlier


def repays_compiling(seconds: float) -> bool:
    """Whether so much uncompiled work would take longer than loading a kernel."""
    return seconds >= _LOADING_SECONDS


def should_compile(account: Hashable, seconds: float, expected_calls: int = 1) -> bool:
    """Whether to run a kernel for a call that takes ``seconds`` without one. Ask once a call.

    Calls that share their kernels share an ``account``. A "no" charges the call to that account.
    """
    if _policy == "never":
        return False
    is_earned = repays_compiling(_uncompiled_seconds[account] + expected_calls * seconds)
    if is_earned or _policy == "eager":
        _uncompiled_seconds[account] = _LOADING_SECONDS  # the account stays open from now on
        return seconds >= _CALL_SECONDS
    _uncompiled_seconds[account] += seconds
    return False


def compiled(loop: Callable[P, T], steps: float) -> Callable[P, T]:
    """A loop that is written once: as a kernel if that pays for so many steps, or else as it is."""
    return as_kernel(loop) if should_compile(loop, steps * PYTHON_STEP_SECONDS) else loop


def called_by_kernels(helper: Callable[P, T]) -> Callable[P, T]:
    """Mark a plain function that makes no array, so that a loop can call it in both forms."""
    _helpers.append(helper)
    return helper


@cache
def as_kernel(loop: Callable[P, T]) -> Callable[P, T]:
    """The compiled form of a plain loop."""
    from hypergraph_ssl._sparse.jit import kernel, register_helper

    for helper in _helpers:
        register_helper(helper)
    return kernel(loop)
