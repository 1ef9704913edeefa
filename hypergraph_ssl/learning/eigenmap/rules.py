"""The length scale ε and the number K of eigenvectors, by the theory and by Lepski's rule.

The theory gives orders of magnitude. Every constant here is this library's, fixed by simulation.
"""

import numpy as np
from scipy.spatial.distance import cdist

from hypergraph_ssl.learning.eigenmap.projection import Projection

_MAX_ENTRIES = 4_000_000  # in the widest graph that is tried, if the density is even
_UNEVEN_ALLOWANCE = 4  # times as many entries, where it is not
_MIN_NEIGHBORS = 16  # in the narrowest graph
_MAX_SCALES = 4
_SCALE_STEP = 4  # the ratio between two scales' numbers of neighbours
_THEOREM_OVERLAP = 4  # the theorem's graph has this many times n / K neighbours
_SAMPLED_DISTANCES = 10_000_000  # about so many are computed, to find the scales
_MARGIN = 1.001  # of a scale, so that rounding does not cut off the neighbour that defines it

_LEPSKI_CONSTANT = 0.65  # c₀
_LEAST_SMOOTHNESS = 0.25  # the ends of Lepski's grid
_MOST_SMOOTHNESS = 8.0


def theorem_count(n: int, dimension: float, smoothness: float, radius: float) -> int:
    """K = ⌊(M²n)^(d/(2s+d))⌋, within 1..n."""
    exponent = dimension / (2 * smoothness + dimension)
    log_count = min(exponent * (2 * np.log(radius) + np.log(n)), np.log(n))
    count = np.exp(log_count) * (1 + 1e-12)  # so that rounding takes no whole number down by one
    return max(int(count), 1)


def length_scales(points: np.ndarray, count: int | None = None) -> list[float]:
    """The values of ε to try on distinct points, widest first; or, given K, one of order K^(−1/d).

    Each gives the median point a certain number of neighbours, so that units do not matter.
    """
    n = len(points)
    if n == 1:
        return [1.0]
    affordable = max(_MAX_ENTRIES // n, 2 * _MIN_NEIGHBORS)
    half_of_all = max(n // 2, _MIN_NEIGHBORS)
    most_neighbors = min(affordable, half_of_all, n - 1)
    if count is None:
        fewer = [most_neighbors // _SCALE_STEP**step for step in range(1, _MAX_SCALES)]
        neighbor_counts = [most_neighbors, *(k for k in fewer if k >= _MIN_NEIGHBORS)]
    else:
        wanted = max(_THEOREM_OVERLAP * n // count, 2 * _MIN_NEIGHBORS)
        neighbor_counts = [min(wanted, most_neighbors)]

    sample_size = min(n, np.clip(_SAMPLED_DISTANCES // n, 40, 200))
    sample = np.linspace(0, n - 1, sample_size).astype(int)
    distances = cdist(points[sample], points)
    # Where the density is very uneven, the median point's scale may join far too many pairs.
    largest_mean_degree = _UNEVEN_ALLOWANCE * max(_MAX_ENTRIES / n, most_neighbors)
    widest = np.quantile(distances, min(largest_mean_degree / n, 1))
    distances.partition(neighbor_counts, axis=1)
    scales = np.minimum(np.median(distances[:, neighbor_counts], axis=0), widest)
    return sorted(set((_MARGIN * scales).tolist()), reverse=True)


def lepski_counts(projection: Projection, dimension: float) -> np.ndarray:
    """For each target, the k of the smoothest fit that stays close to all the rougher ones."""
    noise = projection.noise_at(projection.best_counts()) / projection.units
    variances = (projection.targets / projection.units).var(axis=0)
    return np.array(
        [
            _lepski_count(projection, increments, noise[j], variances[j], dimension)
            for j, increments in enumerate(projection.increments.T)
        ]
    )


def _lepski_count(
    projection: Projection, increments: np.ndarray, noise: float, variance: float, dimension: float
) -> int:
    n = len(projection.targets)
    radius = np.sqrt(max(variance / noise**2 - 1, 1 / n))  # the signal's size over the noise's
    smoothnesses = np.geomspace(_LEAST_SMOOTHNESS, _MOST_SMOOTHNESS, 2 * int(np.log(n + 2)))
    counts = np.array([theorem_count(n, dimension, s, radius) for s in smoothnesses])
    counts = np.clip(counts - projection.basis.n_null, 0, projection.n_vectors)

    exponents = -smoothnesses / (2 * smoothnesses + dimension)
    rates = (radius**2 * n / np.log(n + 1)) ** exponents
    allowed_distances = _LEPSKI_CONSTANT * noise * radius * rates

    # The fits are nested and their terms orthonormal, so squared distances are differences of
    # squared norms. Entry (i, j) is from fit i to fit j, which is the rougher one if j < i.
    squared_norms = np.concatenate([[0], np.cumsum(increments**2)])[counts]
    squared_distances = np.tril(squared_norms - squared_norms[:, None])
    stays_close = (squared_distances <= allowed_distances**2).all(axis=1)
    return counts[stays_close][-1]
