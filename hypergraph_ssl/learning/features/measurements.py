"""Measurements, flags and embeddings, scaled so that neither units nor wild values matter."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from hypergraph_ssl._utils import threads
from hypergraph_ssl.learning.features.blocks import Block, joint_weight, side_by_side

_KNEE = 4.0  # median deviations, beyond which a value counts by its logarithm
_BULK = 0.9  # the share of a column's distinct values that are taken not to be wild
_REACH = 3.0  # times the bulk's range, at which a value is clipped
_MIN_EMBEDDING = 32  # columns
_MIN_CONTINUOUS = 10  # distinct values; fewer are flags, or the grades of a scale
_ALIKE = 3.0  # the factor from the median spread, within which most columns of an embedding lie
_UNLIKE = 10.0  # the factor beyond which a column is no part of that embedding
_CHUNK = 1 << 18  # entries that are scaled at once, so that the working copies stay small


class _Scaled(NamedTuple):
    """Columns of mean 0 and variance 1, or else all 0, and what was learnt about each."""

    columns: np.ndarray  # of shape (n_columns, n_rows)
    spreads: np.ndarray  # the standard deviation in the user's unit, once wild values are tamed
    unusual: np.ndarray  # the share of the rows whose value is not the median
    n_distinct: np.ndarray  # the number of values besides the median


def standardized(matrix: np.ndarray) -> np.ndarray:
    """Robustly scaled columns of mean 0, in float32 rows about 1 long. NaN becomes 0."""
    scaled = _scale(matrix)
    return _weighted_rows(scaled.columns, _variances(scaled, _embedding_columns(scaled)))


def read_measurements(matrix: np.ndarray, names: pd.Index) -> Block:
    """The columns of a dense matrix, in which NaN is a missing value."""
    scaled = _scale(matrix)
    in_embedding = _embedding_columns(scaled)
    variances = _variances(scaled, in_embedding)
    is_given = ~np.isnan(matrix)

    def block(chosen: np.ndarray, weight: float, reading: str) -> Block:
        columns = scaled.columns if chosen.all() else scaled.columns[chosen]
        present = is_given.any(axis=1, where=chosen & (variances > 0))
        rows = _weighted_rows(columns, variances[chosen])
        sources = np.where(in_embedding[chosen], 0, np.arange(chosen.sum()))
        return Block(rows, names[chosen], sources, present, weight, f"{reading} ({chosen.sum():,})")

    others = block(~in_embedding, variances[~in_embedding].sum(), "measurements or flags")
    if not in_embedding.any():
        return others
    embedding = block(in_embedding, joint_weight(in_embedding.sum()), "an embedding")
    return side_by_side([embedding, others])


def _variances(scaled: _Scaled, in_embedding: np.ndarray) -> np.ndarray:
    """Each column's due variance: 1 for a measurement, and 1 on average in an embedding.

    A column that is mostly one value gets less, so that all the dummy columns of one category
    weigh like two measurements, however many they are.
    """
    variances = np.minimum(1, 2 * scaled.unusual)
    if in_embedding.any():
        squares = (scaled.spreads[in_embedding] / scaled.spreads[in_embedding].max()) ** 2
        variances[in_embedding] = squares / squares.mean()
    return variances


def _embedding_columns(scaled: _Scaled) -> np.ndarray:
    """A mask of the columns of an embedding: many continuous ones, nearly all of like spread."""
    is_continuous = scaled.n_distinct >= _MIN_CONTINUOUS
    if is_continuous.sum() >= _MIN_EMBEDDING:
        ratios = np.where(is_continuous, scaled.spreads, np.nan)
        ratios /= np.nanmedian(ratios)
        factors = np.maximum(ratios, 1 / ratios)
        if np.nanquantile(factors, _BULK) <= _ALIKE:
            return factors <= _UNLIKE
    return np.zeros_like(is_continuous)


def _weighted_rows(columns: np.ndarray, variances: np.ndarray) -> np.ndarray:
    factors = np.sqrt(variances / (variances.sum() or 1)).astype(np.float32)
    return np.multiply(columns.T, factors, order="C")


def _scale(matrix: np.ndarray) -> _Scaled:
    n_rows, n_columns = matrix.shape
    scaled = _Scaled(np.empty((n_columns, n_rows), np.float32), *np.empty((3, n_columns)))
    dtype = np.float32 if matrix.dtype == np.float32 else np.float64
    step = max(1, _CHUNK // n_rows)

    def fill(start: int, stop: int) -> None:
        for first in range(start, stop, step):
            chunk = slice(first, min(first + step, stop))
            found = _scale_chunk(np.array(matrix[:, chunk].T, dtype, order="C"))
            for whole, part in zip(scaled, found, strict=True):
                whole[chunk] = part

    threads.run(fill, threads.even_bounds(n_columns, threads.count_for(matrix.size, _CHUNK)))
    return scaled


def _scale_chunk(columns: np.ndarray) -> _Scaled:
    """Centre each column on its median, compress and clip its tails, and standardise it.

    The columns lie along the first axis, and are overwritten.
    """
    is_missing = np.isnan(columns)
    n_given = columns.shape[1] - _count(is_missing)
    ordered = np.sort(columns, axis=1)
    medians = _quantile(ordered, n_given, 0.5)

    # Each distinct value counts once, so neither a column's usual value nor a code such as
    # -999 sets its scale, however many rows hold them.
    is_median = ordered == medians
    is_skipped = is_median.copy()
    is_skipped[:, 1:] |= ordered[:, 1:] == ordered[:, :-1]
    n_distinct = n_given - _count(is_skipped)
    deviations = np.abs(ordered - medians, out=ordered)
    deviations[is_skipped] = np.nan
    deviations.sort(axis=1)
    knees = _KNEE * np.nan_to_num(_quantile(deviations, n_distinct, 0.5), nan=1)
    bulks = np.nan_to_num(_quantile(deviations, n_distinct, _BULK))
    limits = _REACH * np.arcsinh(bulks / knees).astype(np.float32)

    with np.errstate(over="ignore"):  # what overflows is clipped
        columns -= medians
        columns /= knees
        tamed = _arcsinh(columns.astype(np.float32, copy=False))
    np.clip(tamed, -limits, limits, out=tamed)
    n_given = np.maximum(n_given, 1)
    tamed[is_missing] = 0
    tamed -= (tamed.sum(axis=1, keepdims=True) / n_given).astype(np.float32)
    tamed[is_missing] = 0
    spreads = np.sqrt(np.square(tamed).sum(axis=1, keepdims=True) / n_given)
    tamed /= np.where(spreads > 0, spreads, 1).astype(np.float32)
    unusual = (1 - _count(is_median) / n_given) * (spreads > 0)
    return _Scaled(tamed, (spreads * knees)[:, 0], unusual[:, 0], n_distinct[:, 0])


def _count(mask: np.ndarray) -> np.ndarray:
    """The true entries of each row, as a column. numpy is far slower at this along an axis."""
    return np.array([[np.count_nonzero(row)] for row in mask])


def _quantile(ordered: np.ndarray, lengths: np.ndarray, share: float) -> np.ndarray:
    """The lower quantile of the first ``lengths`` entries of each sorted row."""
    return np.take_along_axis(ordered, (share * (lengths - 1)).astype(int), axis=1)


def _arcsinh(values: np.ndarray) -> np.ndarray:
    """Several times as fast as numpy's own, since only its logarithm is vectorised everywhere."""
    return np.copysign(np.log(np.abs(values) + np.sqrt(np.square(values) + 1)), values)
