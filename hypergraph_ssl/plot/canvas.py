"""What all pictures share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from hypergraph_ssl._utils.optional import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CHARACTERS = 30


def axes(ax: Axes | None, size: tuple[float, float] = (5.5, 4)) -> Axes:
    """The given Axes, or those of a new figure of this many inches."""
    if ax is None:
        ax = require("matplotlib.pyplot", "plot").subplots(figsize=size, layout="constrained")[1]
    return ax


def palette(count: int) -> np.ndarray:
    """Distinct RGBA colours. None is grey, which stands for no label."""
    maps = require("matplotlib", "plot").colormaps
    if count > 18:
        return maps["turbo"](0.05 + 0.9 * (np.arange(count) * 0.618034 % 1))
    dark = np.delete(np.arange(0, 20, 2), 7)
    return maps["tab20"](np.concatenate([dark, dark + 1])[:count])


def literal(value: Any) -> str:
    """A user's value as short text in which matplotlib sees no formula."""
    text = str(value)
    return (text if len(text) <= _CHARACTERS else text[:_CHARACTERS] + "…").replace("$", r"\$")
