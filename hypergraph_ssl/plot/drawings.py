"""Pictures of a hypergraph itself. The numbers that shape them were chosen by their look."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull, KDTree

from hypergraph_ssl._utils.types import NodeValues
from hypergraph_ssl.analysis.classes import NodeClasses
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.core.types import Selection
from hypergraph_ssl.learning.labelling import Labelling
from hypergraph_ssl.plot.canvas import axes, palette
from hypergraph_ssl.plot.marks import NEUTRAL_COLOR, Marks, Names
from hypergraph_ssl.plot.placement import check_size, checked_positions, layout

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_N_DIRECTIONS = 32
_ANGLES = 2 * np.pi * np.arange(_N_DIRECTIONS) / _N_DIRECTIONS
_UNIT_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DIRECTION_STRIDE = 13  # This visits every direction, and successive ones lie far apart.
_N_EDGE_COLORS = 9  # These are the palette's dark shades.

# Both are shares of the usual distance between neighbouring nodes.
_SQUARE_CLEARANCE = 0.3
_SQUARE_SIDESTEP = 0.4


def hypergraph(
    hypergraph: Hypergraph,
    labels: Labelling | NodeClasses | None = None,
    *,
    scores: NodeValues | None = None,
    given: Selection | None = None,
    positions: NodeValues | None = None,
    names: Names | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the nodes, with a hull around each hyperedge; heavier ones have thicker rims.

    Whatever is given by id may hold other nodes too, so a part can show a whole's results.

    Parameters
    ----------
    hypergraph : Hypergraph
        Of at most 2,000 nodes and 5,000 hyperedges.
    labels : Labelling, mapping or Series by id, or array-like of shape (n_nodes,), optional
        Classes to colour by.
    scores : mapping or Series by id, or array-like of shape (n_nodes,), optional
        Numbers to colour by instead.
    given : iterable of ids, mask, or labels by id, optional
        The nodes to mark with a black ring; by default a `Labelling`'s given nodes.
    positions : DataFrame or mapping by id, or array-like of shape (n_nodes, 2), optional
        Two coordinates for each node; by default those of `layout`.
    names : bool, iterable of ids, or mapping or Series by id, optional
        Whether to write the ids, or which, or the texts to write instead. By default the ids
        are written for up to 50 nodes.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the picture.

    See Also
    --------
    bipartite : An exact picture. A hull is convex, so it may cover a node that is no member.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["ann", "bo", "cy"], ["cy", "di"]])
    >>> ax = hs.plot.hypergraph(H, {"ann": "biology", "di": "physics"})
    """
    check_size(hypergraph)
    drawing = _Drawing(hypergraph, Marks(hypergraph, labels, scores, given, names), positions, ax)
    drawing.draw_hulls()
    return drawing.finish()


def bipartite(
    hypergraph: Hypergraph,
    labels: Labelling | NodeClasses | None = None,
    *,
    scores: NodeValues | None = None,
    given: Selection | None = None,
    positions: NodeValues | None = None,
    names: Names | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each hyperedge as a square with a line to each member. Empty ones are left out.

    The arguments are those of `plot.hypergraph`.

    Parameters
    ----------
    hypergraph : Hypergraph
        Of at most 2,000 nodes and 5,000 hyperedges.
    labels : Labelling, mapping or Series by id, or array-like of shape (n_nodes,), optional
        Classes to colour by.
    scores : mapping or Series by id, or array-like of shape (n_nodes,), optional
        Numbers to colour by instead.
    given : iterable of ids, mask, or labels by id, optional
        The nodes to mark with a black ring; by default a `Labelling`'s given nodes.
    positions : DataFrame or mapping by id, or array-like of shape (n_nodes, 2), optional
        Two coordinates for each node; by default those of `layout`.
    names : bool, iterable of ids, or mapping or Series by id, optional
        Whether to write the ids, or which, or the texts to write instead. By default the ids
        are written for up to 50 nodes.
    ax : matplotlib.axes.Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib.axes.Axes
        The Axes with the picture.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> ax = hs.plot.bipartite(hs.Hypergraph([["ann", "bo", "cy"], ["cy", "di"]]))
    """
    check_size(hypergraph)
    drawing = _Drawing(hypergraph, Marks(hypergraph, labels, scores, given, names), positions, ax)
    drawing.draw_stars()
    return drawing.finish()


class _Drawing:
    """A picture under way: first the hyperedges in one of two styles, and then the nodes."""

    def __init__(
        self, hypergraph: Hypergraph, marks: Marks, positions: NodeValues | None, ax: Axes | None
    ) -> None:
        self.hypergraph = hypergraph
        self.marks = marks
        if positions is None:
            positions = layout(hypergraph)
        self.points = checked_positions(positions, hypergraph.nodes)
        self.spacing = _usual_spacing(self.points)
        # With more nodes, the figure grows and the markers shrink, each between two limits.
        n_nodes = hypergraph.n_nodes
        inches = float(np.clip(4.5 + 0.33 * n_nodes**0.5, 5, 14))
        self.node_area = float(np.clip(700 / max(n_nodes, 1) ** 0.5, 10, 110))
        self.ax = axes(ax, (inches, 0.72 * inches))

    def draw_hulls(self) -> None:
        """Draw each hyperedge as a rounded outline around its members."""
        from matplotlib.collections import PolyCollection

        sizes = self.hypergraph.sizes()
        largest_first = np.argsort(-sizes, kind="stable")  # So the small ones end up on top.
        edges = largest_first[sizes[largest_first] > 0]
        # Margins differ by size and by number, which keeps apart the rims around a shared node.
        margins = self.spacing * (
            0.26 + 0.05 * np.log2(sizes[edges]).clip(max=3) + 0.03 * (edges % 3)
        )
        hulls = [
            _rounded_hull(self.points[self.hypergraph.by_edge[edge]], margin)
            for edge, margin in zip(edges, margins, strict=True)
        ]
        # The more hulls lie on one node, the fainter each is.
        mean_degree = max(sizes.sum() / max(len(self.points), 1), 1)
        face_alpha = max(0.2 / mean_degree, 0.004)
        rim_alpha = min(1.2 / mean_degree, 0.7) + 0.05
        colors = self._edge_colors()[edges]
        self.ax.add_collection(
            PolyCollection(
                hulls,
                facecolors=colors * (1, 1, 1, face_alpha),
                edgecolors=colors * (1, 1, 1, rim_alpha),
                linewidths=self._line_widths()[edges],
            )
        )

    def draw_stars(self) -> None:
        """Draw each hyperedge as a square with a line to each member."""
        from matplotlib.collections import LineCollection

        by_edge = self.hypergraph.by_edge
        owners = by_edge.entry_rows()
        centres = self._square_centres()
        spokes = list(np.stack([centres[owners], self.points[by_edge.indices]], axis=1))
        alpha = float(np.clip(600 / max(len(spokes), 1), 0.1, 0.6))  # Many lines are fainter.
        self.ax.add_collection(
            LineCollection(
                spokes,
                colors=self._edge_colors()[owners],
                linewidths=self._line_widths()[owners],
                alpha=alpha,
            )
        )
        x, y = centres[by_edge.lengths() > 0].T
        self.ax.scatter(x, y, s=self.node_area / 3, marker="s", c="0.3", linewidths=0, zorder=2.5)

    def finish(self) -> Axes:
        """Draw the nodes on top, and fit the Axes to the picture."""
        self.marks.draw(self.ax, self.points, self.node_area)
        self.ax.set_aspect("equal", adjustable="datalim")
        self.ax.margins(0.03)
        self.ax.set_axis_off()
        return self.ax

    def _square_centres(self) -> np.ndarray:
        """The mean of each hyperedge's members, moved aside if a node or a square lies there."""
        members = self.hypergraph.by_edge.with_values(None)
        centres = members.to_scipy() @ self.points / np.maximum(members.lengths(), 1)[:, None]
        is_on_square = pd.DataFrame(centres).duplicated(keep=False).to_numpy()
        distances_to_nodes, _ = KDTree(self.points).query(centres)
        is_on_node = distances_to_nodes < _SQUARE_CLEARANCE * self.spacing
        crowded = np.flatnonzero(is_on_square | is_on_node)
        directions = _UNIT_CIRCLE[crowded * _DIRECTION_STRIDE % _N_DIRECTIONS]
        centres[crowded] += _SQUARE_SIDESTEP * self.spacing * directions
        return centres

    def _edge_colors(self) -> np.ndarray:
        """A hyperedge within one class has its colour. If nodes have no colours, they vary."""
        marks = self.marks
        n_edges = self.hypergraph.n_edges
        if marks.scores is None and len(marks.classes) == 0:
            return palette(_N_EDGE_COLORS)[np.arange(n_edges) % _N_EDGE_COLORS]
        colors = np.tile(NEUTRAL_COLOR, (n_edges, 1))
        for edge in range(n_edges):
            codes = marks.codes[self.hypergraph.by_edge[edge]]
            if len(codes) and codes[0] >= 0 and (codes == codes[0]).all():
                colors[edge] = marks.colors[codes[0]]
        return colors

    def _line_widths(self) -> np.ndarray:
        """In points, for each hyperedge. They grow with the square root of its weight."""
        weights = self.hypergraph.weights
        median = np.median(weights[weights > 0]) if weights.any() else 1
        return np.clip(0.8 * np.sqrt(weights / median), 0.2, 3)


def _usual_spacing(points: np.ndarray) -> float:
    """The median distance from a point to the nearest other one."""
    distinct = np.unique(points, axis=0)
    if len(distinct) < 2:
        return 1.0
    distances, _ = KDTree(distinct).query(distinct, 2)  # The nearest is the point itself.
    return float(np.median(distances[:, 1]))


def _rounded_hull(points: np.ndarray, margin: float) -> np.ndarray:
    """The corners of the convex hull of a circle around each point."""
    circles = (points[:, None] + margin * _UNIT_CIRCLE).reshape(-1, 2)
    # Moved to the origin, the circles keep their precision even where coordinates are huge.
    return circles[ConvexHull(circles - circles[0]).vertices]
