"""Loops that are written once: Python runs them on small input, and numba on large."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

COMPILE_FROM = 200_000  # steps of one loop in a process; Python takes about 0.3 s over them

_kernels: dict[Callable[..., Any], Callable[..., Any]] = {}
_steps: defaultdict[Callable[..., Any], float] = defaultdict(float)


def compiled(loop: Callable[..., Any], steps: float) -> Callable[..., Any]:
    """The loop as a kernel, once it has had enough to do to be worth the wait for one."""
    _steps[loop] += steps
    if _steps[loop] >= COMPILE_FROM and loop not in _kernels:
        from hypergraph_ssl.solvers.jit import kernel

        _kernels[loop] = kernel(loop)
    return _kernels.get(loop, loop)
