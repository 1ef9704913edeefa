"""Point clouds as users pass them, checked and brought into one of two layouts."""

from typing import TypeAlias

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import MatrixLike
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.build import checked_csr

# One point a row: an array, nested lists, a sparse matrix, or a DataFrame indexed by node id.
PointsLike: TypeAlias = MatrixLike

# What `check_points` returns.
Points: TypeAlias = np.ndarray | sp.csr_array

# Distances that differ by a smaller share than this are equal but for rounding.
TIE_TOLERANCE = 1e-12

# Squared distances neither overflow nor vanish while the largest coordinate is within this
# factor of 1.
_MAX_MAGNITUDE = 1e100


def check_points(points: PointsLike, name: str = "points") -> Points:
    """One point a row, as a C-contiguous float array or a canonical ``csr_array`` of float64.

    Dense float32 stays float32. The result may share memory with the input: do not write to it.
    """
    matrix: Points = points if sp.issparse(points) else _as_array(points, name)
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise ValueError(
            f"The {name} must be a 2-D array with a row for each point and at least one column, "
            f"but their shape is {matrix.shape}. For points on a line, use reshape(-1, 1)."
        )
    if matrix.dtype.kind == "c":
        raise TypeError(f"The {name} must be real numbers, not complex ones.")
    if isinstance(matrix, np.ndarray):
        dtype = np.float32 if matrix.dtype == np.float32 else np.float64
        matrix = np.ascontiguousarray(matrix, dtype)
    else:
        matrix = checked_csr(matrix, name)
    _check_coordinates(matrix, name)
    return matrix


def point_ids(points: PointsLike) -> pd.Index:
    """The node ids of valid points: a DataFrame's index, or else 0, 1, 2, ..."""
    if isinstance(points, pd.DataFrame):
        return ids.as_index(points.index, "node")
    return pd.RangeIndex(np.shape(points)[0])


def as_dense(points: Points) -> np.ndarray:
    """Checked points, or any other dense or sparse matrix, as an array."""
    return points if isinstance(points, np.ndarray) else points.toarray()


def squared_norms(points: Points) -> np.ndarray:
    """The squared length of each row, in float64."""
    if isinstance(points, np.ndarray):
        return np.einsum("ij,ij->i", points, points, dtype=float)
    return (points**2).sum(axis=1)


def _as_array(points: PointsLike, name: str) -> np.ndarray:
    points = unwrap(points)
    foreign.refuse_graph(points, name)
    try:
        if isinstance(points, pd.DataFrame):
            return points.to_numpy(float, na_value=np.nan)
        array = np.asarray(points)
        is_numeric = array.dtype.kind in "biufc"
        return array if is_numeric else array.astype(float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"The {name} must be rows of numbers, all of one length: {error}") from None


def _check_coordinates(points: Points, name: str) -> None:
    """Refuse coordinates from which no distance can be computed."""
    values = points.ravel() if isinstance(points, np.ndarray) else points.data
    # Unlike abs(values).max(), this makes no copy. A NaN passes through it.
    largest = float(np.maximum(values.max(initial=0), -values.min(initial=0)))
    if not np.isfinite(largest):
        entry = int(np.isfinite(values).argmin())
        raise ValueError(
            f"Row {_row_of_entry(points, entry)} of the {name} holds {values[entry]}. "
            "Drop the row or fill in the value."
        )
    if largest > _MAX_MAGNITUDE or 0 < largest < 1 / _MAX_MAGNITUDE:
        raise ValueError(
            f"The largest coordinate of the {name} is {largest:.3g}, too far from 1 to compute "
            "distances. Rescale them."
        )


def _row_of_entry(points: Points, entry: int) -> int:
    if isinstance(points, np.ndarray):
        return entry // points.shape[1]
    return points.indptr.searchsorted(entry, "right") - 1
