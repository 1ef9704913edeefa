"""Keeping Python's garbage collector out of bulk conversions."""

import contextlib
import gc
from collections.abc import Iterator


@contextlib.contextmanager
def paused_collector() -> Iterator[None]:
    """A context or decorator that turns the cycle collector off while it lasts.

    Code that makes millions of containers would have the collector walk them all, many times.
    """
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
