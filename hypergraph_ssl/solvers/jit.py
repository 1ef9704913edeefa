"""The one way in which this library compiles a function. Importing it loads numba."""

import contextlib
from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a serial function that releases the GIL, for `threads.run` to spread.

    numba's own ``parallel=True`` survives neither a fork nor concurrent callers.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    with contextlib.suppress(RuntimeError):  # no writable directory: compile in each process
        compiled.enable_caching()
    return compiled
