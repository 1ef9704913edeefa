"""The one way in which this library compiles a function. Importing it loads numba."""

import contextlib
import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import ParamSpec, TypeVar

import numba

P = ParamSpec("P")
T = TypeVar("T")

_PACKAGE = __name__.partition(".")[0]


def kernel(function: Callable[P, T]) -> Callable[P, T]:
    """Compile a serial function that releases the GIL, for `threads.run` to spread.

    numba's own ``parallel=True`` survives neither a fork nor concurrent callers.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    # Without the sources or a writable directory, each process compiles for itself.
    with contextlib.suppress(OSError, RuntimeError):
        # numba renews its cache only when the function's own file changes, although code from
        # other files is compiled in. It names the cache after the function, so the name is our key.
        function.__qualname__ = f"{function.__name__}_{_fingerprint(function.__module__)}"
        compiled.enable_caching()
    return compiled


@cache
def _fingerprint(module_name: str) -> str:
    """A digest of a module's constants, and of the files of ours that its names come from."""
    names = vars(sys.modules[module_name])
    constants = {name: value for name, value in names.items() if isinstance(value, int | float)}
    digest = hashlib.sha256(repr(constants).encode())
    for value in list(names.values()):
        origin = inspect.getmodule(value)
        if origin and origin.__name__.startswith(_PACKAGE) and origin.__name__ != module_name:
            digest.update(Path(inspect.getfile(origin)).read_bytes())
    return digest.hexdigest()[:12]
