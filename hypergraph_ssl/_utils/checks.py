"""Checks of single arguments."""

import numpy as np

from hypergraph_ssl._utils.arrays import unwrap


def check_count(value: object, name: str, least: int = 1) -> int:
    """An argument that must be a whole number of at least ``least``."""
    value = unwrap(value)
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be one whole number, not {value!r}.")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return int(value)


def check_positive(value: object, name: str) -> float:
    """An argument that must be a positive, finite number."""
    value = unwrap(value)
    if isinstance(value, bool) or not isinstance(value, int | float | np.integer | np.floating):
        raise TypeError(f"{name} must be one number, not {value!r}.")
    if not 0 < value < np.inf:
        raise ValueError(f"{name} must be positive and finite, not {value}.")
    return float(value)


def check_tolerance(tol: float) -> float:
    """A relative tolerance."""
    if not 0 < tol < 1:
        raise ValueError(f"tol must lie between 0 and 1, not {tol}.")
    return float(tol)


def check_choice(value: object, name: str, *choices: str) -> None:
    """Refuse an argument that is none of its choices."""
    if not isinstance(value, str) or value not in choices:
        listed = ", ".join(map(repr, choices[:-1]))
        raise ValueError(f"{name} must be {listed} or {choices[-1]!r}, not {value!r}.")
