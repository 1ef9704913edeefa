"""Reducing each metric to the Euclidean one, which is all that the searches know."""

from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from hypergraph_ssl._utils.checks import check_choice, check_positive
from hypergraph_ssl.geometry.points import Points, PointsLike, as_dense, check_points, squared_norms

Metric: TypeAlias = Literal["euclidean", "angular"]

# The side of a periodic box, one side for each column, or None for no box.
BoxLike: TypeAlias = ArrayLike | None

# With a larger share of its entries filled, a sparse matrix is searched faster as an array.
_MAX_SPARSE_DENSITY = 1 / 8


class EuclideanPoints(NamedTuple):
    """Points and queries in one layout, whose Euclidean distance is the one that was asked for."""

    points: Points
    queries: Points | None  # None where each point looks for the other points
    box: np.ndarray | None  # the sides of a periodic box, within which all coordinates lie

    @property
    def n_points(self) -> int:
        return self.points.shape[0]

    @property
    def n_queries(self) -> int:
        return self.n_points if self.queries is None else self.queries.shape[0]


def to_euclidean(
    points: PointsLike, queries: PointsLike | None, metric: Metric, box: BoxLike
) -> EuclideanPoints:
    """Check the arguments of a search, and bring its points into the layout that suits them."""
    check_choice(metric, "metric", *get_args(Metric))
    checked_points = check_points(points)
    dimension = checked_points.shape[1]
    sides = None if box is None else _check_box(box, dimension, metric)
    checked_points = _transformed(checked_points, "points", metric, sides)

    checked_queries = None
    if queries is not None:
        checked_queries = check_points(queries, "queries")
        if checked_queries.shape[1] != dimension:
            raise ValueError(
                f"The queries have {checked_queries.shape[1]:,} columns, "
                f"but the points have {dimension:,}."
            )
        checked_queries = _transformed(checked_queries, "queries", metric, sides)
    return EuclideanPoints(*_in_one_layout(checked_points, checked_queries), sides)


def _check_box(box: ArrayLike, dimension: int, metric: Metric) -> np.ndarray:
    """The side of the box for each column."""
    if metric != "euclidean":
        raise ValueError("A periodic box needs metric='euclidean'.")
    if np.shape(box) not in ((), (dimension,)):
        raise ValueError(
            f"box must be one side length, or one for each of {dimension} columns, not {box!r}."
        )
    return np.array([check_positive(side, "box") for side in np.broadcast_to(box, dimension)])


def _transformed(points: Points, name: str, metric: Metric, sides: np.ndarray | None) -> Points:
    if sides is not None:
        wrapped = as_dense(points) % sides
        # A tiny negative coordinate wraps to the side itself, which lies outside the box.
        return np.where(wrapped < sides, wrapped, 0)
    return _unit_rows(points, name) if metric == "angular" else points


def _unit_rows(points: Points, name: str) -> Points:
    """The points scaled to length 1, in float64."""
    norms = np.sqrt(squared_norms(points))
    if not norms.all():
        raise ValueError(
            f"Row {norms.argmin()} of the {name} is all zeros, so it has no angle to the others. "
            "Drop it, or use metric='euclidean'."
        )
    if isinstance(points, np.ndarray):
        return points / norms[:, None]
    values = points.data / np.repeat(norms, np.diff(points.indptr))
    return sp.csr_array((values, points.indices, points.indptr), points.shape)


def _in_one_layout(points: Points, queries: Points | None) -> tuple[Points, Points | None]:
    """Both as sparse matrices if the points are sparse enough, and otherwise both as arrays."""
    if not isinstance(points, np.ndarray):
        if queries is not None:
            queries = sp.csr_array(queries, dtype=float)
        if points.shape[1] > points.nnz:
            points, queries = _without_empty_columns(points, queries)
        n_points, dimension = points.shape
        if points.nnz <= _MAX_SPARSE_DENSITY * n_points * dimension:
            return points, queries
    return as_dense(points), None if queries is None else as_dense(queries)


def _without_empty_columns(
    points: sp.csr_array, queries: sp.csr_array | None
) -> tuple[sp.csr_array, sp.csr_array | None]:
    """Drop the columns that no row uses, of which hashed features have millions."""
    query_columns = points.indices[:0] if queries is None else queries.indices
    # Column 0 stays, so that even points that are all zeros have a coordinate.
    used = np.unique(np.concatenate([[0], points.indices, query_columns]))

    def narrowed(matrix: sp.csr_array) -> sp.csr_array:
        columns = used.searchsorted(matrix.indices)
        return sp.csr_array((matrix.data, columns, matrix.indptr), (matrix.shape[0], len(used)))

    return narrowed(points), None if queries is None else narrowed(queries)
