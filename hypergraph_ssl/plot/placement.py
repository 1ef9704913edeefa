"""Where to draw the nodes."""

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse import csgraph
from scipy.sparse.linalg import eigsh
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl.analysis.expansions import star
from hypergraph_ssl.core.components import connected_components
from hypergraph_ssl.core.hypergraph import Hypergraph, check_hypergraph

MAX_NODES, MAX_EDGES = 2_000, 5_000
_SPACING = 0.45  # the least distance that two nodes are pushed towards


def layout(hypergraph: Hypergraph) -> pd.DataFrame:
    """Repeatable ``x`` and ``y`` for each node, to pass as ``positions`` to several pictures.

    Each component is placed so that distances on the page follow those along hyperedges (stress
    majorisation), and the components are then set in rows.

    Examples
    --------
    >>> layout(Hypergraph([["a", "b"], ["b", "c"]])).shape
    (3, 2)
    """
    check_size(hypergraph)
    by_edge, by_node = hypergraph._connecting, hypergraph._connecting_by_node
    radii = np.sqrt(by_edge.lengths()) * 0.35  # a hyperedge's area grows with its size
    links = star(
        by_node.with_values(radii[by_node.indices]),
        by_edge.with_values(radii[by_edge.entry_rows()]),
    )
    nodes = np.arange(hypergraph.n_nodes)
    distances = csgraph.dijkstra(sp.csr_array(links.to_scipy(), copy=True), indices=nodes)
    labels = connected_components(hypergraph)
    groups = CSR.from_groups(labels, labels.max(initial=-1) + 1)
    parts = [groups[i] for i in np.argsort(-groups.lengths(), kind="stable")]
    points = np.empty((len(nodes), 2))
    shapes = [_place(distances[np.ix_(part, part)]) for part in parts]
    for part, shape in zip(parts, _in_rows(shapes), strict=True):
        points[part] = shape
    return pd.DataFrame(points, hypergraph.nodes, ["x", "y"])


def check_size(hypergraph: Hypergraph) -> None:
    """Refuse a hypergraph that no picture could show."""
    check_hypergraph(hypergraph)
    if hypergraph.n_nodes > MAX_NODES or hypergraph.n_edges > MAX_EDGES:
        raise ValueError(
            f"A picture holds at most {MAX_NODES:,} nodes and {MAX_EDGES:,} hyperedges, not "
            f"{hypergraph.n_nodes:,} and {hypergraph.n_edges:,}. Draw a part, from restrict or "
            "analysis.k_core, or plot the distributions."
        )


def _place(distances: np.ndarray) -> np.ndarray:
    """Points with about these distances, wider than high."""
    n = len(distances)
    if n <= 2:
        return np.column_stack([distances[0], np.zeros(n)])
    rng = np.random.default_rng(0)
    squares = distances**2 - (distances**2).mean(axis=0)
    gram = (squares.mean(axis=1, keepdims=True) - squares) / 2
    values, vectors = (
        np.linalg.eigh(gram) if n < 300 else eigsh(gram, 2, which="LA", v0=rng.random(n))
    )
    points = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + rng.normal(0, 0.05, (n, 2))
    pull = np.divide(1, distances, out=np.zeros((n, n)), where=distances > 0)
    weights = pull**2
    laplacian = np.diag(weights.sum(axis=1)) - weights
    inverse = np.linalg.inv(laplacian + 1 / n)
    for _ in range(min(200, 100_000 // n)):
        push = pull / np.maximum(cdist(points, points), 1e-9)
        points = inverse @ (push.sum(axis=1, keepdims=True) * points - push @ points)
    for _ in range(30):  # part the nodes that lie on one another
        first, second = KDTree(points).query_pairs(_SPACING, output_type="ndarray").T
        gaps = points[first] - points[second]
        moves = gaps * (_SPACING / np.maximum(np.hypot(*gaps.T), 1e-9) - 1)[:, None] / 3
        np.add.at(points, first, moves)
        np.add.at(points, second, -moves)
    points -= points.mean(axis=0)
    return points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]


def _in_rows(shapes: list[np.ndarray]) -> list[np.ndarray]:
    """The shapes moved side by side, into a block of about 4 by 3."""
    boxes = np.array([np.ptp(shape, axis=0) + 0.9 for shape in shapes]).reshape(-1, 2)
    width = max(np.sqrt(1.5 * boxes.prod(axis=1).sum()), boxes[:, 0].max(initial=0))
    x = top = bottom = 0.0
    moved = list(shapes)
    for i in np.argsort(-boxes[:, 1], kind="stable"):
        if x + boxes[i, 0] > width:
            x, top = 0.0, bottom
        moved[i] = shapes[i] - shapes[i].min(axis=0) + (x, top - boxes[i, 1])
        x, bottom = x + boxes[i, 0], min(bottom, top - boxes[i, 1])
    return moved
