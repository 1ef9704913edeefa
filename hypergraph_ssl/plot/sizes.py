"""Values as the areas of markers and the widths of lines."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from hypergraph_ssl._utils.checks import check_positive
from hypergraph_ssl.plot.styles import Items, Style

_N_SAMPLES = 3  # in a legend


@dataclass(frozen=True)
class Sizing:
    """The area or the width of each item, and some values with theirs, for the legend."""

    sizes: np.ndarray
    title: Hashable = None
    samples: list[tuple[float, float]] = field(default_factory=list)

    @classmethod
    def constant(cls, items: Items, style: Style, argument: str, power: int = 1) -> Sizing:
        """The same length for all, or its square."""
        return cls(np.full(len(items), check_positive(style, argument) ** power))

    @classmethod
    def proportional(
        cls, items: Items, style: Style, argument: str, smallest: float, largest: float
    ) -> Sizing:
        """Sizes in proportion to the values, but none so small that it cannot be seen."""
        amounts = items.amounts(style, argument)
        values = amounts.fillna(0).to_numpy()
        if not values.any():
            return cls(np.full(len(items), smallest))

        def size(value: np.ndarray) -> np.ndarray:
            return np.maximum(value / values.max() * largest, smallest)

        samples = _samples(amounts.dropna().to_numpy())
        return cls(size(values), amounts.name, list(zip(samples, size(samples), strict=True)))


def _samples(values: np.ndarray) -> np.ndarray:
    """A few round numbers within the values' range, or the values themselves if they are few."""
    from matplotlib.ticker import MaxNLocator

    distinct = np.unique(values)
    if len(distinct) <= _N_SAMPLES:
        return distinct
    locator = MaxNLocator(2 * _N_SAMPLES, steps=[1, 2, 5, 10], integer=not (distinct % 1).any())
    ticks = np.asarray(locator.tick_values(distinct[0], distinct[-1]))
    ticks = ticks[(ticks >= distinct[0]) & (ticks <= distinct[-1]) & (ticks > 0)]
    return ticks[::2] if len(ticks) > _N_SAMPLES + 1 else ticks
