"""Pictures of a hypergraph itself."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.spatial import ConvexHull, KDTree

from hypergraph_ssl._utils.arrays import as_floats, unwrap
from hypergraph_ssl.core import ids
from hypergraph_ssl.core.hypergraph import Hypergraph
from hypergraph_ssl.plot.canvas import axes, palette
from hypergraph_ssl.plot.marks import NEUTRAL, Marks
from hypergraph_ssl.plot.placement import check_size, layout

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CIRCLE = np.exp(2j * np.pi * np.arange(32) / 32).view(float).reshape(-1, 2)


def hypergraph(
    hypergraph: Hypergraph,
    labels: Any = None,
    *,
    scores: Any = None,
    given: Any = None,
    positions: Any = None,
    names: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the nodes, with a hull around each hyperedge; heavier ones have thicker rims.

    A hull is convex, so it may cover a node that is no member: `bipartite` is exact.

    Parameters
    ----------
    hypergraph
        Of at most 2,000 nodes and 5,000 hyperedges.
    labels
        Classes to colour by: a `Labelling`, a mapping or Series by id, or a sequence in node
        order. A mapping or Series, here and below, may hold other nodes too.
    scores
        Numbers to colour by instead, by id or in node order.
    given
        The ids to mark with a black ring; by default a `Labelling`'s given nodes.
    positions
        Two coordinates a node: a DataFrame or mapping by id, or an array in node order. The
        default is `layout`.
    names
        Whether to write the ids, or which; or a mapping or Series from id to the text to write
        instead. By default the ids are written for up to 50 nodes.
    ax
        The Axes to draw on; by default those of a new figure.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> H = hs.Hypergraph([["ann", "bo", "cy"], ["cy", "di"]])
    >>> ax = hs.plot.hypergraph(H, {"ann": "biology", "di": "physics"})
    """
    ax, points, marks, gap = _start(hypergraph, labels, scores, given, positions, names, ax)
    from matplotlib.collections import PolyCollection

    sizes = hypergraph.sizes()
    edges = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]  # small ones on top
    # Unequal margins keep the rims apart where hyperedges share a node.
    margins = gap * (0.26 + 0.05 * np.log2(sizes[edges]).clip(max=3) + 0.03 * (edges % 3))
    hulls = []
    for edge, margin in zip(edges, margins, strict=True):
        ring = (points[hypergraph.by_edge[edge], None] + margin * _CIRCLE).reshape(-1, 2)
        hulls.append(ring[ConvexHull(ring - ring[0]).vertices])
    colors = _edge_colors(hypergraph, marks)[edges]
    depth = max(sizes.sum() / max(len(points), 1), 1)  # how many hulls lie on one node
    ax.add_collection(
        PolyCollection(
            hulls,
            facecolors=colors * (1, 1, 1, max(0.2 / depth, 0.004)),
            edgecolors=colors * (1, 1, 1, min(1.2 / depth, 0.7) + 0.05),
            linewidths=_widths(hypergraph)[edges],
        )
    )
    return _finish(ax, points, marks)


def bipartite(
    hypergraph: Hypergraph,
    labels: Any = None,
    *,
    scores: Any = None,
    given: Any = None,
    positions: Any = None,
    names: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw each hyperedge as a square with a line to each member.

    The arguments are those of `hypergraph`. Empty hyperedges are not drawn.

    Examples
    --------
    >>> import hypergraph_ssl as hs
    >>> ax = hs.plot.bipartite(hs.Hypergraph([["ann", "bo", "cy"], ["cy", "di"]]))
    """
    ax, points, marks, gap = _start(hypergraph, labels, scores, given, positions, names, ax)
    from matplotlib.collections import LineCollection

    rows, sizes = hypergraph.by_edge.with_values(None), hypergraph.sizes()
    centres = rows.to_scipy() @ points / np.maximum(sizes, 1)[:, None]
    # A square steps aside if it would lie on a node, or on its twin.
    crowded = pd.DataFrame(centres).duplicated(keep=False).to_numpy()
    crowded = crowded | (KDTree(points).query(centres)[0] < 0.3 * gap)
    centres[crowded] += 0.4 * gap * _CIRCLE[np.flatnonzero(crowded) * 13 % len(_CIRCLE)]
    owners, colors = rows.entry_rows(), _edge_colors(hypergraph, marks)
    spokes = list(np.stack([centres[owners], points[rows.indices]], axis=1))
    widths = _widths(hypergraph)[owners]
    alpha = float(np.clip(600 / max(len(spokes), 1), 0.1, 0.6))
    ax.add_collection(LineCollection(spokes, colors=colors[owners], linewidths=widths, alpha=alpha))
    x, y = centres[sizes > 0].T
    ax.scatter(x, y, s=_area(len(points)) / 3, marker="s", c="0.3", linewidths=0, zorder=2.5)
    return _finish(ax, points, marks)


def _start(
    hypergraph: Hypergraph,
    labels: Any,
    scores: Any,
    given: Any,
    positions: Any,
    names: Any,
    ax: Any,
) -> tuple[Axes, np.ndarray, Marks, float]:
    """The Axes, the nodes' places and looks, and the usual distance between neighbours."""
    check_size(hypergraph)
    marks = Marks(hypergraph, labels, scores, given, names)
    points = _points(layout(hypergraph) if positions is None else positions, hypergraph.nodes)
    distinct = np.unique(points, axis=0)
    gap = np.median(KDTree(distinct).query(distinct, 2)[0][:, 1]) if len(distinct) > 1 else 1
    width = float(np.clip(4.5 + 0.33 * len(points) ** 0.5, 5, 14))
    return axes(ax, (width, 0.72 * width)), points, marks, float(gap)


def _finish(ax: Axes, points: np.ndarray, marks: Marks) -> Axes:
    marks.draw(ax, points, _area(len(points)))
    ax.set_aspect("equal", adjustable="datalim")
    ax.margins(0.03)
    ax.set_axis_off()
    return ax


def _points(positions: Any, nodes: pd.Index) -> np.ndarray:
    if isinstance(positions, Mapping):
        coordinates = list(map(unwrap, positions.values()))
        positions = pd.DataFrame(coordinates, ids.as_index(positions, "node"))
    if isinstance(positions, pd.DataFrame):
        rows = ids.find(ids.as_index(positions.index, "node"), nodes)
        if rows.min(initial=0) < 0:
            raise ValueError(f"Node {ids.show(nodes[rows.argmin()])} has no position.")
        positions = positions.iloc[rows]
    points = as_floats(positions)
    if points.shape != (len(nodes), 2) or not np.isfinite(points).all():
        raise ValueError(f"Expected two finite coordinates for each of {len(nodes):,} nodes.")
    return points


def _edge_colors(hypergraph: Hypergraph, marks: Marks) -> np.ndarray:
    """The class colour of hyperedges whose members all agree; varied if nodes have no colours."""
    if marks.scores is None and not len(marks.classes):
        return palette(9)[np.arange(hypergraph.n_edges) % 9]
    colors = np.tile(NEUTRAL, (hypergraph.n_edges, 1))
    for edge in range(hypergraph.n_edges):
        codes = marks.codes[hypergraph.by_edge[edge]]
        if len(codes) and codes.min() == codes.max() >= 0:
            colors[edge] = marks.colors[codes[0]]
    return colors


def _widths(hypergraph: Hypergraph) -> np.ndarray:
    weights = hypergraph.weights
    usual = np.median(weights[weights > 0]) if weights.any() else 1
    return np.clip(0.8 * np.sqrt(weights / usual), 0.2, 3)


def _area(n: int) -> float:
    return float(np.clip(700 / max(n, 1) ** 0.5, 10, 110))
