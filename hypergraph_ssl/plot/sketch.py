"""A picture in the plane, under way. The numbers that shape it were chosen by their look."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull, KDTree
from scipy.spatial.distance import cdist

from hypergraph_ssl._utils.types import NodeValues
from hypergraph_ssl.plot.canvas import axes, literal
from hypergraph_ssl.plot.legends import Legend
from hypergraph_ssl.plot.marks import EdgeMarks, NodeMarks
from hypergraph_ssl.plot.placement import checked_positions, layout
from hypergraph_ssl.plot.subject import Subject

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_N_DIRECTIONS = 32
_ANGLES = 2 * np.pi * np.arange(_N_DIRECTIONS) / _N_DIRECTIONS
_UNIT_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DIRECTION_STRIDE = 13  # This visits every direction, and successive ones lie far apart.

# Both are shares of the usual distance between neighbouring nodes.
_SQUARE_CLEARANCE = 0.3
_SQUARE_SIDESTEP = 0.4

_SQUARE_COLOR = (0.3, 0.3, 0.3, 1.0)
_FULL_SQUARES_PER_NODE = 4  # More squares shrink, or they would hide the nodes.
_CROWDED_DEGREE = 12  # Above this mean degree, ink fades further, or it would run together.
_CHOSEN_COLOR_BOOST = 3  # Colours that a user chose must be told apart, so they fade later.
_NAME_PLACES = np.array([0.5, 0.4, 0.6, 0.3, 0.7])[:, None]  # along a line or a side of a hull
_NAME_SHADE = 0.65  # A name is darker than its hyperedge.
_TEXT_ASPECT = (2.0, 1.0)  # A name needs more room sideways than upwards.


class Sketch:
    """First the hyperedges are drawn, as hulls, stars or lines, and then the nodes.

    The methods that draw take a mask of hyperedges.
    """

    def __init__(
        self,
        subject: Subject,
        nodes: NodeMarks,
        edges: EdgeMarks,
        positions: NodeValues | None,
        ax: Axes | None,
    ) -> None:
        self.subject = subject
        self.nodes = nodes
        self.edges = edges
        hypergraph = subject.hypergraph
        self.by_edge = hypergraph.by_edge
        self.sizes = hypergraph.sizes()
        if positions is None:
            positions = layout(hypergraph)
        self.points = checked_positions(positions, hypergraph.nodes)
        self.spacing = _usual_spacing(self.points)
        self.name_places: dict[int, np.ndarray] = {}  # where each name could go, by hyperedge
        inches = float(np.clip(4.5 + 0.33 * hypergraph.n_nodes**0.5, 5, 14))
        self.ax = axes(ax, (inches, 0.72 * inches))

    def pairs(self) -> np.ndarray:
        """The hyperedges that one line or one arrow can show."""
        is_pair = self.sizes == 2
        if self.subject.is_directed:
            owners = self.by_edge.entry_rows()
            for side in self.subject.in_tail, self.subject.in_head:
                is_pair &= np.bincount(owners[side], minlength=len(is_pair)) == 1
        return is_pair

    def draw_hulls(self, is_drawn: np.ndarray) -> None:
        """Draw hyperedges as rounded outlines around their members."""
        from matplotlib.collections import PolyCollection

        edges = self._back_to_front(is_drawn)
        # Margins differ by size and by number, which keeps apart the rims around a shared node.
        margins = self.spacing * (
            0.26 + 0.05 * np.log2(self.sizes[edges]).clip(max=3) + 0.03 * (edges % 3)
        )
        hulls = [
            _rounded_hull(self.points[self.by_edge[edge]], margin)
            for edge, margin in zip(edges, margins, strict=True)
        ]
        # The more hulls lie on one node, the fainter each is.
        mean_degrees = np.maximum(self._rival_incidences() / max(len(self.points), 1), 1)
        face_alphas = np.maximum(0.2 / mean_degrees, 0.004)
        rim_alphas = np.minimum(1.2 * self._boosts() / mean_degrees, 0.7) + 0.05
        rim_alphas *= np.minimum(_CROWDED_DEGREE / mean_degrees, 1) ** 0.5
        self.ax.add_collection(
            PolyCollection(
                hulls,
                facecolors=self._colors(face_alphas)[edges],
                edgecolors=self._colors(rim_alphas)[edges],
                linewidths=self.edges.sizing.sizes[edges],
            )
        )
        for edge, hull in zip(edges, hulls, strict=True):
            if edge in self.edges.names:
                self.name_places[edge] = _places_between(hull, np.roll(hull, 1, axis=0))

    def draw_stars(self, is_drawn: np.ndarray) -> None:
        """Draw hyperedges as squares with a line to each member. Arrows go from tail to head."""
        edges = self._back_to_front(is_drawn)
        centres = self._square_centres()
        crowding = len(edges) / (_FULL_SQUARES_PER_NODE * max(len(self.points), 1))
        area = self.nodes.usual_area / 3 / max(crowding, 1)
        owners = self.by_edge.entry_rows()
        entries = np.flatnonzero(is_drawn[owners])
        entries = entries[np.argsort(self.edges.coloring.has_value[owners[entries]], kind="stable")]
        owners, members = owners[entries], self.by_edge.indices[entries]
        spokes = np.stack([centres[owners], self.points[members]], axis=1)
        self._draw_lines(spokes, owners)
        if self.subject.is_directed:
            out, into = self.subject.in_head[entries], self.subject.in_tail[entries]
            self._draw_heads(spokes[out], owners[out], self.nodes.sizing.sizes[members[out]])
            self._draw_heads(spokes[into, ::-1], owners[into], np.full(into.sum(), 2 * area))
        coloring = self.edges.coloring
        colors = np.where(coloring.has_value.any(), coloring.rgba, _SQUARE_COLOR)
        x, y = centres[edges].T
        self.ax.scatter(x, y, s=area, marker="s", c=colors[edges], linewidths=0, zorder=2.5)
        for edge in self.edges.names:
            if is_drawn[edge] and self.sizes[edge]:
                around = _SQUARE_CLEARANCE * self.spacing * _UNIT_CIRCLE[:: _N_DIRECTIONS // 4]
                self.name_places[edge] = centres[edge] + around[1::2]

    def draw_pairs(self, is_drawn: np.ndarray) -> None:
        """Draw hyperedges of two nodes as lines, or as arrows from tail to head."""
        edges = self._back_to_front(is_drawn)
        if len(edges) == 0:
            return
        entries = self.by_edge.offsets[edges, None] + np.arange(2)
        is_backward = self.subject.in_head[entries[:, 0]]
        entries[is_backward] = entries[is_backward, ::-1]
        ends = self.by_edge.indices[entries]
        segments = self.points[ends]
        self._draw_lines(segments, edges)
        if self.subject.is_directed:
            self._draw_heads(segments, edges, self.nodes.sizing.sizes[ends[:, 1]])
        for edge, segment in zip(edges, segments, strict=True):
            if edge in self.edges.names:
                self.name_places[edge] = _places_between(segment[:1], segment[1:])

    def finish(self) -> Axes:
        """Draw the names and the nodes on top, explain them, and fit the Axes to the picture."""
        self._write_edge_names()
        self.nodes.draw(self.ax, self.points)
        legend = Legend()
        self.nodes.explain(legend)
        self.edges.explain(legend)
        legend.draw(self.ax)
        self.ax.set_aspect("equal", adjustable="datalim")
        self.ax.margins(0.03)
        self.ax.set_axis_off()
        return self.ax

    def _back_to_front(self, is_drawn: np.ndarray) -> np.ndarray:
        """The hyperedges with members. Small ones, and those with a chosen colour, come on top."""
        order = np.lexsort([-self.sizes, self.edges.coloring.has_value])
        return order[(is_drawn & (self.sizes > 0))[order]]

    def _rival_incidences(self) -> np.ndarray:
        """The ink that each hyperedge competes with. A few with a colour stand out of the rest."""
        has_value = self.edges.coloring.has_value
        return np.maximum(np.where(has_value, self.sizes[has_value].sum(), self.sizes.sum()), 1)

    def _boosts(self) -> np.ndarray:
        return np.where(self.edges.coloring.has_value, _CHOSEN_COLOR_BOOST, 1)

    def _colors(self, alphas: np.ndarray) -> np.ndarray:
        rgba = self.edges.coloring.rgba.copy()
        rgba[:, 3] *= alphas
        return rgba

    def _line_colors(self) -> np.ndarray:
        """Many lines are fainter."""
        alphas = np.clip(600 / self._rival_incidences(), 0.1, 0.6)
        return self._colors(np.minimum(alphas * self._boosts() ** 0.5, 1))

    def _draw_lines(self, segments: np.ndarray, owners: np.ndarray) -> None:
        from matplotlib.collections import LineCollection

        widths = self.edges.sizing.sizes[owners]
        colors = self._line_colors()[owners]
        self.ax.add_collection(LineCollection(list(segments), colors=colors, linewidths=widths))

    def _draw_heads(self, segments: np.ndarray, owners: np.ndarray, areas: np.ndarray) -> None:
        """Arrowheads that touch the markers, of these areas, at the segments' ends."""
        from hypergraph_ssl.plot.arrowheads import Arrowheads

        lengths = 0.6 * self.nodes.usual_area**0.5 + 2 * self.edges.sizing.sizes[owners]
        colors = self._line_colors()[owners]
        colors[:, 3] = np.minimum(2 * colors[:, 3], 1)
        heads = Arrowheads(self.ax, segments, areas**0.5 / 2, lengths, colors)
        self.ax.add_collection(heads, autolim=False)

    def _square_centres(self) -> np.ndarray:
        """The mean of each hyperedge's members, moved aside if a node or a square lies there."""
        members = self.by_edge.with_values(None)
        centres = members.to_scipy() @ self.points / np.maximum(self.sizes, 1)[:, None]
        is_on_square = pd.DataFrame(centres).duplicated(keep=False).to_numpy()
        distances_to_nodes, _ = KDTree(self.points).query(centres)
        is_on_node = distances_to_nodes < _SQUARE_CLEARANCE * self.spacing
        crowded = np.flatnonzero(is_on_square | is_on_node)
        directions = _UNIT_CIRCLE[crowded * _DIRECTION_STRIDE % _N_DIRECTIONS]
        centres[crowded] += _SQUARE_SIDESTEP * self.spacing * directions
        return centres

    def _write_edge_names(self) -> None:
        """Put each name at that of its places which is farthest from the nodes and other names."""
        taken = self.points
        for edge, places in sorted(self.name_places.items(), key=lambda item: len(item[1])):
            room = cdist(places / _TEXT_ASPECT, taken / _TEXT_ASPECT).min(axis=1)
            place = places[room.argmax()]
            taken = np.vstack([taken, place])
            self.ax.annotate(
                literal(self.edges.names[edge]),
                place,
                size=8,
                style="italic",
                color=tuple(_NAME_SHADE * self.edges.coloring.rgba[edge, :3]),
                ha="center",
                va="center",
                bbox={"boxstyle": "round,pad=0.15", "color": "white", "alpha": 0.8, "lw": 0},
                zorder=2.8,
            )
            self.ax.update_datalim([place])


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


def _places_between(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Some points on each of these segments."""
    return (starts[:, None] + _NAME_PLACES * (ends - starts)[:, None]).reshape(-1, 2)
