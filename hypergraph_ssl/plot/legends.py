"""What explains a picture: one legend beside it, in sections, and colour bars below it."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

import numpy as np

from hypergraph_ssl.plot.canvas import literal
from hypergraph_ssl.plot.colors import MISSING_COLOR, NEUTRAL_COLOR, Coloring
from hypergraph_ssl.plot.sizes import Sizing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D
    from matplotlib.typing import ColorType

RING_WIDTH = 1.6  # in points, around a given node
_DOT_DIAMETER = 9
_STROKE_WIDTH = 3
_MAX_CATEGORIES = 18
_ROW_POINTS = 15.5  # The height of a row in the default font.
_USABLE_HEIGHT = 0.95  # of the figure


class Legend:
    """Collects the keys to colours and sizes, and then draws them."""

    def __init__(self) -> None:
        self._handles: list[Line2D] = []
        self._texts: list[str] = []
        self._headings: list[int] = []
        self._bars: list[Coloring] = []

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

    def add_colors(self, coloring: Coloring, gap_text: str, *, as_lines: bool = False) -> None:
        """A colour bar for numbers, or a section for categories."""
        if coloring.scale is not None:
            self._bars.append(coloring)
        if not coloring.categories:
            return
        add = self.add_line if as_lines else self.add_dot
        self._start_section(coloring.title)
        for category, color in coloring.categories[:_MAX_CATEGORIES]:
            add(literal(category), tuple(color))
        n_unlisted = len(coloring.categories) - _MAX_CATEGORIES
        if n_unlisted > 0:
            self._add(f"… {n_unlisted:,} more", linestyle="")
        if not coloring.has_value.all():
            add(gap_text, MISSING_COLOR)

    def add_sizes(self, sizing: Sizing, *, as_lines: bool = False) -> None:
        """A section with some values at their sizes."""
        if len(sizing.samples) < 2:  # One size has nothing to be compared with.
            return
        self._start_section(sizing.title)
        for value, size in sizing.samples:
            text = f"{value:,.0f}" if 1e3 <= value < 1e9 else f"{value:.3g}"
            if as_lines:
                self.add_line(text, NEUTRAL_COLOR, size)
            else:
                self.add_dot(text, NEUTRAL_COLOR, "none", size**0.5)

    def draw(self, ax: Axes, left: float = 1) -> None:
        """The legend starts at ``left``, in widths of the Axes."""
        for bar in self._bars:
            assert bar.scale is not None
            title = "" if bar.title is None else literal(bar.title)
            ax.figure.colorbar(
                bar.scale, ax=ax, label=title, location="bottom", shrink=0.5, pad=0.02
            )
        if not self._texts:
            return
        height = _USABLE_HEIGHT * ax.figure.bbox.height * 72 / ax.figure.dpi
        legend = ax.legend(
            self._handles,
            self._texts,
            loc="upper left",
            bbox_to_anchor=(left, 1),
            frameon=False,
            ncols=int(np.ceil(len(self._texts) * _ROW_POINTS / height)),
        )
        for row in self._headings:
            legend.get_texts()[row].set_fontweight("bold")

    def _start_section(self, title: Hashable) -> None:
        """A heading, or without one a gap after the section before."""
        if title is not None or self._texts:
            self._headings.append(len(self._texts))
            self._add("" if title is None else literal(title), linestyle="")

    def _add(self, text: str, **look: Any) -> None:
        from matplotlib.lines import Line2D

        self._handles.append(Line2D([], [], **look))
        self._texts.append(text)
