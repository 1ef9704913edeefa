"""Checking point clouds."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import scipy.sparse as sp

from hypergraph_ssl._utils.arrays import unwrap
from hypergraph_ssl._utils.types import MatrixLike
from hypergraph_ssl.core import foreign, ids
from hypergraph_ssl.core.build import checked_csr

# One point a row: an array, nested lists, a sparse matrix, or a DataFrame indexed by node id.
PointsLike: TypeAlias = MatrixLike

Points: TypeAlias = Any  # what `check_points` returns: a float array, or a csr_array

TIE = 1e-12  # distances that differ by a smaller share are equal but for rounding
_EXTREME = 1e100  # squares of distances stay finite and positive within this factor of 1


def check_points(points: Any, name: str = "points") -> Points:
    """One point a row, as a C-contiguous float array or a canonical ``csr_array`` of float64.

    Dense float32 stays float32. The result may share memory with the input: do not write to it.
    """
    sparse = sp.issparse(points)
    if not sparse:
        points = _as_array(points, name)
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(
            f"The {name} must be a 2-D array with a row for each point and at least one column, "
            f"but their shape is {points.shape}. For points on a line, use reshape(-1, 1)."
        )
    if points.dtype.kind == "c":
        raise TypeError(f"The {name} must be real numbers, not complex ones.")
    if sparse:
        points = checked_csr(points, name)
    else:
        points = np.ascontiguousarray(points, np.float32 if points.dtype == np.float32 else float)
    values = points.data if sparse else points.ravel()
    largest = float(np.maximum(values.max(initial=0), -values.min(initial=0)))
    if not np.isfinite(largest):
        at = np.isfinite(values).argmin()
        row = points.indptr.searchsorted(at, "right") - 1 if sparse else at // points.shape[1]
        raise ValueError(
            f"Row {row} of the {name} holds {values[at]}. Drop the row or fill in the value."
        )
    if largest and not 1 / _EXTREME <= largest <= _EXTREME:
        raise ValueError(
            f"The largest coordinate of the {name} is {largest:.3g}, too far from 1 to compute "
            "distances. Rescale them."
        )
    return points


def point_ids(points: Any) -> pd.Index:
    """The node ids of valid points: a DataFrame's index, or else 0, 1, 2, ..."""
    if isinstance(points, pd.DataFrame):
        return ids.as_index(points.index, "node")
    return pd.RangeIndex(np.shape(points)[0])


def unit_rows(points: Points, name: str = "points") -> Points:
    """Checked points, scaled to length 1 in float64."""
    sparse = sp.issparse(points)
    squares = (
        (points**2).sum(axis=1) if sparse else np.einsum("ij,ij->i", points, points, dtype=float)
    )
    if not squares.all():
        raise ValueError(
            f"Row {squares.argmin()} of the {name} is all zeros, so it has no angle to the others. "
            "Drop it, or use metric='euclidean'."
        )
    if not sparse:
        return points / np.sqrt(squares)[:, None]
    values = points.data / np.repeat(np.sqrt(squares), np.diff(points.indptr))
    return sp.csr_array((values, points.indices, points.indptr), points.shape)


def _as_array(points: Any, name: str) -> np.ndarray:
    points = unwrap(points)
    foreign.refuse_graph(points, name)
    try:
        if isinstance(points, pd.DataFrame):
            return points.to_numpy(float, na_value=np.nan)
        array = np.asarray(points)
        return array if array.dtype.kind in "biufc" else array.astype(float)
    except (TypeError, ValueError) as error:
        raise TypeError(f"The {name} must be rows of numbers, all of one length: {error}") from None
