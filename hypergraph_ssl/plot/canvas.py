"""What all pictures share: their Axes, colours and text."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from hypergraph_ssl._utils.optional import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CHART_INCHES = (5.5, 4)
_MAX_CHARACTERS = 30  # A longer name would crowd out the picture.
_TAB20_GREY = 14  # The colour map has pairs of a dark and a light shade; this is the dark grey.
_GOLDEN_STEP = 0.618034  # Its multiples, less their whole parts, spread evenly over 0 to 1.


def axes(ax: Axes | None, inches: tuple[float, float] = _CHART_INCHES) -> Axes:
    """The given Axes, or those of a new figure of this width and height."""
    if ax is not None:
        return ax
    _, new = require("matplotlib.pyplot", "plot").subplots(figsize=inches, layout="constrained")
    return new


def inches_of(ax: Axes) -> np.ndarray:
    """The width and height of Axes."""
    return np.array(ax.bbox.size) / ax.figure.dpi


def palette(count: int) -> np.ndarray:
    """Distinct RGBA colours. Grey is not among them, since it stands for no label."""
    colormaps = require("matplotlib", "plot").colormaps
    dark = [shade for shade in range(0, 20, 2) if shade != _TAB20_GREY]
    shades = np.array(dark + [shade + 1 for shade in dark])
    if count <= len(shades):
        return colormaps["tab20"](shades[:count])
    # The two ends of this colour map are nearly black, so they are left out.
    return colormaps["turbo"](0.05 + 0.9 * (np.arange(count) * _GOLDEN_STEP % 1))


def literal(value: object) -> str:
    """A user's value as short text in which matplotlib sees no formula."""
    text = str(value)
    if len(text) > _MAX_CHARACTERS:
        text = text[:_MAX_CHARACTERS] + "…"
    return text.replace("$", r"\$")
