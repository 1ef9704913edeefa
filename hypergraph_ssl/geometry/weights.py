"""Kernels η, which turn a distance over a length scale into a weight."""

from collections.abc import Callable
from typing import Any

import numpy as np

Kernel = str | Callable[[np.ndarray], Any]

_NAMED: dict[str, Any] = {"gaussian": lambda t: np.exp(-4 * t * t), "indicator": np.ones_like}


def as_kernel(kernel: Kernel) -> Callable[[np.ndarray], np.ndarray]:
    """A function of arrays of t in [0, 1], whose values are finite and not negative."""
    if isinstance(kernel, str) and kernel in _NAMED:
        return _NAMED[kernel]
    if not callable(kernel):
        raise ValueError(f"kernel must be 'gaussian', 'indicator' or a function, not {kernel!r}.")

    def checked(t: np.ndarray) -> np.ndarray:
        try:
            weights = np.array(np.broadcast_to(kernel(t), t.shape), float)
        except (TypeError, ValueError) as error:
            raise TypeError(
                "The kernel must map an array of distances to an array of weights. "
                "Wrap a function of one number in numpy.vectorize(..., otypes=[float])."
            ) from error
        if not (valid := np.isfinite(weights) & (weights >= 0)).all():
            at = valid.argmin()
            raise ValueError(
                f"The kernel gives {weights.flat[at]} at {t.flat[at]:.6g}, "
                "but weights must be finite and not negative."
            )
        return weights

    return checked
