"""The incidence matrix as an UpSet plot."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.core.types import Selection
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.plot.canvas import axes, inches_of, literal
from hypergraph_ssl.plot.colors import NEUTRAL_COLOR, Palette
from hypergraph_ssl.plot.legends import RING_WIDTH, Legend
from hypergraph_ssl.plot.marks import EdgeMarks, NodeMarks
from hypergraph_ssl.plot.styles import Names, Style
from hypergraph_ssl.plot.subject import Drawable, Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

_NAME_ALL_UP_TO = 60  # rows or columns
_CELL_INCHES = 0.24
_MAX_GRID_INCHES = (11, 9)
_MARGIN_INCHES = 1.4  # for the bars and their axes
_BAR_INCHES = 0.7
_GAP_INCHES = 0.1
_DOT_DIAMETERS = (1.5, 9)  # in points, the least and the most
_DOT_SHARES = (0.9, 0.6)  # the most that a dot takes of its cell's width and height
_STRIPE_COLOR = "0.955"
_MIN_SPACED_POINTS = 4  # Smaller cells have no stripes, and no room between their bars.
_LETTER_POINTS = 5.5  # about the width of a letter in a name


def incidence(
    hypergraph: Drawable,
    labels: Labelling | Style | None = None,
    *,
    scores: Style | None = None,
    given: Selection | None = None,
    names: Names | None = None,
    node_color: Style | None = None,
    node_palette: Palette | None = None,
    edge_names: Names | None = None,
    edge_color: Style | None = None,
    edge_width: Style | None = None,
    edge_palette: Palette | None = None,
    bars: Style | None = None,
    sort: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a row for each node and a column for each hyperedge, with a dot for each member.

    This is an UpSet plot. Bars above the columns show the hyperedges' weights or sizes, and bars
    beside the rows the nodes' degrees. In a directed hyperedge, the tail's dots are hollow.

    Parameters
    ----------
    hypergraph : Hypergraph or DiHypergraph
        Of at most 2,000 nodes and 20,000 hyperedges.
    labels : Labelling or style, optional
        Classes to colour the nodes by.
    scores, given, names : object, optional
        As in `plot.hypergraph`.
    node_color, node_palette : object, optional
        As in `plot.hypergraph`.
    edge_names, edge_color, edge_width, edge_palette : object, optional
        As in `plot.hypergraph`. By default the ids of up to 60 rows or columns are written.
    bars : style, optional
        The heights of the bars above the columns; by default the weights, or the sizes if all
        weights are equal.
    sort : bool, default=True
        Whether to order the rows by class and falling degree, and the columns by falling bar and
        then by their rows. Otherwise both keep the hypergraph's order.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the dots. Its ``child_axes`` have the bars.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["ann", "bo"], ["bo", "cy", "di"], ["ann", "bo"]])
    >>> ax = hs.plot.incidence(H.merge_duplicates())
    """
    subject = Subject(hypergraph)
    if names is None:
        names = len(subject.nodes) <= _NAME_ALL_UP_TO
    if edge_names is None:
        edge_names = len(subject.edges) <= _NAME_ALL_UP_TO
    nodes = NodeMarks(subject, labels, scores, given, names, node_color, None, node_palette)
    edges = EdgeMarks(subject, nodes, edge_names, edge_color, edge_width, edge_palette, vary=False)
    heights = _default_heights(subject) if bars is None else subject.edges.amounts(bars, "bars")
    grid = _Grid(subject, nodes, edges, heights.fillna(0), sort, ax)
    grid.draw_lines()
    grid.draw_dots()
    grid.draw_bars()
    return grid.finish()


class _Grid:
    """An UpSet plot under way. A node's row is its y, and a hyperedge's column its x."""

    def __init__(
        self,
        subject: Subject,
        nodes: NodeMarks,
        edges: EdgeMarks,
        heights: pd.Series,
        sort: bool,
        ax: Axes | None,
    ) -> None:
        self.subject = subject
        self.nodes = nodes
        self.edges = edges
        self.heights = heights
        self.by_edge = subject.hypergraph.by_edge
        self.degrees = subject.hypergraph.degrees()
        self.rows = np.arange(len(subject.nodes))
        self.columns = np.arange(len(subject.edges))
        if sort:
            self.rows = _sorted_rows(self.degrees, nodes.coloring.codes)
            self.columns = _sorted_columns(self.by_edge, self.rows, heights.to_numpy())
        self.shape = np.maximum([len(self.columns), len(self.rows)], 1)
        inches = np.clip(_CELL_INCHES * self.shape, 1.5, _MAX_GRID_INCHES)
        self.legend = Legend((inches if ax is None else inches_of(ax))[1])
        if subject.is_directed:
            self.legend.add_dot("tail", "white", NEUTRAL_COLOR)
            self.legend.add_dot("head", NEUTRAL_COLOR)
        nodes.explain(self.legend)
        edges.explain(self.legend)
        if ax is not None:
            _leave_room(ax, _GAP_INCHES + _BAR_INCHES + self.legend.inches() * (1, 0))
            inches = inches_of(ax)
        self.cell_points = 72 * inches / self.shape
        self.ax = axes(ax, tuple(inches + self._margins()))

    def draw_lines(self) -> None:
        """Join each hyperedge's first and last row."""
        filled = np.flatnonzero(self.by_edge.lengths())
        rows, starts = self.rows[self.by_edge.indices], self.by_edge.offsets[filled]
        thinning = min(self.cell_points[0] / 8, 1)  # Narrow columns have thinner lines.
        self.ax.vlines(
            self.columns[filled],
            np.minimum.reduceat(rows, starts),
            np.maximum.reduceat(rows, starts),
            colors=self.edges.coloring.rgba[filled].tolist(),
            linewidths=self.edges.sizing.sizes[filled] * thinning,
        )

    def draw_dots(self) -> None:
        """A dot has its node's colour, or else its hyperedge's."""
        owners, members = self.by_edge.entry_rows(), self.by_edge.indices
        x, y = self.columns[owners], self.rows[members]
        colors = self.edges.coloring.rgba[owners]
        if self.nodes.coloring.has_value.any():
            colors = self.nodes.coloring.rgba[members]
        diameter = np.clip((_DOT_SHARES * self.cell_points).min(), *_DOT_DIAMETERS)
        areas = np.full(len(members), diameter**2)
        is_tail, is_given = self.subject.in_tail, self.nodes.is_given[members]
        rim_width = min(RING_WIDTH, diameter / 5)
        self.ax.scatter(
            x,
            y,
            s=areas,
            c=np.where(is_tail[:, None], 1.0, colors),
            edgecolors=np.where(is_given[:, None], (0, 0, 0, 1), colors).tolist(),
            linewidths=rim_width * (is_tail | is_given),
            zorder=3,
        )
        both = is_tail & self.subject.in_head
        if both.any():
            self.ax.scatter(x[both], y[both], areas[both] / 4, colors[both], lw=0, zorder=3)

    def draw_bars(self) -> None:
        """Draw the bars above the columns and beside the rows, each in Axes of their own."""
        from matplotlib.transforms import ScaledTranslation, blended_transform_factory

        # The bars' lengths are in inches, so that the figure's layout can leave room for them.
        ax = self.ax
        to_corner = ScaledTranslation(1, 1, ax.transAxes)  # type: ignore[arg-type]
        from_corner = ax.figure.dpi_scale_trans + to_corner
        upwards = blended_transform_factory(ax.transAxes, from_corner)
        sideways = blended_transform_factory(from_corner, ax.transAxes)
        above = ax.inset_axes((0, _GAP_INCHES, 1, _BAR_INCHES), transform=upwards, sharex=ax)
        beside = ax.inset_axes((_GAP_INCHES, 0, _BAR_INCHES, 1), transform=sideways, sharey=ax)
        is_wide, is_high = self.cell_points > _MIN_SPACED_POINTS
        edge_bars = _rectangles(self.columns, self.heights.to_numpy(), is_wide)
        node_bars = _rectangles(self.rows, self.degrees, is_high)[..., ::-1]
        _draw_bars(above, above.yaxis, edge_bars, self.edges.coloring.rgba, self.heights.name)
        _draw_bars(beside, beside.xaxis, node_bars, self.nodes.coloring.rgba, "degree")
        above.set_ylim(0, self.heights.to_numpy().max(initial=0) or 1)
        beside.set_xlim(0, self.degrees.max(initial=1))
        above.xaxis.set_visible(False)
        beside.yaxis.set_visible(False)
        above.spines["left"].set_visible(True)
        beside.spines["bottom"].set_visible(True)

    def finish(self) -> Axes:
        """Name the rows and columns, and explain the marks."""
        ax = self.ax
        n_columns, n_rows = self.shape
        if self.cell_points[1] > _MIN_SPACED_POINTS:
            for row in range(0, len(self.rows), 2):
                ax.axhspan(row - 0.5, row + 0.5, color=_STRIPE_COLOR, linewidth=0, zorder=0)
        column_names = list(map(literal, self.edges.names.values()))
        longest = max(map(len, column_names), default=0)
        rotation = 90 if longest * _LETTER_POINTS > self.cell_points[0] else 0
        ax.set_xticks(self.columns[list(self.edges.names)], column_names, rotation=rotation)
        ax.set_yticks(self.rows[list(self.nodes.names)], map(literal, self.nodes.names.values()))
        ax.set(xlim=(-0.5, n_columns - 0.5), ylim=(n_rows - 0.5, -0.5))
        if not column_names:
            ax.set_xlabel(f"{len(self.columns):,} hyperedges", size=8)
        if not self.nodes.names:
            ax.set_ylabel(f"{len(self.rows):,} nodes", size=8)
        ax.tick_params(length=0, labelsize=8)
        ax.spines[:].set_visible(False)
        self.legend.draw(ax, _GAP_INCHES + _BAR_INCHES)
        return ax

    def _margins(self) -> np.ndarray:
        """The width and the height, in inches, of all that lies around the grid."""
        names = [self.nodes.names.values(), self.edges.names.values()]
        letters = np.array(
            [max((len(literal(name)) for name in each), default=0) for each in names]
        )
        margins = _MARGIN_INCHES + letters * _LETTER_POINTS / 72
        return margins + self.legend.inches()


def _leave_room(ax: Axes, inches: np.ndarray) -> None:
    """Shrink a user's Axes, as a colour bar does, unless the figure's layout will."""
    figure = ax.get_figure(root=True)
    if figure is not None and figure.get_layout_engine() is None:
        box = ax.get_position()
        shares = np.maximum(1 - inches / inches_of(ax), 0.5)
        ax.set_position((box.x0, box.y0, *(box.size * shares)))


def _default_heights(subject: Subject) -> pd.Series:
    weights = pd.Series(subject.hypergraph.weights, name="weight")
    return weights if weights.nunique() > 1 else pd.Series(subject.hypergraph.sizes(), name="size")


def _sorted_rows(degrees: np.ndarray, codes: np.ndarray | None) -> np.ndarray:
    """Each node's row: by class, with those that have none last, and then by falling degree."""
    keys = [-degrees] if codes is None else [-degrees, codes, codes < 0]
    return np.argsort(np.lexsort(keys))


def _sorted_columns(by_edge: CSR, rows: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Each hyperedge's column: by falling height, and then by its members' rows."""
    keys = [(-height, sorted(rows[by_edge[edge]].tolist())) for edge, height in enumerate(heights)]
    return np.argsort(sorted(range(len(keys)), key=keys.__getitem__))


def _rectangles(places: np.ndarray, heights: np.ndarray, spaced: bool) -> np.ndarray:
    """The corners of upright bars."""
    x = places[:, None] + np.array([-1, -1, 1, 1]) * (0.35 if spaced else 0.5)
    return np.stack([x, heights[:, None] * np.array([0, 1, 1, 0])], axis=-1)


def _draw_bars(
    ax: Axes, value_axis: Axis, corners: np.ndarray, colors: np.ndarray, title: Hashable
) -> None:
    """One collection draws thousands of bars at once."""
    from matplotlib.collections import PolyCollection
    from matplotlib.ticker import MaxNLocator

    # Smoothed edges would make bars that are thinner than a pixel fade.
    bars = PolyCollection(list(corners), facecolors=colors, linewidths=0, antialiaseds=False)
    ax.add_collection(bars, autolim=False)
    value_axis.set_major_locator(MaxNLocator(2, integer=True))
    value_axis.set_label_text("" if title is None else literal(title), size=8)
    ax.tick_params(labelsize=8)
    ax.spines[:].set_visible(False)
