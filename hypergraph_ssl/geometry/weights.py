"""Kernels η, which turn a distance over a length scale into a weight."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

# "gaussian", "indicator", or a function of an array of t = distance / length scale.
Kernel: TypeAlias = str | Callable[[np.ndarray], ArrayLike]

KernelFunction: TypeAlias = Callable[[np.ndarray], np.ndarray]


def _gaussian(t: np.ndarray) -> np.ndarray:
    return np.exp(-4 * t * t)


_NAMED_KERNELS: dict[str, KernelFunction] = {"gaussian": _gaussian, "indicator": np.ones_like}


def as_kernel(kernel: Kernel) -> KernelFunction:
    """A function of arrays of t in [0, 1], whose values are finite and not negative."""
    if callable(kernel):
        return partial(_checked_weights, kernel)
    if isinstance(kernel, str) and kernel in _NAMED_KERNELS:
        return _NAMED_KERNELS[kernel]
    raise ValueError(f"kernel must be 'gaussian', 'indicator' or a function, not {kernel!r}.")


def _checked_weights(kernel: Callable[[np.ndarray], ArrayLike], t: np.ndarray) -> np.ndarray:
    """The values of a user's kernel, which may give one constant for all of t."""
    try:
        weights = np.array(np.broadcast_to(kernel(t), t.shape), float)
    except (TypeError, ValueError) as error:
        raise TypeError(
            "The kernel must map an array of distances to an array of weights. "
            "Wrap a function of one number in numpy.vectorize(..., otypes=[float])."
        ) from error
    is_valid = np.isfinite(weights) & (weights >= 0)
    if not is_valid.all():
        first_invalid = is_valid.argmin()
        raise ValueError(
            f"The kernel gives {weights.flat[first_invalid]} at {t.flat[first_invalid]:.6g}, "
            "but weights must be finite and not negative."
        )
    return weights
