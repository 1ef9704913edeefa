"""What explains a picture: one legend beside it, in sections, and colour bars below it."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from hypergraph_ssl.plot.canvas import literal
from hypergraph_ssl.plot.colors import MISSING_COLOR, NEUTRAL_COLOR, Coloring
from hypergraph_ssl.plot.sizes import Sizing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.cm import ScalarMappable
    from matplotlib.lines import Line2D
    from matplotlib.typing import ColorType

RING_WIDTH = 1.6  # in points, around a given node
_DOT_DIAMETER = 9
_STROKE_WIDTH = 3
_MAX_CATEGORIES = 18
_MIN_ROWS = 6

# These are the room that the parts of the legend take, and a colour bar.
_ROW_INCHES = 0.225
_HANDLE_INCHES = 0.7
_LETTER_INCHES = 0.08
_BAR_INCHES = 0.65


class Legend:
    """Collects the keys to colours and sizes, and then draws them."""

    def __init__(self, height_inches: float) -> None:
        self._max_rows = max(int(height_inches / _ROW_INCHES), _MIN_ROWS)
        self._handles: list[Line2D] = []
        self._texts: list[str] = []
        self._headings: list[int] = []
        self._bars: list[tuple[ScalarMappable, str]] = []

    def add_dot(
        self, text: str, face: ColorType, rim: ColorType = "white", diameter: float = _DOT_DIAMETER
    ) -> None:
        self._add(
            text,
            linestyle="",
            marker="o",
            markersize=diameter,
            markerfacecolor=face,
            markeredgecolor=rim,
            markeredgewidth=RING_WIDTH,
        )

    def add_line(self, text: str, color: ColorType, width: float = _STROKE_WIDTH) -> None:
        self._add(text, color=color, linewidth=width)

    def add_colors(self, coloring: Coloring, gap_text: str, *, of_edges: bool = False) -> None:
        """A colour bar for numbers, or a section for categories."""
        if coloring.scale is not None:
            title = "" if coloring.title is None else literal(coloring.title)
            self._bars.append((coloring.scale, f"hyperedge {title}".strip() if of_edges else title))
        if not coloring.categories:
            return
        add = self.add_line if of_edges else self.add_dot
        self._start_section(coloring.title)
        for category, color in coloring.categories[:_MAX_CATEGORIES]:
            add(literal(category), tuple(color))
        n_unlisted = len(coloring.categories) - _MAX_CATEGORIES
        if n_unlisted > 0:
            self._add(f"… {n_unlisted:,} more", linestyle="")
        if not coloring.has_value.all():
            add(gap_text, MISSING_COLOR)

    def add_sizes(self, sizing: Sizing, *, of_edges: bool = False) -> None:
        """A section with some values at their sizes."""
        if len(sizing.samples) < 2:  # One size has nothing to be compared with.
            return
        self._start_section(sizing.title)
        for value, size in sizing.samples:
            text = f"{value:,.0f}" if 1e3 <= value < 1e9 else f"{value:.3g}"
            if of_edges:
                self.add_line(text, NEUTRAL_COLOR, size)
            else:
                self.add_dot(text, NEUTRAL_COLOR, "none", size**0.5)

    def inches(self) -> np.ndarray:
        """About the width of the legend, and the height of the colour bars."""
        column = _HANDLE_INCHES + _LETTER_INCHES * max(map(len, self._texts), default=0)
        return np.array([self._n_columns() * column, len(self._bars) * _BAR_INCHES])

    def draw(self, ax: Axes, gap_inches: float = 0) -> None:
        """Draw the colour bars below the Axes, and the legend at this distance to their right."""
        from matplotlib.transforms import ScaledTranslation

        for scale, title in reversed(self._bars):  # A later bar goes above the earlier ones.
            ax.figure.colorbar(scale, ax=ax, label=title, location="bottom", shrink=0.5, pad=0.02)
        if not self._texts:
            return
        legend = ax.legend(
            self._handles,
            self._texts,
            loc="upper left",
            bbox_to_anchor=(1, 1),
            bbox_transform=ax.transAxes
            + ScaledTranslation(gap_inches, 0, ax.figure.dpi_scale_trans),
            frameon=False,
            ncols=self._n_columns(),
        )
        for row in self._headings:
            legend.get_texts()[row].set_fontweight("bold")

    def _n_columns(self) -> int:
        return math.ceil(len(self._texts) / self._max_rows)

    def _start_section(self, title: Hashable) -> None:
        """A heading, or without one a gap after the section before."""
        if title is not None or self._texts:
            self._headings.append(len(self._texts))
            self._add("" if title is None else literal(title), linestyle="")

    def _add(self, text: str, **look: Any) -> None:
        from matplotlib.lines import Line2D

        self._handles.append(Line2D([], [], **look))
        self._texts.append(text)
