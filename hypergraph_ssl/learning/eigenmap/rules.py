"""The length scale ε and the number K of eigenvectors, by the theory and by Lepski's rule.

The theory gives orders of magnitude. Every constant here is this library's, fixed by simulation.
"""

import numpy as np
from scipy.spatial.distance import cdist

from hypergraph_ssl.learning.eigenmap.projection import Projection

_ENTRIES = 4_000_000  # in the widest graph that is tried
_FEWEST = 16  # neighbours in the narrowest
_OVERLAP = 4  # the theorem's graph has this many times n / K neighbours
_LEPSKI = 0.65  # c₀
_SMOOTHNESS = 0.25, 8.0  # the ends of Lepski's grid


def theorem_count(n: int, dimension: float, smoothness: float, radius: float) -> int:
    """K = ⌊(M²n)^(d/(2s+d))⌋, within 1..n."""
    power = dimension / (2 * smoothness + dimension)
    logarithm = min(power * (2 * np.log(radius) + np.log(n)), np.log(n))
    return max(int(np.exp(logarithm) * (1 + 1e-12)), 1)


def length_scales(points: np.ndarray, count: int | None = None) -> list[float]:
    """The values of ε to try on distinct points, widest first; or one of order K^(−1/d).

    Each gives the median point a certain number of neighbours, so that units do not matter.
    """
    n = len(points)
    if n == 1:
        return [1.0]
    most = min(max(_ENTRIES // n, 2 * _FEWEST), max(n // 2, _FEWEST), n - 1)
    if count is None:
        neighbors = [most // 4**j for j in range(4) if j == 0 or most // 4**j >= _FEWEST]
    else:
        neighbors = [min(max(_OVERLAP * n // count, 2 * _FEWEST), most)]
    sample = np.linspace(0, n - 1, min(n, np.clip(10_000_000 // n, 40, 200))).astype(int)
    distances = cdist(points[sample], points)
    # Where the density is very uneven, the median point's scale may join far too many pairs.
    widest = np.quantile(distances, min(4 * max(_ENTRIES / n, most) / n, 1))
    distances.partition(neighbors, axis=1)
    scales = np.minimum(np.median(distances[:, neighbors], axis=0), widest)
    return np.unique(1.001 * scales)[::-1].tolist()


def lepski(projection: Projection, dimension: float) -> np.ndarray:
    """For each target, the k of the smoothest fit that stays close to all the rougher ones."""
    n, last = len(projection.targets), len(projection.steps) - 1
    grid = np.geomspace(*_SMOOTHNESS, 2 * int(np.log(n + 2)))
    unit, chosen = projection.unit, []
    noises = projection.noise[projection.best(), np.arange(len(unit))] / unit
    norms = np.cumsum((projection.steps / unit) ** 2, axis=0)
    for target, noise, norm in zip((projection.targets / unit).T, noises, norms.T, strict=True):
        radius = np.sqrt(max(target.var() / noise**2 - 1, 1 / n))  # in units of the noise
        counts = np.array([theorem_count(n, dimension, s, radius) for s in grid])
        counts = np.clip(counts - projection.basis.null.shape[1], 0, last)
        rates = (radius**2 * n / np.log(n + 1)) ** (-grid / (2 * grid + dimension))
        gaps = norm[counts] - norm[counts, None]  # from each fit, a row, to the rougher ones
        close = (np.tril(gaps) <= (_LEPSKI * noise * radius * rates) ** 2).all(axis=1)
        chosen.append(counts[close][-1])
    return np.array(chosen)
