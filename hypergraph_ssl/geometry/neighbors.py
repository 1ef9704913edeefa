"""Neighbour searches: their arguments, and the choice of a method."""

from typing import Any, Literal

import numpy as np
import scipy.sparse as sp

from hypergraph_ssl._sparse.csr import CSR
from hypergraph_ssl._utils.checks import check_count, check_positive
from hypergraph_ssl._utils.limits import check_entries
from hypergraph_ssl.geometry import tree
from hypergraph_ssl.geometry.points import Points, check_points, unit_rows

Metric = Literal["euclidean", "angular"]

_COMPILE_FROM = 300_000_000  # multiplications in a search of all pairs
_APPROXIMATE_FROM = 10_000  # points; below this the exact search is as quick
_SAMPLE = 1_000  # queries from which the size of a result is estimated


def nearest(
    points: Any,
    k: int,
    *,
    queries: Any = None,
    metric: Metric = "euclidean",
    box: Any = None,
    approximate: bool = False,
    random_state: Any = 0,
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each point's k nearest other points, and their distances, nearest first.

    Of points that are equally far, up to rounding, the earlier comes first.
    With ``queries``, there is a row for each of those instead, and the search is exact. Where
    there are fewer than k candidates, there are fewer columns. See `knn_graph` for the rest.

    Examples
    --------
    >>> positions, distances = nearest([[0], [1], [5]], k=1)
    >>> positions.ravel().tolist(), distances.ravel().tolist()
    ([1, 0, 1], [1.0, 1.0, 4.0])
    """
    points, queries, box = _prepared(points, queries, metric, box)
    n, m = points.shape[0], (points if queries is None else queries).shape[0]
    k = min(check_count(k, "k"), max(n - (queries is None), 0))
    check_entries(m * k, "The table of neighbours", "Choose a smaller k.")
    if m * k == 0:
        return np.zeros((m, k), np.int32), np.zeros((m, k))
    if _suits_a_tree(points, m, box):
        return tree.nearest(points, queries, k, box)
    if approximate and queries is None and n >= max(_APPROXIMATE_FROM, 10 * k * k):
        from hypergraph_ssl.geometry import descent

        return descent.nearest(points, k, np.random.default_rng(random_state))
    from hypergraph_ssl.geometry import scan

    return scan.nearest(points, queries, k)


def within(
    points: Any,
    eps: float,
    *,
    queries: Any = None,
    metric: Metric = "euclidean",
    box: Any = None,
) -> CSR:
    """The other points at most ``eps`` from each point, or the points that near to each query.

    Positions ascend within a row. The values are the distances, zeros included.

    Examples
    --------
    >>> within([[0], [1], [5]], eps=4).lengths()
    array([1, 2, 1])
    """
    points, queries, box = _prepared(points, queries, metric, box)
    eps = check_positive(eps, "eps")
    asking = points if queries is None else queries
    n, m = points.shape[0], asking.shape[0]
    if m * n == 0:
        return CSR(np.zeros(m + 1), np.zeros(0), np.zeros(0), n)
    if _suits_a_tree(points, m, box):
        search: Any = tree.Balls(points, eps, box)
    else:
        from hypergraph_ssl.geometry import scan

        search = scan.Balls(points, eps)
    if m * n > 100_000_000:
        sample = np.random.default_rng(0).choice(m, min(m, _SAMPLE), replace=False)
        entries = search.count(asking[sample]) * m / len(sample)
        check_entries(entries, f"The graph at eps={eps:g}", "Choose a smaller eps, or knn_graph.")
    return search.rows(queries)


def _prepared(points: Any, queries: Any, metric: str, box: Any) -> tuple[Points, Points, Any]:
    """Points and queries in one layout, in which the distance is Euclidean, and the box's sides."""
    if metric not in ("euclidean", "angular"):
        raise ValueError(f"metric must be 'euclidean' or 'angular', not {metric!r}.")
    points = check_points(points)
    if box is not None:
        box = _sides(box, points.shape[1], metric)

    def placed(rows: Points, name: str) -> Points:
        if box is not None:
            rows = tree.as_dense(rows) % box
            return np.where(rows < box, rows, 0)  # a tiny negative number wraps to the side itself
        return unit_rows(rows, name) if metric == "angular" else rows

    points = placed(points, "points")
    if queries is not None:
        queries = check_points(queries, "queries")
        if queries.shape[1] != points.shape[1]:
            raise ValueError(
                f"The queries have {queries.shape[1]:,} columns, "
                f"but the points have {points.shape[1]:,}."
            )
        queries = placed(queries, "queries")
    if sp.issparse(points):
        queries = None if queries is None else sp.csr_array(queries, dtype=float)
        if points.shape[1] > points.nnz:
            points, queries = _used_columns(points, queries)
        if points.nnz * 8 <= points.shape[0] * points.shape[1]:
            return points, queries, box
    return tree.as_dense(points), tree.as_dense(queries), box


def _used_columns(points: sp.csr_array, queries: Any) -> tuple[sp.csr_array, Any]:
    """Without the columns of zeros, of which hashed features have millions."""
    matrices = [points] if queries is None else [points, queries]
    used = np.unique(np.concatenate([[0], *(matrix.indices for matrix in matrices)]))
    narrow = [
        sp.csr_array((m.data, used.searchsorted(m.indices), m.indptr), (m.shape[0], len(used)))
        for m in matrices
    ]
    return narrow[0], None if queries is None else narrow[1]


def _sides(box: Any, dimension: int, metric: str) -> np.ndarray:
    if metric != "euclidean":
        raise ValueError("A periodic box needs metric='euclidean'.")
    if np.shape(box) not in ((), (dimension,)):
        raise ValueError(
            f"box must be one side length, or one for each of {dimension} columns, not {box!r}."
        )
    return np.array([check_positive(side, "box") for side in np.broadcast_to(box, dimension)])


def _suits_a_tree(points: Points, n_queries: int, box: Any) -> bool:
    """A k-d tree wins in few dimensions, and on small input it spares the wait for a compiler."""
    n, dimension = points.shape
    small = n * max(n_queries, 32) * dimension < _COMPILE_FROM
    return box is not None or small or dimension <= max(3, np.log2(n) - 9)
