"""Loops that are written once: Python runs them on small input, and numba on large."""

from collections.abc import Callable
from typing import Any

COMPILE_FROM = 30_000  # steps of a loop; Python takes some tens of milliseconds over them

_kernels: dict[Callable[..., Any], Callable[..., Any]] = {}


def compiled(loop: Callable[..., Any], steps: float) -> Callable[..., Any]:
    """The loop as a kernel, unless it is too short to be worth the wait for one."""
    if steps >= COMPILE_FROM and loop not in _kernels:
        from hypergraph_ssl.solvers.jit import kernel

        _kernels[loop] = kernel(loop)
    return _kernels.get(loop, loop)
